"""A setup as the bytes of the kernel's tables."""

import ctypes
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cards.library import CardDefinition, EffectDefinition
from cards.library.problems import Refused
from cards.library.rulebook import Rulebook
from cards.library.scripts import Kind, Script
from cards.library.scripts.instructions import LARGEST

from ..battle.move_effects import rules_for_move
from ..battle.moves import compiled
from ..battle.numbers import bounded
from ..battle.scripted.machine import LARGEST_PILE
from ..battle.setup import COOLDOWN, BattleSetup, Dose, EnemyDefinition, Move, cooldown_of
from . import codes, tables
from .layout import World
from .native.records import filled
from .translating import program_for, row, uses_piles

_CHANCE = {"random", "random_item", "shuffle", "bury", "resolve"}
_CHANGING_THE_DECK = {"add", "exhaust", "upgrade"}


class Packed:
    """The rulebook's part is made once and shared, so packing costs only what the cards and enemies do."""

    def __init__(self, setup: BattleSetup) -> None:
        self.setup, self.mechanics, self._program = setup, setup.rules.mechanics, program_for(setup.rules).copy()
        #: The cards' ids by kind, and the reverse.
        self.ids = ["", *sorted(setup.cards)]
        self.kinds = {card_id: kind for kind, card_id in enumerate(self.ids)}
        self._effects: list[tables.Effect] = []
        self._moves: list[tables.Move] = []
        self._doses: list[tuple[int, int, int]] = []
        self._types: set[str] = set()
        self._add_doses(self._player_doses())
        player_doses = len(self._doses)
        nothing = filled(tables.CardKind, fields=self._values({}, self.mechanics.fields))
        kinds = [nothing, *(self._kind(setup.cards[card_id]) for card_id in self.ids[1:])]
        roster = list(map(self._enemy, setup.roster))
        settings, texts = self._settings(player_doses), self._texts()
        self._program.finish()
        #: By the world's field.
        self.tables = {
            "settings": row(tables.Settings, [settings]),
            "code": bytes(self._program.code),
            "numbers": row(ctypes.c_int64, self._program.numbers),
            "texts": texts,
            "statuses": self._program.statuses,
            "effects": row(tables.Effect, self._effects),
            "kinds": row(tables.CardKind, kinds),
            "moves": row(tables.Move, self._moves),
            "roster": row(tables.EnemyKind, roster),
            "starting_doses": row(tables.StartingDose, self._doses),
        }
        too_large = [name for name, data in self.tables.items() if len(data) > getattr(World, name).size]
        if too_large or len(setup.deck) > 4 * LARGEST_PILE:
            what = too_large[0].replace("_", " ") if too_large else "deck"
            raise Refused(f"this fight is too large for the bots: the table of its {what} does not fit")

    def number_for(self, value: Any) -> int:
        return self._program.number_for(value)

    def _player_doses(self) -> Iterator[Dose]:
        yield from self.setup.statuses
        had = {dose.status for dose in self.setup.statuses if dose.stacks}
        for name, status in self.mechanics.statuses.items():
            if status.declared.always and name not in had:
                yield Dose(name, 1)

    def _add_doses(self, doses: Iterable[Dose]) -> None:
        self._doses += [(self.mechanics.statuses[name].place + 1, stacks, turns) for name, stacks, turns in doses]

    def _values(self, given: Any, declared: Mapping[str, tuple[Kind, Any]], *first: int) -> int:
        values = (default if (found := given.get(key)) is None else found for key, (_, default) in declared.items())
        return self._program.add_numbers(map(self.number_for, (*first, *values)))

    def _add_effect(self, effect: EffectDefinition, target: str, rules: Rulebook) -> tables.Effect:
        packed: Any = tables.Effect()
        if scripts := rules.mechanics.effects.get(effect.type):
            self._types.add(effect.type)
            own = rules is self.setup.rules
            places = self._program.effects[effect.type] if own else self._program.effect(scripts)
            packed.script, packed.requires, packed.on = places
            packed.parameters = self._values(effect.params, scripts.parameters, effect.value, effect.duration)
            packed.helpful = scripts.helpful
            aim = codes.TARGETS.index(target) if target in codes.TARGETS else codes.ALL_ENEMIES
            packed.target = codes.SELF if scripts.helpful else aim
        self._effects.append(packed)
        return self._effects[-1]

    def _kind(self, card: CardDefinition) -> tables.CardKind:
        first, setup = len(self._effects), self.setup
        effects = [self._add_effect(effect, setup.target_of(effect, card), setup.rules) for effect in card.effects]
        triggers = {1 << bit for effect in effects for bit, script in enumerate(effect.on) if script}
        return filled(
            tables.CardKind,
            cost=bounded(card.cost),
            id=self.number_for(setup.id_in_scripts(card.id)),
            type=self.number_for(card.type),
            rarity=self.number_for(card.rarity),
            fields=self._values(card.fields, self.mechanics.fields),
            first_effect=first,
            end_of_effects=len(self._effects),
            cooldown=cooldown_of(card),
            better=self.kinds.get(f"{card.id}+", 0) if card.upgrade else 0,
            triggers=sum(triggers),
            upgraded=setup.id_in_scripts(card.id).endswith("+"),
            aimed=self.setup.is_aimed(card),
            has_requirement=any(effect.requires for effect in effects),
        )

    def _move(self, move: Move) -> tables.Move:
        first = len(self._effects)
        for effect in move.all_effects:
            self._add_effect(effect, "SINGLE_ENEMY", rules_for_move(self.setup.rules, effect.type))
        script, when, weighing = map(self._program.script, compiled(move, self.setup.rules))
        return filled(
            tables.Move,
            weight=move.weight,
            title=self.number_for(move.title),
            script=script,
            when=when,
            weighing=weighing,
            first_effect=first,
            end_of_effects=len(self._effects),
        )

    def _enemy(self, enemy: EnemyDefinition) -> tables.EnemyKind:
        first_move, first_dose = len(self._moves), len(self._doses)
        self._moves += map(self._move, enemy.moves)
        self._add_doses(enemy.statuses)
        return filled(
            tables.EnemyKind,
            health=enemy.health,
            most_health=enemy.most_health or 0,
            armour=enemy.armour,
            order=codes.ORDERS.index(enemy.order),
            first_move=first_move,
            end_of_moves=len(self._moves),
            first_dose=first_dose,
            end_of_doses=len(self._doses),
        )

    def _texts(self) -> bytes:
        enemies: dict[str, int] = {}
        for kind, enemy in enumerate(self.setup.roster):
            enemies.setdefault(enemy.id, kind + 1 if enemy.id else 0)
        return row(tables.Text, [(self.kinds.get(text, 0), enemies.get(text, 0)) for text in self._program.texts])

    def _scripts(self) -> list[Script]:
        """Those that this fight can reach. A status counts as reached."""
        unused = (scripts for name, scripts in self.mechanics.effects.items() if name not in self._types)
        skipped = {id(script) for each in unused for script in (each.script, each.requires, *each.on.values())}
        return [script for script in self.setup.scripts if id(script) not in skipped]

    def _settings(self, player_doses: int) -> tables.Settings:
        setup, program, scripts = self.setup, self._program, self._scripts()
        calls = {call for script in scripts for call in script.calls}
        has_own_triggers = any(any(effect.on) for effect in self._effects)
        return filled(
            tables.Settings,
            health=setup.health,
            starting_health=setup.first_health,
            energy=setup.energy,
            hand_size=setup.hand_size,
            hand_limit=self.mechanics.hand_limit or LARGEST,
            cools_down=setup.hand_rule == COOLDOWN,
            enemies=len(setup.enemies),
            roster=len(setup.roster),
            kinds=len(setup.cards),
            statuses=len(self.mechanics.statuses),
            doses=player_doses,
            weighed=self.kinds[setup.deck[-1].id] if setup.weighs_last_card else 0,
            deck=program.add_list(self.kinds[card.id] for card in setup.deck),
            opening=program.add_list(map(self.kinds.__getitem__, setup.opening)),
            keywords=program.keywords,
            fixed_keywords=program.fixed_keywords,
            chooses="choose" in calls,
            rolls=bool(calls & _CHANCE),
            summons="summon" in calls,
            uses_piles=has_own_triggers or "ethereal" in self.mechanics.keywords or any(map(uses_piles, scripts)),
            changes_deck=bool(calls & _CHANGING_THE_DECK),
        )

"""The sample fight behind Try it in the Rulebook pages.

Its cards and moves bring their own scripts, so that it can be played under any rulebook.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from cards.library import CardDefinition, EffectDefinition, Rulebook
from cards.library.definitions import label
from cards.library.problems import listing
from cards.library.rulebook import EffectDeclaration, StatusDeclaration
from cards.library.rulebook.trials import Step, Trial
from cards.library.scripts import ScriptError
from cards.library.scripts.vocabulary import KEYWORDS, PILES
from combat.engine import Answer, Event
from combat.engine.battle import BattleSetup, EnemyDefinition, Move
from combat.engine.battle.scripted import ScriptedBattle
from combat.engine.battle.scripted.fighting import status_name
from combat.engine.battle.scripted.machine import Endless, Waiting
from combat.engine.battle.scripted.rounds import Rounds
from combat.engine.battle.scripted.state import Combatant, Copy

from .setups import under_todays_rules
from .wording import copy_text, status_text

HEALTH, WOUND, ENERGY, HAND_SIZE = 50, 10, 3, 2
MOST_LINES, LAST_LINES, MOST_CHOICES = 30, 2, 10
_EMPTY = "empty"
#: The kinds of event that a step's title already tells.
_IN_TITLES = ("card_played", "turn_ended")
ENEMIES = (
    EnemyDefinition("Brute", 40, moves=(Move(None, name="Attack 8", script="attack(target, 8)"),)),
    EnemyDefinition("Guard", 30, moves=(Move(None, name="Block 5", script="block(me, 5)"),)),
)
#: The name, type, cost and script of each card that is played around what is tried.
_PROPS = {
    "attack": ("Attack 6", "ATTACK", 1, "attack(target, 6)"),
    "block": ("Block 5", "SKILL", 1, "block(me, 5)"),
    "draw": ("Draw 1", "SKILL", 0, "draw(1)"),
    "discard": ("Discard 1", "SKILL", 0, "discard(top(hand))"),
    "exhaust": ("Exhaust 1", "SKILL", 0, "exhaust(top(hand))"),
}
_DEBUFF = StatusDeclaration("sample debuff", name="Sample debuff", debuff=True)
#: The card that sets off a trigger or a modifier, where a plain turn would not.
_PROP_FOR = {
    **dict.fromkeys(("drawn", "card_drawn", "cards_drawn"), "draw"),
    **dict.fromkeys(("discarded", "card_discarded"), "discard"),
    **dict.fromkeys(("exhausted", "card_exhausted"), "exhaust"),
}


def play_trial(trial: Trial) -> list[Step]:
    with suppress(ScriptError):
        fight = _SampleFight(trial)
        setup = fight.world.setup
        if all(dose.status in setup.rules.statuses for enemy in setup.summons for dose in enemy.statuses):
            return list(fight.steps())
    return [Step("Save this first", ["An enemy that scripts can summon still goes by the saved names."])]


def _props(rulebook: Rulebook) -> tuple[Rulebook, dict[str, CardDefinition]]:
    """The sample cards, and a rulebook that has their effect types. No designer's name can hold a space."""
    effects, cards = [], {}
    for key, (name, card_type, cost, script) in _PROPS.items():
        effect, helpful = EffectDefinition(f"sample {key}", 1), key != "attack"
        effects.append(EffectDeclaration(effect.type, helpful=helpful, script=script))
        cards[key] = CardDefinition(
            id=effect.type,
            name=name,
            description="",
            cost=cost,
            type=card_type,
            rarity=next(iter(rulebook.rarities), ""),
            target="SELF" if helpful else "SINGLE_ENEMY",
            effects=(effect,),
            texture_path="",
        )
    own = rulebook.declared
    return rulebook.changed(effects=(*own.effects, *effects), statuses=(*own.statuses, _DEBUFF)), cards


class _SampleFight:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.events: list[Event] = []
        self.shown: dict[str, str] = {}
        rulebook, props = _props(trial.rulebook)
        tried = [trial.card] if trial.card else []
        energy = max([ENERGY, *(card.cost for card in tried)])
        setup = under_todays_rules(BattleSetup((*tried, *props.values()), ENEMIES, HEALTH, energy, HAND_SIZE), rulebook)
        self.card = setup.deck[0] if tried else None
        self.props = {key: setup.cards[card.id] for key, card in props.items()}
        world = Rounds(setup, trial.seed)
        pair = [self.props["attack"], self.props["block"]]
        world.player.health -= WOUND
        world.fill(world.hand, pair)
        world.fill(world.draw_pile, pair * 3)
        world.fill(world.discard_pile, pair)
        self.battle = ScriptedBattle(world, ("show",), [self.events.append])

    @property
    def world(self) -> Rounds:
        return self.battle.world

    def steps(self) -> Iterator[Step]:
        try:
            for step in self._plan():
                yield step
                if self.battle.result or self.battle.waiting:
                    return
        except Endless as endless:
            yield self._step("The fight would not end", f"It came to {endless}.")
        except Waiting:
            yield self._step("The player is asked to choose a card")

    def _plan(self) -> Iterator[Step]:
        card, status, triggers = self.card, self.trial.status, self._triggers()
        yield self._step("The fight starts")
        if status:
            yield self._apply(status.id, status.stacks, status.turns)
        keywords = [name for name in KEYWORDS if card and self.world.has(Copy(card, card.cost), name)]
        if card:
            notes = [f"Its keywords: {', '.join(keywords)}."] if keywords else []
            yield self._play(card, *notes)
        if status or not card:
            yield self._play(self.props["attack"])
            yield self._play(self.props["block"])
        if {"debuff_taken", "debuff_stopped"} & {*triggers}:
            yield self._apply(_DEBUFF.id, 1, 1)
        for prop in dict.fromkeys(_PROP_FOR[trigger] for trigger in triggers if trigger in _PROP_FOR):
            if card:
                self._put_first(card, self.world.draw_pile if prop == "draw" else self.world.hand)
            yield self._play(self.props[prop])
        if card and {"held", "ethereal", "retain"} & {*triggers, *keywords}:
            self._put_first(card, self.world.hand)
            yield self._answer(f"End the turn, holding {card.name}", ("end_turn",))
        else:
            yield self._answer("End the turn", ("end_turn",))
        if "died" in triggers and self._owner.health:
            self.world.do_lose(self._owner, self._owner, self._owner.health)
            yield self._step(f"{self._owner.name} takes a killing blow")

    def _triggers(self) -> list[str]:
        """The triggers and quantities that what is tried has scripts for."""
        mechanics = self.world.mechanics
        found: list[str] = []
        if self.trial.status:
            status = mechanics.statuses[self.trial.status.id]
            found += (*status.on, *status.modify)
        if self.card:
            for effect in self.card.effects:
                if scripts := mechanics.effects.get(effect.type):
                    found += scripts.on
        return found

    @property
    def _owner(self) -> Combatant:
        return self.world.enemies[0] if self.trial.status and self.trial.status.on_enemy else self.world.player

    def _apply(self, status: str, stacks: int, turns: int) -> Step:
        self.world.do_apply(self.world.player, self._owner, status, stacks, turns)
        return self._step(f"Give {self._owner.name} {status_name(self.world.mechanics.statuses[status])}")

    def _put_first(self, card: CardDefinition, pile: list[Copy]) -> None:
        pile.insert(0, Copy(card, card.cost, pile=pile))

    def _play(self, card: CardDefinition, *notes: str) -> Step:
        """Plays a copy that comes from nowhere, so that the hand stays as the scripts have left it."""
        hand = self.world.hand
        self._put_first(card, hand)
        self.battle = ScriptedBattle(self.world, (), self.battle.listeners)
        if self.battle.result:
            return self._step(f"Play {card.name}")
        offer = self.battle.offers[card.id]
        if offer.refusal:
            del hand[0]
            return self._step(f"Try to play {card.name}", *notes, str(offer.refusal))
        return self._answer(f"Play {card.name}, for {offer.cost} energy", offer.plays[0], *notes)

    def _answer(self, title: str, answer: Answer, *notes: str) -> Step:
        """Gives the answer, and takes the first card wherever a script asks for one."""
        self.battle.apply(answer)
        for _ in range(MOST_CHOICES):
            if self.battle.waiting:
                self.battle.apply(("choose", next(iter(self.battle.places))))
        if self.battle.waiting:
            notes = (*notes, f"It asks for more than {MOST_CHOICES} choices, so the sample stops there.")
        return self._step(title, *notes)

    def _step(self, title: str, *notes: str) -> Step:
        lines = [event.text for event in self.events if event.kind not in _IN_TITLES]
        log = listing(lines[:-LAST_LINES], MOST_LINES) + lines[-LAST_LINES:]
        self.events.clear()
        before, self.shown = self.shown, self._state()
        changed = {name: text for name, text in self.shown.items() if before.get(name, _EMPTY) != text}
        return Step(title, [*notes, *log], changed)

    def _state(self) -> dict[str, str]:
        world = self.world
        state = {fighter.name: self._condition(fighter) for fighter in (world.player, *world.enemies)}
        state[world.player.name] += f", energy {world.player.energy}/{world.player.max_energy}"
        return state | {label(name): _pile_text(world.piles[name]) for name in PILES}

    def _condition(self, fighter: Combatant) -> str:
        """The fighter in a line. It includes the statuses that a table hides, since a designer wants to see those."""
        parts = [f"{fighter.health}/{fighter.max_health} health"]
        parts += (f"{key} {number}" for key in ("block", "armour", "strength") if (number := getattr(fighter, key)))
        for status in self.world.mechanics.statuses.values():
            for stacks, turns in fighter.doses.get(status.declared.id, ()):
                dose = {"type": status.declared.id, "name": status_name(status), "value": stacks, "duration": turns}
                parts.append(status_text(dose))
        return ", ".join(listing(parts, MOST_LINES))


def _pile_text(pile: list[Copy]) -> str:
    names = Counter(copy_text(card.definition, card.cost, card.counter) for card in pile)
    return ", ".join(listing([f"{name} ×{n}" if n > 1 else name for name, n in names.items()], MOST_LINES)) or _EMPTY

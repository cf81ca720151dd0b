"""What a battle starts from."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from cards.library import CardDefinition, EffectDefinition
from cards.library.rulebook import Rulebook, rulebook_for
from cards.library.scripts import Script

from .moves import Move as Move
from .moves import compiled

DRAW, COOLDOWN = HAND_RULES = ("draw", "cooldown")
CYCLE, WEIGHTED = MOVE_ORDERS = ("cycle", "weighted")
#: A scripted enemy may also take the first move whose condition holds.
ALL_MOVE_ORDERS = (*MOVE_ORDERS, "first")
HEALTH, ENERGY, HAND_SIZE = 100, 3, 5
MOST_ENEMIES, MOST_MOVES, LARGEST_HAND = 5, 32, 20
LAST_ROUND = 100


class Dose(NamedTuple):
    status: str
    stacks: int
    #: 0 for no timer.
    turns: int = 0


@dataclass(frozen=True, slots=True)
class EnemyDefinition:
    name: str
    health: int
    armour: int = 0
    #: An enemy without moves does nothing.
    moves: tuple[Move, ...] = ()
    order: str = CYCLE
    #: Its moves only stand in for a behaviour that a list cannot express.
    approximate: bool = False
    #: With this, each fight rolls its health between `health` and here.
    most_health: int | None = None
    statuses: tuple[Dose, ...] = ()
    #: What `summon` calls it.
    id: str = ""

    def is_scripted(self, rules: Rulebook) -> bool:
        if self.most_health or self.statuses or self.order not in MOVE_ORDERS:
            return True
        return not all(move.is_plain(rules) for move in self.moves)


@dataclass(frozen=True)
class BattleSetup:
    deck: tuple[CardDefinition, ...]
    enemies: tuple[EnemyDefinition, ...]
    health: int = HEALTH
    energy: int = ENERGY
    hand_size: int = HAND_SIZE
    hand_rule: str = DRAW
    #: Ids of cards of the deck that are dealt first.
    opening: tuple[str, ...] = ()
    #: None for either released format.
    rulebook: Rulebook | None = None
    #: What the player starts with.
    statuses: tuple[Dose, ...] = ()
    #: Cards outside the deck, and enemies outside the fight, that its scripts can name.
    extras: tuple[CardDefinition, ...] = ()
    summons: tuple[EnemyDefinition, ...] = ()
    #: For a card that the lab has given another id: that id, and the one that scripts are to read.
    aliases: tuple[tuple[str, str], ...] = ()
    #: What a wounded player starts with. `health` is then the maximum.
    starting_health: int | None = None
    #: Whether the lab is weighing the deck's last card. Bots then size up the fight without it, so that they have the
    #: same habits whichever card it is, and they pick it for every new hand.
    weighs_last_card: bool = False

    @property
    def first_health(self) -> int:
        return self.starting_health or self.health

    @cached_property
    def rules(self) -> Rulebook:
        return rulebook_for(self.rulebook)

    @cached_property
    def roster(self) -> tuple[EnemyDefinition, ...]:
        return self.enemies + self.summons

    @cached_property
    def scripts(self) -> list[Script]:
        """Those of the rulebook and of the enemies' moves."""
        moves = (compiled(move, self.rules) for enemy in self.roster for move in enemy.moves)
        return [*self.rules.mechanics.scripts, *(script for move in moves for script in move if script)]

    @cached_property
    def may_choose(self) -> bool:
        return any("choose" in script.calls for script in self.scripts)

    @cached_property
    def has_scripted_fighters(self) -> bool:
        """Whether the player or an enemy goes by scripts, whatever the deck holds."""
        return (
            bool(self.statuses)
            or self.rules.changes_every_fight
            or any(enemy.is_scripted(self.rules) for enemy in self.enemies)
        )

    def has_scripts(self, card: CardDefinition) -> bool:
        """Whether any of its effects has a script other than a built-in one."""
        for effect in card.effects:
            scripts = self.rules.mechanics.effects.get(effect.type)
            if scripts and (scripts.script or scripts.requires or scripts.on) and not self.rules.is_built_in(effect):
                return True
        return False

    @cached_property
    def is_scripted(self) -> bool:
        mechanics = self.rules.mechanics
        if self.has_scripted_fighters or mechanics.keywords or mechanics.hand_limit:
            return True
        return self.rulebook is not None and any(map(self.has_scripts, self.cards.values()))

    def id_in_scripts(self, card_id: str) -> str:
        return dict(self.aliases).get(card_id, card_id) if self.aliases else card_id

    def target_of(self, effect: EffectDefinition, card: CardDefinition) -> str:
        if effect.params and self.rules.allows("effect_targets") and effect.params.get("target"):
            return str(effect.params["target"])
        return card.target

    def is_aimed(self, card: CardDefinition) -> bool:
        """Whether playing it takes an enemy's index."""
        return "SINGLE_ENEMY" in (card.target, *(self.target_of(effect, card) for effect in card.effects))

    @cached_property
    def cards(self) -> dict[str, CardDefinition]:
        cards: dict[str, CardDefinition] = {}
        for card in (*self.deck, *self.extras):
            if cards.setdefault(card.id, card) != card:
                raise ValueError(f"the deck has two different cards with the id {card.id!r}")
        return cards

    @cached_property
    def plain_cards(self) -> dict[str, CardDefinition]:
        """Each card with only its built-in effects and a cost of at least 0, which is all that `Battle` plays."""
        if self.rulebook is None and not self.is_scripted:
            return self.cards
        return {
            key: replace(card, cost=max(card.cost, 0), effects=tuple(filter(self.rules.is_built_in, card.effects)))
            for key, card in self.cards.items()
        }

    @cached_property
    def running_weights(self) -> list[list[int]]:
        """For each enemy, the running totals of its moves' weights."""
        return [list(accumulate(move.weight for move in enemy.moves)) for enemy in self.enemies]

    @cached_property
    def enemy_names(self) -> tuple[str, ...]:
        """Namesakes are told apart by a letter."""
        names = [enemy.name for enemy in self.enemies]
        return tuple(
            name if names.count(name) == 1 else f"{name} {chr(ord('A') + names[:index].count(name))}"
            for index, name in enumerate(names)
        )


def cooldown_of(card: CardDefinition) -> int:
    """How many rounds a played card is away under the cooldown rule."""
    points = sum(effect.value for effect in card.effects)
    if points <= 4:
        return 1
    return 2 if points <= 8 else 3

"""What a battle starts from."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from cards.library import CardDefinition, EffectDefinition
from cards.library.rulebook import Rulebook

DRAW, COOLDOWN = HAND_RULES = ("draw", "cooldown")
CYCLE, WEIGHTED = MOVE_ORDERS = ("cycle", "weighted")
HEALTH, ENERGY, HAND_SIZE = 100, 3, 5
MOST_ENEMIES, MOST_MOVES, LARGEST_HAND = 5, 32, 20
LAST_ROUND = 100


@dataclass(frozen=True, slots=True)
class Move:
    effect: EffectDefinition
    weight: int = 1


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

    @cached_property
    def cards(self) -> dict[str, CardDefinition]:
        cards: dict[str, CardDefinition] = {}
        for card in self.deck:
            if cards.setdefault(card.id, card) != card:
                raise ValueError(f"the deck has two different cards with the id {card.id!r}")
        return cards

    @cached_property
    def plain_cards(self) -> dict[str, CardDefinition]:
        """Each card with only its built-in effects and a cost of at least 0, which is all that a bot knows of it."""
        if (rulebook := self.rulebook) is None:
            return self.cards
        return {
            key: replace(card, cost=max(card.cost, 0), effects=tuple(filter(rulebook.simulates, card.effects)))
            for key, card in self.cards.items()
        }

    @cached_property
    def running_weights(self) -> list[list[int]]:
        """Of each enemy's moves."""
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
    return 1 if points <= 4 else 2 if points <= 8 else 3

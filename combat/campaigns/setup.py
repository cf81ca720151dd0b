"""What a run starts from: frozen, picklable, and holding its own definitions."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from cards.library import CardDefinition, CardLibrary, Problem, limits
from cards.library.problems import refuse_errors
from cards.library.rulebook import Rulebook
from cards.library.shapes import BATTLE
from combat.engine import Json
from combat.engine.battle import BattleSetup, EnemyDefinition
from combat.engine.battle.positions import read_start, write_start
from combat.engine.battle.rulebooks import under
from combat.engine.reading import Source


@dataclass(frozen=True)
class Floor:
    #: The weight of each encounter that it can draw, by id.
    pool: Mapping[str, int]
    #: In percent of their own.
    enemy_health: int = 100
    #: What it offers after the fight. A rest heals this percentage of the player's maximum.
    card: bool = False
    rest: int = 0
    upgrade: bool = False


class Room(NamedTuple):
    """An encounter. A run puts its own deck and health into the setup."""

    name: str
    setup: BattleSetup


@dataclass(frozen=True)
class CampaignSetup:
    id: str
    name: str
    health: int
    #: Ids, one for each copy.
    deck: tuple[str, ...]
    floors: tuple[Floor, ...]
    rooms: Mapping[str, Room]
    #: Every card that a run can meet, upgrades and those that scripts name included.
    cards: Mapping[str, CardDefinition]
    #: The ids of the cards that can be offered.
    rewards: tuple[str, ...] = ()
    #: The weight of each rarity. Without any, every reward is as likely.
    odds: Mapping[str, int] = field(default_factory=dict)
    #: The id of each card's upgrade.
    upgrades: Mapping[str, str] = field(default_factory=dict)

    @property
    def rulebook(self) -> Rulebook | None:
        return next(iter(self.rooms.values())).setup.rulebook

    @cached_property
    def library(self) -> CardLibrary[CardDefinition]:
        return CardLibrary(self.cards.values(), self.rulebook)

    @cached_property
    def reward_groups(self) -> list[tuple[int, list[str]]]:
        """The weight and the rewards of each rarity, or else all of them as one group."""
        if not self.odds:
            return [(1, list(self.rewards))]
        return [
            (weight, [key for key in self.rewards if self.cards[key].rarity == rarity])
            for rarity, weight in sorted(self.odds.items())
        ]

    @cached_property
    def plain_ids(self) -> dict[str, str]:
        """The id of the card that each upgrade is of."""
        return {better: card for card, better in self.upgrades.items()}

    def upgrade_of(self, card_id: str) -> str | None:
        return self.upgrades.get(card_id)

    def battle(self, floor: int, encounter: str, deck: Sequence[str]) -> BattleSetup:
        """That deck's fight on that floor, at full health."""
        room, percent = self.rooms[encounter].setup, self.floors[floor].enemy_health
        setup = replace(
            room,
            deck=tuple(self.cards[key] for key in deck),
            health=self.health,
            enemies=tuple(_toughened(enemy, percent) for enemy in room.enemies),
            summons=tuple(_toughened(enemy, percent) for enemy in room.summons),
        )
        return under(room.rules, setup, self.library) if room.rulebook or room.is_scripted else setup

    def to_json(self) -> Json:
        """Objects whose order counts are written as lists, since a database may reorder keys."""
        return {
            **{key: getattr(self, key) for key in ("id", "name", "health", "deck", "rewards", "odds", "upgrades")},
            "floors": [asdict(floor) | {"pool": list(floor.pool.items())} for floor in self.floors],
            "rooms": {key: {"name": name, "start": write_start(setup)} for key, (name, setup) in self.rooms.items()},
            "rulebook": self.rulebook.to_json() if self.rulebook else None,
            "cards": [BATTLE.to_json(card) for _, card in sorted(self.cards.items())],
        }

    @classmethod
    def from_json(cls, data: Json) -> Self:
        """Raises Refused if today's rules cannot set it up."""
        rulebook = Rulebook.from_json(data["rulebook"]) if data["rulebook"] else None
        cards = {card.id: card for card in map(BATTLE.from_json, data["cards"])}
        library = CardLibrary(cards.values(), rulebook)
        problems: list[Problem] = []
        rooms = {
            key: Room(room["name"], read_start(Source(room["start"], problems, library, rulebook=rulebook)))
            for key, room in data["rooms"].items()
        }
        refuse_errors(problems)
        return cls(
            **{key: data[key] for key in ("id", "name", "health", "odds", "upgrades")},
            deck=tuple(data["deck"]),
            floors=tuple(Floor(**floor | {"pool": dict(floor["pool"])}) for floor in data["floors"]),
            rooms=rooms,
            cards=cards,
            rewards=tuple(data["rewards"]),
        )


def _toughened(enemy: EnemyDefinition, percent: int) -> EnemyDefinition:
    def scaled(health: int) -> int:
        return max(1, min(health * percent // 100, limits.NUMBER))

    if percent == 100:
        return enemy
    return replace(enemy, health=scaled(enemy.health), most_health=enemy.most_health and scaled(enemy.most_health))

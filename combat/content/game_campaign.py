"""The campaign that the Java game's `encounters.json` and `cardAcquisitionPool.json` describe."""

from collections.abc import Sequence
from typing import NamedTuple

from cards.library import Problem
from cards.library.definitions import label
from cards.library.problems import Level, Refused
from cards.models import KINDS
from combat.campaigns.declarations import HEALTH, LARGEST_POOL
from combat.engine import Json
from combat.engine.reading import Checked, Source
from combat.models import Campaign
from combat.models.campaigns import floor_json

from .campaigns import read_rewards

GAME, POOL_KEY = "game", "eligibleCardIds"
COMBAT, ELITE, FINAL = "COMBAT", "ELITE", "FINAL"
#: The percent of health that each step of progression adds to an enemy.
_GROWTH = {COMBAT: 8, ELITE: 10, FINAL: 8}
_ELITE_EVERY, _MOST_STEPS, _REST = 4, 30, 30
_DESCRIPTION = (
    "The line-ups and weights of the game's encounters.json. The order of the rooms and what each offers are a guess. "
    "Enemies gain health with each floor, and do not gain attack as the game's do."
)


class Whereabouts(NamedTuple):
    """Where the game draws a line-up."""

    room: str
    first: int
    last: int | None
    weight: int

    @property
    def sentence(self) -> str:
        last = "and up" if self.last is None else f"to {self.last}"
        return f"{label(self.room)} room, progression {self.first} {last}, weight {self.weight}."

    def holds(self, room: str, step: int) -> bool:
        within = self.first <= step and (self.last is None or step <= self.last)
        return within and self.weight > 0 and self.room.upper() == room


def game_campaigns(file: Checked, places: dict[str, Whereabouts], deck: str) -> list[Json]:
    """The campaign of these line-ups, if they make one. One that the library has gets only its pools anew."""
    floors, saved = _floors(places), Campaign.objects.filter(key=GAME).first()
    if not floors:
        return []
    if saved is None:
        head = {"id": GAME, "name": "The game's run", "description": _DESCRIPTION, "deck": deck}
        return [head | {"health": HEALTH.default, "odds": [], "rewards": [], "floors": floors}]
    entry = saved.to_json()
    if len(entry["floors"]) != len(floors):
        message = f"the campaign “{saved}” is left as it is: it has {len(entry['floors'])} floors, not {len(floors)}"
        file.report([Problem(message, (), Level.WARNING)])
        return []
    pairs = zip(entry["floors"], floors, strict=True)
    return [entry | {"floors": [old | {"encounters": new["encounters"]} for old, new in pairs]}]


def _floors(places: dict[str, Whereabouts]) -> list[Json]:
    """A floor for each step that the file mentions and one more, every fourth an elite's, and then the final room."""
    steps = min(max((place.last or place.first for place in places.values()), default=0) + 2, _MOST_STEPS)
    wanted: list[Sequence[str]] = [
        (ELITE, COMBAT) if (step + 1) % _ELITE_EVERY == 0 else (COMBAT, ELITE) for step in range(steps)
    ]
    floors = []
    for step, rooms in enumerate([*wanted, [FINAL]]):
        for room in rooms:
            if pool := [(key, place.weight) for key, place in places.items() if place.holds(room, step)]:
                offers = {"rest": _REST, "upgrade": True} if room == ELITE else {"card": True}
                floors.append((pool[:LARGEST_POOL], {"enemy_health": 100 + _GROWTH[room] * step}, offers))
                break
    return [  # Nothing is offered after the last fight.
        floor_json(pool, growth | offers if number < len(floors) else growth)
        for number, (pool, growth, offers) in enumerate(floors, 1)
    ]


def is_pool_file(document: Json) -> bool:
    return POOL_KEY.casefold() in map(str.casefold, document)


def read_pool_file(source: Source) -> Json:
    """The game's campaign, with the file's cards as its rewards."""
    file = source.open(POOL_KEY, others=Level.WARNING)
    rewards = read_rewards(file, POOL_KEY, KINDS["battle"].pks_by_id(), empty=False)
    if not (saved := Campaign.objects.filter(key=GAME).first()):
        raise Refused("these are the rewards of the game's campaign: import encounters.json first, which makes it")
    return saved.to_json() | {"rewards": rewards}

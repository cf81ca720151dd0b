"""What scripts count and pick from: the living enemies, and the piles."""

from .. import codes
from ..codes import NOTHING
from ..layout import World
from ..native.hints import inlined
from . import piles, streams


def count_living(world: World) -> int:
    count = 0
    for place in range(world.enemy_count):
        count += world.fighters[world.lineup[place]].health > 0
    return count


@inlined
def living_at(world: World, index: int) -> int:
    for place in range(world.enemy_count):
        index -= world.fighters[world.lineup[place]].health > 0
        if index < 0:
            return world.lineup[place]
    return NOTHING


def roll(world: World, limit: int) -> int:
    """A script's random number, from 0 to below the limit."""
    world.chanced = True
    return streams.below(world.chance, limit)


def length(world: World, collection: int) -> int:
    return count_living(world) if collection == codes.ENEMIES else world.piles[collection].size


def random_item(world: World, collection: int) -> int:
    count = length(world, collection)
    index = roll(world, count) if count > 1 else 0
    return living_at(world, index) if collection == codes.ENEMIES else piles.card_at(world, collection, index)

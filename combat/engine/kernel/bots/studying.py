"""What a bot finds out about a setup before its first fight: the merit of each kind of card."""

from .. import codes
from ..codes import HAND, NOTHING, PLAYER
from ..layout import World
from ..native.hints import not_inlined
from ..play import answers, piles, snapshots
from ..play.rounds import EVERY_ENEMY
from . import judging, sparring

_OPENINGS = 4
#: No card's merit is further from 0 than this, not even that of one which ends the fight.
_MOST_MERIT = 100.0


@not_inlined
def study(world: World) -> None:
    """Sparring needs merits and merits need sparring. So the first matches play the cards as they come."""
    mind, settings, mark = world.mind, world.settings, snapshots.save(world)
    mind.usual_merit, mind.ceiling, mind.round_cost = 0.0, 1e18, judging.ROUND_COST
    for kind in range(settings.kinds + 1):
        mind.merits[kind] = 0.0
    _forget(world)
    for kind in range(1, settings.kinds + 1):
        mind.new_merits[kind] = _merit_of(world, kind)
    for kind in range(1, settings.kinds + 1):
        mind.merits[kind] = mind.new_merits[kind]
    size = world.numbers[settings.deck]
    for index in range(size):
        mind.usual_merit += mind.merits[world.numbers[settings.deck + 1 + index]] / size
    _forget(world)
    mind.studied = True
    snapshots.go_back(world, mark)


def _forget(world: World) -> None:
    sparring.forget(world)
    for kind in range(world.settings.roster):
        world.mind.opponents[kind].pace = 0.0


def _merit_of(world: World, kind: int) -> float:
    """What playing such a card first gains, on average over a few openings."""
    total = 0.0
    for match in range(_OPENINGS):
        sparring.set_up_match(world, match, EVERY_ENEMY)
        answers.take(world, codes.DEAL)
        for _ in range(match):
            if not world.result:
                answers.take(world, codes.END_TURN)
                player = world.fighters[PLAYER]
                player.health = player.max_health - player.max_health // 4 if player.health else 0
        if not world.result:
            total += max(-_MOST_MERIT, min(_gain_of(world, kind), _MOST_MERIT))
    return total / _OPENINGS


def _gain_of(world: World, kind: int) -> float:
    """Cards and energy that it brings count as a point of health each."""
    card, player = piles.new_copy(world, kind, world.kinds[kind].cost, 0), world.fighters[PLAYER]
    piles.link(world, card, HAND, NOTHING)
    start, gain = world.options_top, 0.0
    if answers.list_card(world, card):
        mark, option = snapshots.save(world), world.options[start]
        means = world.piles[HAND].size - 1 + player.energy - option.cost
        gain = -judging.judge(world)
        snapshots.restore(world, mark)
        answers.take(world, option.answer)
        gain += max(world.piles[HAND].size + player.energy - means, 0) + judging.judge(world)
        snapshots.go_back(world, mark)
    world.options_top = start
    return gain

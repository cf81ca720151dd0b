"""A bot's answer in the real fight, which it leaves as it was and never looks into."""

from .. import codes
from ..codes import PLAYER
from ..layout import World
from ..native.hints import not_inlined
from ..play import answers, effort, piles, snapshots, streams
from . import greedy, judging, search, studying


def decide(world: World, bot: int, start: int) -> int:
    """One of the options from `start` on."""
    count = world.options_top - start
    if bot == codes.RANDOM_BOT:
        return world.options[start + streams.below(world.mind.stream, count)].answer
    mind = world.mind
    if not mind.studied:
        ceiling, round_cost = mind.ceiling, mind.round_cost
        studying.study(world)
        mind.ceiling, mind.round_cost = ceiling, round_cost
    if mind.turn != world.round:
        health = float(world.fighters[PLAYER].health)
        mind.ceiling = min(mind.ceiling, health) if mind.turn else health
        mind.turn = world.round
        mind.round_cost = judging.ROUND_COST + judging.IMPATIENCE * world.round * world.round
    if count == 1:
        return world.options[start].answer
    effort.begin_thinking(world)
    if world.stopped == codes.WAITING:
        return _choose(world, start)
    mark = snapshots.save(world)
    world.choice_rule = codes.BEST
    if bot == codes.SEARCH_BOT or world.settings.uses_piles or world.settings.rolls or world.settings.summons:
        piles.determinize(world)
    answer = search.decide(world, start) if bot == codes.SEARCH_BOT else greedy.decide(world, start)
    snapshots.go_back(world, mark)
    return answer


@not_inlined
def _choose(world: World, start: int) -> int:
    """Replays the step with each card, determinized from the choice on, and finishes the turn."""
    mark, guess = snapshots.save(world), world.mind.stream.state
    best, best_value = 0, 0.0
    for at in range(start, world.options_top):
        answer, world.mind.stream.state = world.options[at].answer, guess
        answers.rewind(world, answers.card_of(answer))
        world.choice_rule, world.determinize_after = codes.BEST, world.choices_given
        answers.take(world, world.step)
        value = greedy.tie_break(world)
        greedy.finish_turn(world)
        value += judging.judge(world)
        if not best or value > best_value:
            best, best_value = answer, value
        snapshots.restore(world, mark)
        if effort.is_used_up(world):
            break
    world.snapshots_top = mark
    return best

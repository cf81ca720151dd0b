"""Finds how hard enemies must be for the deck to win a given share of its fights."""

from collections.abc import Callable
from math import sqrt

from .estimates import wilson
from .fights import Record
from .lab import Arena, Lab
from .scaling import hardest_hit, scaled

#: The win rates to aim for. A card shows most where fights can be both won and lost.
LEAST_WINS, TARGET, MOST_WINS = 0.6, 0.7, 0.8
#: In percent.
_SCALES = range(10, 3201)
_STEPS_AROUND = [sign * step / 100 for step in range(1, 13) for sign in (-1, 1)]
#: A first look rules most values out. Only the others get all the games.
_FIRST_GAMES, _GAMES = 60, 500
#: The search stops this near to the target. It settles for, and leaves alone, an encounter that is near enough.
_NEAR, _NEAR_ENOUGH = 0.025, 0.05
#: With a larger share of timeouts, the fight has become long rather than hard.
_MOST_TIMEOUTS = 0.05


def win_rate(record: Record) -> float:
    return record.results["win"] / record.games


def close_in(rate_at: Callable[[int], float], target: float, start: int, bounds: range, near: float) -> None:
    """Asks for the win rate at values ever nearer to the one that gives the target. A larger value must be harder."""
    easy, hard, value = bounds.start - 1, bounds.stop, start
    while easy < value < hard:
        rate = rate_at(value)
        if abs(rate - target) <= near:
            return
        if rate > target:
            easy = value
        else:
            hard = value
        if hard == bounds.stop:
            value = min(2 * value, hard - 1)
        elif easy < bounds.start:
            value = max(value // 2, bounds.start)
        else:
            value = max(round(sqrt(easy * hard)), easy + 1)


def multiplier_for(lab: Lab, arena: Arena) -> float:
    """The multiplier of the enemies' health and attacks at which the deck, with the reference card, wins about 70%.

    Where no multiplier does that, it is the one that comes nearest. Enemies that never attack stay as they are.
    """
    if not any(hardest_hit(enemy, arena.setup.rules) for enemy in arena.setup.roster):
        return 1.0
    setup = lab.bench.weighing(lab.bench.with_card(arena.setup, lab.bench.reference, None))
    rates: dict[int, float] = {}

    def rate_at(percent: int) -> float:
        harder = arena._replace(setup=scaled(setup, percent / 100))
        with lab.playing([harder], _FIRST_GAMES):
            (record,) = lab.simulate("Sizing up")
        if record.results["timeout"] > _MOST_TIMEOUTS * record.games:
            return 0.0
        low, high = wilson(record.results["win"], record.games)
        if low <= MOST_WINS and high >= LEAST_WINS:
            with lab.playing([harder], _GAMES - _FIRST_GAMES):
                record.merge(lab.simulate("Scaling")[0])
        rates[percent] = win_rate(record)
        return TARGET if percent == 100 and abs(rates[percent] - TARGET) <= _NEAR_ENOUGH else rates[percent]

    def nearest() -> int:
        return min(rates, key=lambda percent: (abs(rates[percent] - TARGET), -percent), default=100)

    with lab.searching("Scaling enemies"):
        close_in(rate_at, TARGET, 100, _SCALES, _NEAR)
        around = nearest()
        # The win rate moves in jumps, and not always down, so the search can pass the target.
        for step in _STEPS_AROUND:
            if not rates or abs(rates[nearest()] - TARGET) <= _NEAR_ENOUGH:
                break
            if (percent := round(around * (1 + step))) in _SCALES and percent not in rates:
                rate_at(percent)
    return nearest() / 100


def calibrated(lab: Lab) -> list[Arena]:
    """The lab's encounters, each with its enemies scaled. `lab.multipliers` then says by how much."""
    if lab.matchup.ruleset != "battle":
        return list(lab.arenas)
    lab.multipliers = {arena.id: multiplier_for(lab, arena) for arena in lab.arenas}
    return [arena._replace(setup=scaled(arena.setup, lab.multipliers[arena.id])) for arena in lab.arenas]

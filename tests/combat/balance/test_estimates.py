"""The intervals mean what they say, and verdicts raise no false alarm."""

import random
import statistics
from itertools import permutations
from math import comb

import pytest

from combat.balance.benches import BENCHES
from combat.balance.estimates import Estimate, Tally, mean_interval, paired, student, wilson
from combat.balance.lab import Trial
from combat.balance.verdicts import Band
from combat.balance.worth import judge
from combat.engine.battle import BattleSetup
from tests.combat.balance.arenas import card, enemy, lab


def tally(values):
    totals = Tally()
    for value in values:
        totals.add(value)
    return totals


@pytest.mark.parametrize(("freedom", "table"), [(1, 12.706), (2, 4.303), (3, 3.182), (9, 2.262), (120, 1.980)])
def test_students_t_matches_the_printed_table(freedom, table):
    assert student(freedom) == pytest.approx(table, rel=0.003)


def test_a_mean_and_its_interval_match_the_textbook():
    values = [10**12 + value for value in (3, 9, 4, 4, 0, 12, 7, 1, 5, 5)]
    low, high = mean_interval(tally(values))
    assert (high - low) / 2 == pytest.approx(2.262 * statistics.stdev(values) / 10**0.5, rel=0.001)
    assert mean_interval(tally([4])) is None


def test_totals_are_the_same_in_any_order():
    merged = []
    for parts in permutations([tally([1, 0]), tally([-7]), tally([2**60, 3])]):
        merged.append(Tally())
        for part in parts:
            merged[-1].merge(part)
    assert all(each == tally([1, 0, -7, 2**60, 3]) for each in merged)


@pytest.mark.parametrize("rate", [0.02, 0.3, 0.5, 0.97])
def test_a_win_rates_interval_covers_the_true_rate(rate):
    chances = {wins: comb(200, wins) * rate**wins * (1 - rate) ** (200 - wins) for wins in range(201)}
    covered = sum(chance for wins, chance in chances.items() if wilson(wins, 200)[0] <= rate <= wilson(wins, 200)[1])
    assert 0.93 <= covered <= 0.97


def test_an_interval_covers_a_difference_so_rare_that_many_runs_never_see_it():
    chance = random.Random(1)
    runs = [paired([tally(20 * (chance.random() < 0.04) for _ in range(100))], 20) for _ in range(1000)]
    assert sum(run.low <= 0.04 <= run.high for run in runs) >= 930
    assert paired([tally([0] * 100)]).margin == pytest.approx(3 / 100, rel=0.1)


def test_intervals_of_real_fights_cover_a_known_worth_95_times_in_100():
    # The reference kills this enemy as soon as it is drawn. The poison takes one turn more, in which the enemy
    # hits for 10 or for 2, each half of the time: it is worth exactly 6 health less.
    dud, slow = card("dud", ("DAMAGE", 1), cost=9), card("slow", ("POISON", 3, 2))
    setup = BattleSetup((dud, dud), (enemy(6, ("DAMAGE", 10), ("DAMAGE", 2), order="weighted"),), hand_size=1)
    trial = Trial(BENCHES["battle"].reference, [slow])
    runs = [lab(setup, games=30, seed=seed).compare("Measuring", [trial])[0].delta for seed in range(300)]
    assert 0.92 <= sum(run.low <= -6 <= run.high for run in runs) / len(runs) <= 0.99


def test_pooled_intervals_cover_the_mean_of_unlike_encounters():
    chance = random.Random(2)
    runs = [
        paired([tally(chance.randint(-9, 9) for _ in range(60)), tally(chance.randint(0, 4) for _ in range(60))])
        for _ in range(1000)
    ]
    assert 935 <= sum(run.low <= 1 <= run.high for run in runs) <= 970


@pytest.mark.parametrize(
    ("value", "margin", "verdict"),
    [(9, 0.5, "strong"), (8.2, 0.5, "inconclusive"), (3, 0.5, "fair"), (3, 9, "inconclusive"), (1, 0.5, "weak")],
)
def test_fair_is_from_half_to_twice_the_typical_card(value, margin, verdict):
    band = Band.among([Estimate(1), Estimate(4), Estimate(30)], least_worth=1)
    assert (band.floor.value, band.ceiling.value) == (2, 8)
    assert band.judge(Estimate(value, margin)) == verdict


def test_a_hundred_equal_cards_raise_about_no_alarm_however_noisy_their_fights():
    chance, ids, doubted = random.Random(3), [f"c{n}" for n in range(100)], []

    def measure(card_ids):
        return {card_id: Estimate(chance.gauss(0, 5), 1.96 * 5) for card_id in card_ids}

    alarms = 0
    for _ in range(20):
        findings = judge(measure(ids), {each: [o for o in ids if o != each] for each in ids}, 1, measure).values()
        doubted += [finding for finding in findings if finding.flagged]
        alarms += sum(finding.verdict in ("strong", "weak") for finding in findings)
    assert len(doubted) > 20  # One look alone would have raised these.
    assert alarms <= 2

"""The lab's bots, its use of cores and memory, and what pairing buys, on the starter encounters."""

import gc
import tracemalloc
from dataclasses import replace
from itertools import chain, pairwise
from math import hypot
from time import process_time

import pytest

from combat.balance import battles
from combat.balance.benches import BENCHES
from combat.balance.crews import Crew, cores, local_crew
from combat.balance.estimates import Tally, paired
from combat.balance.fights import Matchup
from combat.balance.lab import Lab, Trial
from combat.balance.simulation import simulate
from combat.engine import RULESETS
from combat.reports.edit_trials import answers
from combat.reports.studies import Study
from combat.starter import load_starter_content
from tests.combat.starter_matches import load_starter_match, wins

pytestmark = pytest.mark.benchmark
GREEDY = Matchup("battle", "greedy")


@pytest.fixture
def arenas(starter_cards):
    load_starter_content("battle")
    assert battles.get_ready(lambda *progress: None)
    return Study("battle", 0).arenas


def test_each_bot_is_clearly_stronger_than_the_one_before_in_every_encounter(arenas):
    outcomes = {}
    for bot in RULESETS["battle"].bots:
        outcomes[bot] = [[Matchup("battle", bot).play(arena.setup, seed) for seed in range(400)] for arena in arenas]
        every = [*chain(*outcomes[bot])]
        won, lost = sum(each.result == "win" for each in every), sum(each.health_lost for each in every)
        print(f"\n{bot}: wins {won / len(every):.1%}, loses {lost / len(every):.1f}")
    for weaker, stronger in pairwise(outcomes):
        saved = [Tally() for _ in arenas]
        for tally, before, after in zip(saved, outcomes[weaker], outcomes[stronger], strict=True):
            for old, new in zip(before, after, strict=True):
                tally.add(old.health_lost - new.health_lost)
        print(f"{stronger} saves {paired(saved).value:.1f} ± {paired(saved).margin:.1f} health over {weaker}")
        assert all(paired([tally]).low > 0 for tally in saved)


@pytest.mark.skipif(cores() < 2, reason="needs two cores")
def test_two_cores_play_at_least_1_7_times_as_many_fights_as_one(arenas):
    def speed(crew):
        result = simulate(Lab(GREEDY, arenas, 16_000, crew=crew))
        return result["games"] / result["seconds"]

    with local_crew(GREEDY, 2) as crew:
        one, two = map(max, zip(*((speed(Crew()), speed(crew)) for _ in range(3)), strict=True))
    print(f"\nfights a second: {one:,.0f} on one core, {two:,.0f} on two ({two / one:.2f}×)")
    assert two >= 1.7 * one


@pytest.mark.parametrize("workers", [1, 2])
def test_memory_does_not_grow_with_the_number_of_games(arenas, workers):
    def peak(games, crew):
        # Collecting empties Python's lists of spare tuples, which otherwise fill up slowly to a fixed size.
        tracemalloc.start()
        simulate(Lab(Matchup("battle", "random"), arenas[:1], games, crew=crew, progress=lambda *_: gc.collect()))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    with local_crew(GREEDY, workers) as pool:
        crew = pool if workers > 1 else Crew()
        _, few, many = (peak(games, crew) for games in (200_000, 200_000, 1_000_000))
    print(f"\n{workers} workers: {few / 1024:,.0f} KiB for 200,000 games, {many / 1024:,.0f} KiB for 1,000,000")
    assert many <= 1.5 * few


def test_pairing_narrows_the_interval_of_a_small_edit(arenas):
    old = arenas[0].setup.cards["poison_dagger"]
    new = replace(old, effects=(replace(old.effects[0], value=5), *old.effects[1:]))
    defend = arenas[0].setup.cards["defend"]
    trials = {
        "Poison Dagger 4 → 5": Trial(old, [new], old.id),
        "Defend against the reference": Trial(BENCHES["battle"].reference, [defend]),
    }
    ratios = []
    for name, trial in trials.items():
        (found,) = Lab(GREEDY, arenas, 300).compare("Measuring", [trial])
        # Two independent runs would each bring the whole spread of their own fights.
        alone = [paired([record.health_lost for record in side]).margin for side in (found.records, found.controls)]
        ratios.append(hypot(*alone) / found.delta.margin)
        print(f"\n{name}: ±{found.delta.margin:.2f} paired, ±{hypot(*alone):.2f} unpaired ({ratios[-1]:.1f}× narrower)")
    assert ratios[0] >= 1.7
    assert ratios[1] >= 1.2


@pytest.mark.parametrize("name", ["gwent", "duel"])
def test_greedy_against_random_in_a_match(db, name):
    load_starter_match(name)
    start, won = process_time(), wins(name, ("greedy", "random"))
    print(f"\n{name}: greedy wins {won} of 1,000, at {1000 / (process_time() - start):,.0f} matches a second")
    assert won > 900


def test_the_answer_to_an_edit_against_weighing_the_card(arenas):
    old = arenas[0].setup.cards["strike"]
    start = process_time()
    (answer,) = answers(old, replace(old, effects=(replace(old.effects[0], value=7),)), None)
    answered = process_time()
    Study("battle", 200, cards=[old.id]).weigh(Crew(), lambda *progress: None)
    quick, whole = answered - start, process_time() - answered
    print(f"\nStrike 6 → 7 is answered in {quick:.1f} s; a report on Strike takes {whole / quick:.1f}× as long")
    assert answer["direction"] == "stronger"
    assert quick <= whole / 1.5

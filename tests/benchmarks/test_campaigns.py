"""Whole runs of the two shipped campaigns."""

from time import perf_counter

import pytest

from combat.balance import battles
from combat.balance.crews import cores, process_pool
from combat.reports import campaigns

pytestmark = [pytest.mark.benchmark, pytest.mark.django_db]


@pytest.mark.parametrize(("format", "games"), [("base", 1000), ("deckbuilder", 300)])
def test_greedy_wins_30_to_70_percent_and_drafts_better_than_both_baselines(run, format, games):
    run("setup", "--format", format)
    battles.get_ready(lambda *progress: None)
    start = perf_counter()
    with process_pool(2) as crew:
        result = campaigns.CampaignStudy(games=games).weigh(crew, lambda *progress: None)
    seconds = perf_counter() - start
    print("", campaigns.headline(result), *campaigns.baselines(result), f"{seconds:.1f} s", sep="\n")
    assert 0.3 <= result["wins"] / games <= 0.7
    assert all(row["low"] > 0 for row in result["baselines"])
    if format == "base" and cores() >= 2:
        assert seconds < 60

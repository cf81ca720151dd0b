"""The summary of an encounter's fights."""

from collections import Counter

import pytest

from combat.balance.estimates import Tally
from combat.balance.fights import Record
from combat.balance.simulation import summary

from .arenas import lab


@pytest.mark.parametrize(
    ("lost", "expected"),
    [
        ([-4, -6], {"mean": -5, "low": -17.706, "high": 7.706}),
        ([4, 6], {"mean": 5, "low": 0, "high": 17.706}),
    ],
)
def test_the_interval_of_health_lost_holds_its_mean_even_if_the_player_gains_health(lost, expected):
    record = Record(Counter(win=2), Tally.of(lost), Tally.of([3, 3]))
    assert summary(lab(), record)["health_lost"] == expected

"""The fights that a report's page shows."""

from dataclasses import replace

from combat.reports.fight_logs import played_side

from .arenas import BRAWL, enemy


def test_an_enemy_with_a_range_of_health_is_shown_with_what_it_rolled():
    setup = replace(BRAWL, enemies=(replace(enemy(10, ("DAMAGE", 1)), most_health=60),))
    rolled = set()
    for seed in range(4):
        side = played_side("Fight", "greedy", setup, seed)
        _, wolf = side["rounds"][-1]["fighters"]
        assert (side["outcome"].result, wolf["health"]) == ("win", 0)
        rolled.add(wolf["most"])
    assert len(rolled) > 1

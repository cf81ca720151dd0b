from itertools import cycle, islice
from pathlib import Path

import pytest

from cards.library.reader import read_json
from combat.engine import RULESETS, Fight, duel, gwent
from combat.engine.matches import MatchSetup


@pytest.mark.parametrize(("name", "size"), [("gwent", gwent.DECK_SIZE), ("duel", duel.DECK_SIZE)])
def test_greedy_clearly_beats_random_over_1000_matches(name, size):
    ruleset, wins = RULESETS[name], 0
    cards = read_json((Path(__file__).parents[2] / "fixtures" / f"{name}.json").read_bytes(), ruleset.shape).cards
    setup = MatchSetup((tuple(islice(cycle(cards), size)),) * 2)
    for seed in range(1000):
        seat, fight = seed % 2, Fight.start(ruleset, setup, seed)
        fight.run({each: ruleset.bot("greedy" if each == seat else "random", setup, seed, each) for each in (0, 1)})
        wins += fight.game.result == ("win", "loss")[seat]
    assert wins > 850

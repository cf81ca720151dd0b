import json

from django.conf import settings

from combat.engine import RULESETS, Fight
from combat.models import Encounter
from combat.starter import load_starter_content
from combat.tables import TABLES
from tests.samples import add_cards


def load_starter_match(ruleset):
    """The ruleset's starter cards, decks and encounters."""
    add_cards(*json.loads((settings.CARDSITE_FIXTURES / f"{ruleset}.json").read_bytes())["cards"], ruleset=ruleset)
    assert load_starter_content(ruleset)


def wins(name, bots):
    """Of the first bot in 1,000 matches, half of them with each starter deck."""
    ruleset, won = RULESETS[name], 0
    setup = TABLES[name].setup(Encounter.find(name))
    for seed in range(1000):
        seat, fight = seed % 2, Fight.start(ruleset, setup, seed)
        fight.run({each: ruleset.bot(bots[each != seat], setup, seed, each) for each in (0, 1)})
        won += fight.game.result == ("win", "loss")[seat]
    return won

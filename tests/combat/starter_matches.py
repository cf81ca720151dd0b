import json

from django.conf import settings

from combat.starter import load_starter_content
from tests.samples import add_cards


def load_starter_match(ruleset):
    """The ruleset's starter cards, decks and encounters."""
    add_cards(*json.loads((settings.CARDSITE_FIXTURES / f"{ruleset}.json").read_bytes())["cards"], ruleset=ruleset)
    assert load_starter_content(ruleset)

"""The enemies, decks, encounters and campaign that a new site starts with."""

import json

from cards import store
from cards.models import Source

from .content import import_content
from .content.starter_decks import starter_campaigns, starter_file
from .models import Deck, Enemy


def load_starter_content(ruleset: str, *, with_campaigns: bool = False) -> bool:
    """Loads the ruleset's content if it has cards and no content yet. Returns whether it did."""
    with store.locked() as library:
        if Deck.objects.filter(ruleset=ruleset).exists() or (ruleset == "battle" and Enemy.objects.exists()):
            return False
        if file := starter_file(ruleset):
            if with_campaigns and ruleset == "battle":
                file["campaigns"] = starter_campaigns(library.rulebook)
            import_content(json.dumps(file).encode(), source=Source.STARTER, note="")
        return file is not None

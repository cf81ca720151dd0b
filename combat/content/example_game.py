"""The example game of the `deckbuilder` rulebook, which takes the place of the starter battle content."""

import json

from django.conf import settings

from cards.library import load_cards
from cards.library.problems import Refused
from cards.library.rulebook import rulebook_for
from cards.library.rulebook.declarations import DECKBUILDER
from cards.library.shapes import BATTLE
from cards.models import Card, Library, Stored
from cards.store import Plan
from cards.store.rulebook import plan_rulebook

from .examples import has_own_cards, plan_removal
from .transfer import plan_content


def plan_example_game() -> Plan:
    """The plan that brings the game with its rulebook, and removes the battle examples that nobody edited or uses.

    Raises Refused where it would replace something of the team's.
    """
    library, rulebook = Library.current(), rulebook_for(DECKBUILDER)
    if library.has_own_rules and library.rulebook != rulebook:
        raise Refused("the example game would replace this library's own rulebook: try it on a new site")
    folder = settings.CARDSITE_FIXTURES / DECKBUILDER
    content = plan_content(json.loads((folder / "combat.json").read_bytes()))
    cards = list(load_cards(folder / BATTLE.filename, rulebook=rulebook))
    current = Card.objects.stored()
    if content.changed or {card.id for card in cards} & {stored.card.id for stored in current}:
        raise Refused("the library already has the example game, or a part of it")
    adding = Plan.between(BATTLE.ruleset, current, [*current, *map(Stored, cards)])
    return Plan.together(plan_removal(BATTLE.ruleset), plan_rulebook(rulebook), adding, content).linked()


def plan_offered_game() -> Plan:
    """`plan_example_game`, but refused once the library has cards of its own and the home page no longer offers it."""
    if has_own_cards():
        raise Refused("the library has cards of your own: try the example game on a new site")
    return plan_example_game()

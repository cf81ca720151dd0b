"""The store does not check an imported card a second time, and checks every card that differs from what passed."""

from dataclasses import replace

import pytest

from cards import store
from cards.library import CardLoadError, Format
from cards.library.reader import read_entries
from cards.library.shapes import BATTLE
from cards.models import Card, Edit
from cards.store.importing import plan_import
from tests.samples import add_cards, card, effect

pytestmark = pytest.mark.django_db


def planned(*cards, **options):
    return plan_import(read_entries(cards, BATTLE), **options).plan


def test_an_imported_card_has_passed():
    plan = planned(card("jab"))
    assert plan.edits[0].new.has_passed(plan.rules)


def test_a_card_that_is_changed_after_it_passed_is_checked():
    stored = planned(card("jab")).edits[0].new
    plan = store.Plan("battle", [Edit(None, replace(stored, card=replace(stored.card, cost=-1)))])
    with pytest.raises(CardLoadError, match="cost: must be 0 or more"):
        plan.check()


def test_a_card_that_passed_under_other_rules_is_checked():
    plan = planned(card("jab", lore="Old."), format=Format.EXTENDED)
    edits = [edit for part in plan.parts if part.ruleset == "battle" for edit in part.edits]
    with pytest.raises(CardLoadError, match="lore: needs the extended format"):
        store.Plan("battle", edits).check()


def test_a_merge_of_two_valid_sides_is_checked():
    base = read_entries([card("jab")], BATTLE).cards
    add_cards(card("jab", target="SELF", effects=[effect("BLOCK")]))
    plan = planned(card("jab", cost=3), base=base)
    [edit] = plan.edits
    assert (edit.new.card.cost, edit.new.card.target) == (3, Card.objects.get().target)
    assert not edit.new.has_passed(plan.rules)

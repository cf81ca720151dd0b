"""The rulebook in the store: checked with the cards, and taken back with them."""

import pytest
from django.db import IntegrityError, transaction
from hypothesis import given, settings
from hypothesis.extra.django import TestCase

from cards import store
from cards.library import CardLoadError
from cards.library.frozen import same_json
from cards.library.rulebook import read_rulebook, rulebook_for
from cards.models import Card, Change, Effect, Library, Snapshot, Source
from cards.store.history import plan_restore
from cards.store.rulebook import plan_rulebook
from tests.rulebooks import FLURRY, RULES, STUDY, adopt, games, rulebook
from tests.samples import add_cards, card, edit, effect, library

pytestmark = pytest.mark.django_db


def test_cards_keep_their_fields_and_read_the_defaults():
    plain = card(effects=[effect("FLURRY", 3)])
    adopt(RULES, STUDY, FLURRY, plain)
    assert library() == [STUDY, FLURRY, plain]
    jab = store.DatabaseCards().get_card("jab")
    assert (jab.fields["tags"], jab.effects[0].params["times"]) == ((), 2)


def test_the_released_constraints_hold_unless_the_library_has_rules_of_its_own():
    add_cards(card())
    adopt()
    edit("jab", rarity="BASIC")
    with store.change():
        Effect.objects.bulk_create([Effect(card=Card.objects.get(), type="FLURRY", value=1, params={"times": 3})])
    with pytest.raises(CardLoadError, match="Did you mean BASIC"):
        edit("jab", rarity="BASIX")
    with store.change():
        Card.objects.update(rarity="RARE")
        Effect.objects.filter(type="FLURRY").delete()
    adopt("extended")
    for write in (lambda: Card.objects.update(rarity="BASIC"), lambda: Effect.objects.update(type="DRAW")):
        with pytest.raises(IntegrityError), transaction.atomic():
            write()


def test_full_clean_goes_by_the_rulebook():
    [study] = adopt(RULES, STUDY)
    study.full_clean()
    study.effects.get().full_clean()


def test_a_change_that_would_leave_cards_invalid_names_them_all():
    adopt(RULES, STUDY, FLURRY)
    with pytest.raises(CardLoadError) as raised:
        adopt("extended")
    places = [
        problem.place.removeprefix("cannot change the rulebook so: stored card ") for problem in raised.value.problems
    ]
    assert places == ["study rarity", "study effects[0].type", "study exhaust", "study tags", "flurry effects[0].type"]
    assert Library.current().rulebook == rulebook()


def test_one_undo_takes_back_the_cards_the_rulebook_and_the_format(run):
    add_cards(card())
    adopt(RULES, STUDY, source=Source.IMPORT)
    assert Change.objects.first().summary == "1 card added, rulebook changed, format switched to extended"
    assert run("cards", "undo", "--no-input").code == 0
    assert (library(), Library.current().rulebook) == ([card()], rulebook_for("base"))


def test_a_version_of_the_rulebook_is_worded_and_restored():
    adopt()
    adopt(RULES | {"fields": [{"key": "tags", "kind": "list", "label": "Labels"}]})
    second, first = Snapshot.objects.filter(kind="rulebook")
    assert list(map(str, second.edit.differences)) == [
        "field exhaust kind flag → (none)",
        'field tags kind list → kind list, label "Labels"',
        "field notes kind text, private → (none)",
    ]
    with store.change() as change:
        change.apply(plan_restore(first))
    assert Library.current().rulebook == rulebook()
    assert not plan_rulebook(rulebook())


def test_a_format_that_the_rulebook_cannot_stand_on_is_refused():
    adopt({"extends": "extended", "without": ["PIERCE"]})
    with pytest.raises(CardLoadError, match='base has nothing called "PIERCE" to drop'), store.change() as change:
        change.apply(store.Plan("battle", format="base"))


class TestAnyRulebook(TestCase):
    @settings(max_examples=60)
    @given(games)
    def test_rows_and_history_hold_the_same_data(self, game):
        rules, cards = game
        adopt(rules, *cards)
        assert Library.current().rulebook == read_rulebook(rules)
        assert same_json(library(), cards)
        assert [s.edit.new for s in Snapshot.objects.filter(kind="battle").order_by("pk")] == Card.objects.stored()
        assert same_json([Card.shape.to_json(row.definition) for row in Card.objects.all()], cards)

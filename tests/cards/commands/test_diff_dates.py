"""`cards diff` from a date."""

from datetime import UTC, datetime

import pytest

from cards import store
from cards.models import Card, Change, Source
from cards.store.bulk import BulkEdit
from tests.samples import add_cards, card, edit

pytestmark = pytest.mark.django_db


def date_back(day):
    """Moves what has been done since the last call to noon of that day in March 2020."""
    Change.objects.filter(created_at__year__gt=2020).update(created_at=datetime(2020, 3, day, 12, tzinfo=UTC))


def test_a_date_gives_the_notes_that_a_release_made_then_would(run):
    rows = add_cards(*(card(id, name=id.title()) for id in ("jab", "cut", "old", "last")))
    add_cards(card("idea", name="Idea"), draft=True)
    run("cards", "release", "then")
    date_back(1)
    edit("jab", cost=2, notes="Secret")
    edit("jab", cost=3, game_id="poke")
    edit("idea", draft=False)
    with store.change(source=Source.BULK) as change:
        change.apply(BulkEdit(after="last").plan("battle", {rows[1].pk}))
    with store.change():
        Card.objects.get(game_id="old").delete()
    add_cards(card("new", name="New", lore="Of the extended format."))
    date_back(3)
    notes = run("cards", "diff", "2020-03-02").out
    assert notes == run("cards", "diff", "then").out
    assert all(word in notes for word in ("poke", "Idea", "Old", "New", "extended")) and "Secret" not in notes
    assert run("cards", "diff", "2020-03-02", "2020-03-03T12:01").out == notes
    assert run("cards", "diff", "2020-03-02", "2020-03-03").out == run("cards", "diff", "then", "2020-03-02").out
    assert run("cards", "diff", "2020-03-04").out == run("cards", "diff", "then", "then").out


@pytest.mark.parametrize(
    ("text", "why"), [("2020-02-30", "is no date"), ("2999-01-01", "still to come"), ("0001-01-01", "too long ago")]
)
def test_a_wrong_date_is_refused(run, text, why):
    outcome = run("cards", "diff", text)
    assert outcome.code == 1 and why in outcome.err

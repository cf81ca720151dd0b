import pytest

from cards import store
from cards.library import CardLoadError, CardService
from cards.models import Card, Change, Effect, Snapshot, Source
from tests.samples import add_cards, card, edit, effect, ids, library

pytestmark = pytest.mark.django_db


def test_a_change_snapshots_whole_cards_under_who_made_it(admin_user):
    first, second, _ = add_cards(card("a"), card("b"), card("untouched"))
    with store.change(admin_user, Source.ADMIN):
        Effect.objects.create(card=first, type="POISON", value=2, duration=3)
        second.delete()
    change = Change.objects.first()
    assert (change.author, change.source, change.summary) == ("admin", "admin", "1 card changed, 1 card removed")
    assert [(s.before, s.after) for s in change.snapshots.order_by("pk")] == [
        (card("a"), card("a", effects=[effect(), effect("POISON", 2, 3)])),
        (card("b"), None),
    ]


def test_a_change_that_leaves_an_invalid_card_is_rolled_back():
    [row] = add_cards(card())
    with pytest.raises(CardLoadError, match="at least one effect"), store.change():
        Card.objects.update(cost=3)
        row.effects.all().delete()
    assert library() == [card()]


def test_a_change_that_changes_nothing_leaves_no_history():
    add_cards(card())
    edit("jab", cost=1)
    assert Snapshot.objects.count() == Change.objects.count() == 1


def test_a_card_made_in_a_shell_goes_last():
    add_cards(card("z"), card("y"))
    Card.objects.create(game_id="a", name="A", cost=0, type="SKILL", rarity="RARE", target="SELF", texture_path="a.png")
    assert ids() == ["z", "y", "a"]


def test_the_database_is_a_card_service():
    add_cards(card("a"))
    add_cards(card("ready"), card("idea", effects=[]), draft=True)
    service = store.DatabaseCards()
    assert isinstance(service, CardService)
    assert service.get_card("a").effects[0].value == 6
    assert [service.get_card(id) for id in ("A", "", " ", None, "a\0", "ready")] == [None] * 6
    assert [card.id for card in store.DatabaseCards(drafts=True).get_all_cards()] == ["a", "ready"]

import pytest
from django.utils import timezone

from cards import store
from cards.models import Card, Snapshot
from cards.store.history import plan_restore
from cards.store.renames import renamed_since
from tests.samples import add_cards, card


def rename(old, new):
    with store.change():
        Card.objects.filter(game_id=old).update(game_id=new)


def delete(card_id):
    with store.change():
        Card.objects.filter(game_id=card_id).delete()


@pytest.fixture
def renamed(db):
    add_cards(card(id="a"), card(id="b"))
    start = timezone.now()
    return lambda: renamed_since("battle", start)


def test_a_chain_of_renames_leads_to_the_present_id(renamed):
    for old, new in [("a", "x"), ("x", "y"), ("y", "z")]:
        rename(old, new)
    assert renamed() == {"a": "z"}
    assert renamed_since("battle", timezone.now()) == {}
    rename("z", "a")
    assert renamed() == {}


def test_two_cards_may_swap_ids(renamed):
    for old, new in [("a", "x"), ("b", "a"), ("x", "b")]:
        rename(old, new)
    assert renamed() == {"a": "b", "b": "a"}


def test_a_new_card_that_takes_a_freed_id_is_not_the_old_card(renamed):
    rename("a", "x")
    add_cards(card(id="a"))
    rename("a", "y")
    assert renamed() == {"a": "x"}


def test_a_deleted_card_is_followed_only_once_it_is_restored(renamed):
    rename("a", "x")
    delete("x")
    assert renamed() == {}
    with store.change() as writer:
        writer.apply(plan_restore(Snapshot.objects.first()))
    assert renamed() == {"a": "x"}


@pytest.mark.parametrize("odd", ["12", "null", "true", '"a"', "[]"])
def test_an_id_that_looks_like_json_stays_text(renamed, odd):
    rename("a", odd)
    between = timezone.now()
    rename(odd, "x")
    assert renamed_since("battle", between) == {odd: "x"}

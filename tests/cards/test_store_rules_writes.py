"""The format and the rulebook, written through the ORM."""

import pytest

from cards import store
from cards.library import Format
from cards.library.problems import CardLoadError
from cards.models import Card, Change, Library, LibraryRulebook, Source
from cards.store.history import plan_undo
from tests.samples import add_cards, card, set_format

pytestmark = pytest.mark.django_db


def update(**values):
    Library.objects.update(**values)


def update_proxy(**values):
    LibraryRulebook.objects.update(**values)


def save(**values):
    library = Library.current()
    vars(library).update(values)
    library.save()


each_way = pytest.mark.parametrize("write", [update, update_proxy, save])


@each_way
def test_a_switch_of_format_is_recorded_and_can_be_undone(write):
    with store.change(source=Source.BULK):
        write(format="extended")
    change = Change.objects.get()
    assert (change.summary, change.old_format) == ("format switched to extended", "base")
    with store.change() as writer:
        writer.apply(plan_undo(change))
    assert Library.current().format == "base"


@each_way
def test_a_format_that_the_cards_do_not_fit_is_refused_unless_the_same_change_mends_them(write):
    set_format("extended")
    add_cards(card("tale", lore="Long ago."))
    with pytest.raises(CardLoadError, match="stored card tale"), store.change():
        write(format="base")
    assert Library.current().format == "extended"
    with store.change():
        write(format="base")
        Card.objects.update(lore="")
    assert Change.objects.first().summary.endswith("changed, format switched to base")


@each_way
def test_own_rules_are_recorded_and_cards_can_then_use_them(write):
    add_cards(card("jab"))
    with store.change():
        write(own_rules={"rarities": ["MYTHIC"]})
    assert Change.objects.first().summary == "Rulebook changed"
    with store.change():
        Card.objects.update(rarity="MYTHIC")
    with pytest.raises(CardLoadError, match="stored card jab"), store.change():
        write(own_rules={})


@pytest.mark.parametrize(
    ("values", "place"),
    [
        ({"format": "wide"}, "format"),
        ({"own_rules": [1]}, "rulebook"),
        ({"own_rules": {"fields": 3}}, "fields"),
        ({"own_rules": {"extends": "extended"}}, "extends"),
    ],
)
def test_what_cannot_be_read_is_refused_by_place(values, place):
    with pytest.raises(CardLoadError, match=place), store.change():
        update(**values)
    assert Library.current().rulebook.format == "base"


def test_a_switch_is_told_once_however_blocks_and_plans_mix():
    with store.change() as writer:
        update(format="extended")
        with store.change():
            save(format="extended")
        writer.apply(store.Plan("battle", format=Format.EXTENDED))
    assert [change.old_format for change in Change.objects.all()] == ["base"]


@each_way
def test_a_write_outside_a_change_renews_the_token(write):
    token = Library.current().token
    write(format="extended")
    assert Library.current().token != token

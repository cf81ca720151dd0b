"""However the ORM writes inside `store.change()`, the result is validated and leaves history."""

from dataclasses import replace

import pytest

from cards import store
from cards.library import CardLoadError
from cards.models import Card, Change, Edit, Effect, Snapshot
from tests.samples import add_cards, card, effect, library

pytestmark = pytest.mark.django_db


def row(id, **changes):
    values = {"name": "Jab", "cost": 1, "type": "ATTACK", "rarity": "COMMON", "target": "SINGLE_ENEMY"}
    return Card(game_id=id, texture_path="a.png", description="Hit.", **values | changes)


def last_change():
    """The number of effects of each card before and after it."""
    sides = {s.edit.latest.card.id: (s.before, s.after) for s in Change.objects.first().snapshots.all()}
    return {id: tuple(side and len(side["effects"]) for side in pair) for id, pair in sides.items()}


def costs():
    return [(s.before and s.before["cost"], s.after["cost"]) for s in Snapshot.objects.order_by("pk")]


@pytest.mark.parametrize("options", [{}, {"ignore_conflicts": True}])
def test_a_bulk_created_card_is_validated(options):
    with pytest.raises(CardLoadError, match="at least one effect"), store.change():
        Card.objects.bulk_create((row(id) for id in "ab"), **options)
    assert library() == []


def test_bulk_created_cards_and_effects_leave_history():
    [old] = add_cards(card("old"))
    with store.change():
        new = row("new")
        effects = [Effect(card=owner, type="DAMAGE", value=2) for owner in (old, new)]
        Card.objects.bulk_create([new])
        Effect.objects.bulk_create(effects)
    assert last_change() == {"old": (1, 2), "new": (None, 1)}


def test_an_upsert_by_id_is_an_edit():
    add_cards(card("a"))
    with store.change():
        upsert = {"update_conflicts": True, "unique_fields": ["game_id"], "update_fields": ["cost"]}
        Card.objects.bulk_create([row("a", cost=3)], **upsert)
    assert costs() == [(None, 1), (1, 3)]


def save(moved, to):
    moved.card = to
    moved.save()


def bulk_update(moved, to):
    moved.card = to
    Effect.objects.bulk_update([moved], ["card"])


def upsert(moved, to):
    moved.card = to
    Effect.objects.bulk_create([moved], update_conflicts=True, unique_fields=["id"], update_fields=["card"])


@pytest.mark.parametrize(
    "move",
    [
        save,
        bulk_update,
        upsert,
        lambda moved, to: Effect.objects.filter(pk=moved.pk).update(card=to),
        lambda moved, to: Effect.objects.filter(pk=moved.pk).update(card_id=to.pk),
        lambda moved, to: to.effects.add(moved),
    ],
)
def test_moving_an_effect_changes_both_cards(move):
    a, b = add_cards(card("a", effects=[effect(), effect(value=2)]), card("b"))
    with store.change():
        move(a.effects.last(), b)
    assert last_change() == {"a": (2, 1), "b": (1, 2)}


def test_nested_blocks_tell_each_edit_once():
    add_cards(card())
    with store.change():
        with store.change():
            Card.objects.update(cost=2)
        Card.objects.update(cost=3)
        with store.change():
            Card.objects.update(cost=4)
    assert costs() == [(None, 1), (1, 2), (2, 4)]


def set_cost_by_plan(writer, cost):
    [old] = Card.objects.stored()
    writer.apply(store.Plan("battle", [Edit(old, replace(old, card=replace(old.card, cost=cost)))]))


def test_a_plan_between_orm_writes_keeps_history_in_order():
    add_cards(card())
    with store.change() as writer:
        Card.objects.update(cost=2)
        set_cost_by_plan(writer, 3)
        Card.objects.update(cost=4)
    assert costs() == [(None, 1), (1, 3), (3, 4)]


def test_an_inner_block_that_fails_leaves_the_outer_ones_edit_in_history():
    add_cards(card())
    with store.change():
        Card.objects.update(cost=2)
        with pytest.raises(ZeroDivisionError), store.change() as inner:
            set_cost_by_plan(inner, 3)
            raise ZeroDivisionError
    assert costs() == [(None, 1), (1, 2)]

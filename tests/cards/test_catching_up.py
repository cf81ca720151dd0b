"""A process that keeps the cards and their warnings follows every kind of write."""

from dataclasses import replace
from random import Random

import pytest
from django.db import connection, transaction
from django.db.models import F

from cards import store
from cards.models import Card, Edit, Effect, Library, writes
from cards.store import reading
from cards.store.warnings import Reviewed, open_warnings
from tests.processes import Site
from tests.samples import add_cards, card, edit, effect, many_cards, set_format

pytestmark = pytest.mark.django_db


def assert_caught_up():
    cards = Card.objects.stored()
    assert [(s, s.pk, s.position) for s in store.all_cards("battle")] == [(s, s.pk, s.position) for s in cards]
    assert open_warnings("battle") == Reviewed("battle", Library.current().card_format).updated(cards).problems


def new_row(name):
    return Card(
        game_id=name,
        name="New",
        cost=0,
        type="ATTACK",
        rarity="COMMON",
        target="SINGLE_ENEMY",
        position=3,
        texture_path="a.png",
    )


def write_at_random(random, name):
    row, other = random.sample(list(Card.objects.all()), 2)
    match random.randrange(15):
        case 0:
            Card.objects.filter(pk=row.pk).update(name=other.name, draft=not row.draft)
        case 1:
            row.cost, row.position = random.randrange(3), random.randrange(20)
            row.save()
        case 2:
            row.delete()
        case 3:
            new_row(name).save()
        case 4:
            Card.objects.bulk_create([new_row(name)], ignore_conflicts=True)
        case 5:
            row.effects.update(value=F("value") + 1)
        case 6:
            row.effects.update(card=other)
        case 7:
            for moved in row.effects.all()[:1]:
                moved.card = other
                moved.save()
        case 8:
            Effect.objects.bulk_create([Effect(card=row, type="DAMAGE", value=9, position=7)])
        case 9:
            row.effects.all().delete()
        case 10:
            with connection.cursor() as cursor:
                cursor.execute("UPDATE cards_card SET cost = cost + 1 WHERE id = %s", [row.pk])
            Library.renew_token()
        case 11:
            with transaction.atomic():
                Card.objects.filter(pk=row.pk).update(name="Never kept")
                assert_caught_up()
                transaction.set_rollback(True)
        case 12:
            Card.objects.filter(pk=row.pk).update(lore="Only the extended format has lore.")
            set_format(random.choice(["base", "extended"]))
        case 13:
            add_cards(card(name, cost=0, effects=[effect(value=random.randint(1, 30))]))
        case 14:
            Card.objects.bulk_update([row], ["cost"])


@pytest.mark.parametrize("seed", range(3))
def test_after_any_writes_the_kept_cards_and_warnings_are_the_librarys(seed, monkeypatch):
    monkeypatch.setattr(writes, "_KEPT", 10)
    random = Random(seed)
    add_cards(*many_cards(25))
    for step in range(50):
        for count in range(random.choice([1, 1, 1, 8])):
            write_at_random(random, f"new_{step}_{count}")
        assert_caught_up()
    assert writes.Write.logged.count() <= 20


def test_a_plan_that_edits_removes_and_moves_is_followed_without_reading_the_rest():
    add_cards(*many_cards(6))
    first, second, third, fourth, *_ = store.all_cards("battle")
    plan = store.Plan("battle", [Edit(first, replace(first, draft=True)), Edit(second, None)])
    plan.moves = [(third.pk, third.position, 99)]
    with store.change() as change:
        change.apply(plan)
    assert_caught_up()
    assert store.all_cards("battle")[1] is fourth


def test_a_write_that_lands_during_the_reading_is_seen_whole(monkeypatch):
    add_cards(card("a"), card("b"))
    store.all_cards("battle")
    edit("a", cost=2)
    read_again = reading._read_again

    def hand_over_the_id_first(*args):
        monkeypatch.undo()
        edit("b", game_id="c")
        edit("a", game_id="b")
        return read_again(*args)

    monkeypatch.setattr(reading, "_read_again", hand_over_the_id_first)
    assert [stored.card.id for stored in store.all_cards("battle")] == ["b", "c"]


FOLLOWER = """
import subprocess, sys
from cards.store.warnings import open_warnings

def elsewhere(*arguments):
    subprocess.run([sys.executable, sys.argv[0], *arguments], check=True, capture_output=True)
    print("warned:", len(open_warnings("battle")))

elsewhere("backup", "before.zip")
elsewhere("shell", "-c", "from cards.models import Card; Card.objects.filter(game_id='flick').update(name='Strike')")
elsewhere("restore", "before.zip", "--no-input")
"""


def test_another_processs_write_and_a_restore_are_followed(tmp_path):
    with Site(tmp_path, CARDSITE_HOME=str(tmp_path / "home"), DATABASE_URL="") as site:
        site.run("setup")

        printed = site.run("shell", "-c", FOLLOWER)
    assert [line for line in printed.stdout.splitlines() if "warned:" in line] == [
        "warned: 0",
        "warned: 2",
        "warned: 0",
    ]

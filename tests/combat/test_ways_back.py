"""What a restore brings back."""

import lxml.html
import pytest

from cards import store
from cards.models import Snapshot
from cards.store.history import plan_restore
from combat import sessions
from combat.models import CombatSession, Encounter, Enemy
from combat.starter import load_starter_content
from tests.forms import Form


@pytest.fixture(autouse=True)
def content(starter_cards):
    load_starter_content("battle")


def ways_to_before(client, enemy):
    page = lxml.html.fromstring(client.get(f"/admin/combat/enemy/{enemy.pk}/history/").text)
    return page.xpath("//a[text()='Go back to before it…']/@href")


def set_health(enemy, health):
    with store.change():
        Enemy.objects.filter(pk=enemy.pk).update(health=health)


def test_the_version_from_before_an_item_had_a_history_can_be_restored(admin_client):
    Snapshot.objects.filter(kind="enemy").delete()
    enemy = Enemy.objects.first()
    set_health(enemy, 1)
    set_health(enemy, 2)
    [link] = ways_to_before(admin_client, enemy)
    assert Form(admin_client, link).confirm().status_code == 302
    assert Enemy.objects.first().health == enemy.health


def test_only_a_version_that_history_lacks_has_such_a_link(admin_client):
    enemy = Enemy.objects.first()
    set_health(enemy, 1)
    assert not ways_to_before(admin_client, enemy)
    Enemy.objects.filter(pk=enemy.pk).update(health=2)
    set_health(enemy, 3)
    assert len(ways_to_before(admin_client, enemy)) == 1


def test_a_fight_finds_its_encounter_again_when_that_is_restored(admin_user):
    fight = sessions.start(admin_user, encounter="ditch")
    with store.change():
        Encounter.objects.filter(key="ditch").delete()
    assert CombatSession.objects.get().encounter is None
    with store.change() as writer:
        writer.apply(plan_restore(Snapshot.objects.first()))
    set_health(Enemy.objects.get(key="ditch_lurker"), 7)
    fight = CombatSession.objects.get()
    sessions.restart(fight, fight.version)
    assert sessions.sit(fight).setup.enemies[0].health == 7

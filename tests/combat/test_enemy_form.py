"""The forms for an enemy's moves and for starting statuses."""

import pytest
from django.contrib.auth.models import Permission

from combat.models import Encounter, Enemy
from tests.combat.scripted_content import NEST, QUEEN, stock
from tests.forms import Form, text_of


@pytest.fixture
def form(db, admin_client):
    stock()
    return lambda key, model=Enemy: Form(admin_client, address(key, model))


def address(key, model=Enemy, view="change"):
    return f"/admin/combat/{model._meta.model_name}/{model.objects.get(key=key).pk}/{view}/"


def saved(key, model=Enemy):
    return model.objects.get(key=key).to_json()


def test_a_save_without_edits_keeps_every_part(form):
    form("queen").save()
    form("queen").set(key="twin").save(_saveasnew="1")
    form("nest", Encounter).save()
    assert (saved("queen"), saved("twin")) == (QUEEN, QUEEN | {"id": "twin"})
    assert saved("nest", Encounter)["statuses"] == NEST["statuses"]


def test_a_move_reads_only_the_inputs_of_its_kind(form):
    edits = {"moves-2-kind": "script", "moves-2-name": "Rest", "moves-2-script": "heal(me, 2)", "moves-2-value": "x"}
    form("queen").set(**edits, **{"moves-2-weight": ""}).save()
    assert saved("queen")["moves"][2] == {"name": "Rest", "script": "heal(me, 2)"}


def test_the_players_statuses_are_edited(form):
    row = {"statuses-1-type": "POISON", "statuses-1-value": 1, "statuses-1-duration": 3}
    form("nest", Encounter).set(**row, **{"statuses-TOTAL_FORMS": 2, "statuses-0-type": ""}).save()
    assert saved("nest", Encounter)["statuses"] == [{"type": "POISON", "value": 1, "duration": 3}]


@pytest.mark.parametrize(
    ("name", "typed", "error"),
    [
        ("moves-0-script", "pass\r\nattak(player, 1)", "Line 2, column 1"),
        ("moves-0-script", "summon('wasp')", 'no enemy with the id "wasp"'),
        ("moves-0-name", "", "Name: Is required"),
        ("moves-1-when", "last ==", "Line 1"),
        ("moves-1-effects-1-param-card-token", "", "required"),
        ("moves-1-effects-0-type", "GONE", "GONE"),
        ("moves-2-weight", "0", "Must be 1 or more"),
        ("statuses-0-duration", "-1", "Turns: Must be 0 or more"),
        ("most_health", "3", "Must be from its health"),
    ],
)
def test_a_fault_is_shown_and_what_was_typed_stays(form, name, typed, error):
    back = form("queen").set(**{name: typed}).refused()
    assert error in text_of(back.response, "//*[contains(@class, 'errorlist')]")
    assert back.values.get(name, [""]) == [typed]
    assert (back["moves-1-effects-0-value"], saved("queen")) == ("3", QUEEN)


def test_a_condition_that_names_a_renamed_move_is_pointed_out(form):
    assert "has no move of that name" not in form("queen").text
    form("queen").set(**{"moves-1-name": "Jab"}).save()
    assert "The move “Jab” names “Sting”, and this enemy has no move" in form("queen").text


def test_a_stale_save_names_the_effect_that_changed(form):
    first, second = form("queen"), form("queen")
    first.set(**{"moves-1-effects-0-value": 9}).save()
    back = second.set(**{"statuses-0-value": 7}).refused()
    assert ("Sting: DAMAGE 9" in back.text, back["statuses-0-value"]) == (True, "7")


def test_a_summoned_enemy_keeps_its_id_and_is_not_deleted(form, admin_client):
    assert "summoned by the move “Lay”" in form("grub").set(key="larva").refused().text
    assert "Grub is summoned by" in admin_client.post(address("grub", view="delete"), {"post": "yes"}).text
    assert saved("grub")


def test_a_viewer_reads_the_moves_and_the_statuses(form, client, colleague):
    colleague.user_permissions.add(Permission.objects.get(codename="view_enemy"))
    client.force_login(colleague)
    text = text_of(client.get(address("queen")))
    assert all(words in text for words in ("SPIKES 3", "Call: summon('drone')", "when last != 'Sting'"))

"""Fights, decks and reports with the cards of another game's file."""

import json

import pytest

from cards import store
from cards.models import Card
from combat import sessions
from combat.balance.worth import forms_of
from combat.models import Deck
from combat.starter import load_starter_content
from tests.forms import card_form, text_of

CARDS = [
    {"id": "poke", "name": "Poke", "cost": 1, "damage": 6, "upgrade": {"damage": 9}},
    {"id": "poke_2", "name": "Poke+", "cost": 1, "damage": 9},
    {"id": "twice", "name": "Twice", "cost": 1, "damage": 4, "hits": 2},
    {"id": "spin", "name": "Spin", "cost": -1, "damage": 5},
    {"id": "ache", "name": "Ache", "cost": -2},
]


@pytest.fixture(autouse=True)
def _game(run, db, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(CARDS))
    assert run("cards", "import", "game.json", "--learn").code == 0
    load_starter_content("battle")


def enemy_health(session):
    return sum(enemy["health"] for enemy in sessions.sit(session).fight.game.table(0)["enemies"])


@pytest.mark.parametrize(("card_id", "damage"), [("poke", 6), ("twice", 8), ("spin", 15)])
def test_damage_is_dealt_for_each_hit_and_for_each_energy_of_x(card_id, damage, admin_user):
    session = sessions.start(admin_user, card=card_id, seed=1)
    before = enemy_health(session)
    sessions.act(session, 0, ["play", card_id, 0])
    assert before - enemy_health(session) == damage


def test_an_x_card_shows_x_and_no_usual_cost(admin_client, admin_user):
    page = admin_client.get(sessions.start(admin_user, card="spin", seed=1).get_absolute_url())
    assert "Cost X Spin" in text_of(page, "//div[@class='hand']")
    assert "Usual cost" not in page.text


def test_the_cost_curve_calls_its_first_bar_x_when_only_x_is_below_zero(admin_client):
    assert "&lt;0" in admin_client.get("/admin/").text
    with store.change():
        Card.objects.filter(game_id="ache").delete()
    assert "&lt;0" not in admin_client.get("/admin/").text


def test_a_card_that_costs_minus_two_cannot_be_played(admin_user):
    hand = sessions.sit(sessions.start(admin_user, card="ache", seed=1)).fight.game.table(0)["forecast"]["hand"]
    assert {option["id"] for option in hand if not option["plays"]} == {"ache"}


def test_the_starter_deck_has_no_card_that_is_an_upgrade():
    assert set(Deck.objects.get().entries.values_list("card__game_id", flat=True)) == {"poke", "twice"}


def test_an_upgrade_without_a_name_can_be_playtested_put_in_a_deck_and_told_apart(admin_client):
    poke, deck = Card.objects.get(game_id="poke"), Deck.objects.get()
    assert "Playtest upgrade" in card_form(admin_client, poke).text
    line = deck.entries.get(card=poke)
    line.upgraded = True
    line.full_clean()
    with store.change():
        line.save()
    assert deck.lacking_upgrades() == ""
    assert [form.card.name for form in forms_of(poke.definition, store.DatabaseCards())] == ["Poke", "Poke+"]

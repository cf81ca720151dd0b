"""A card's set and notes are the team's: they have a history, and never reach the game."""

import json

import pytest

from cards import store
from cards.library.problems import CardLoadError
from cards.models import Card, GwentCard, Release, Snapshot
from cards.store.history import plan_restore
from combat.reports.sets import cards_in_set
from tests.forms import admin_url, card_form, text_of
from tests.samples import add_cards, card, edit, gwent_card

pytestmark = pytest.mark.django_db


def kept(card_id="jab"):
    return Card.objects.values_list("card_set", "notes").get(game_id=card_id)


@pytest.fixture
def jab():
    [row] = add_cards(card())
    edit("jab", card_set="Venom", notes="Secret plan")
    return row


def test_the_form_saves_them_and_history_can_take_them_back(admin_client):
    [row] = add_cards(card())
    card_form(admin_client, row).set(card_set=" Venom ", notes="<b>One</b>\r\nTwo").save()
    assert kept() == ("Venom", "<b>One</b>\nTwo")
    latest, first = Snapshot.objects.all()
    assert [found.field for found in latest.edit.differences] == ["card set", "team notes"]
    with store.change() as change:
        change.apply(plan_restore(first))
    assert kept() == ("", "")


def test_a_stale_form_does_not_overwrite_a_colleagues_notes(admin_client, jab):
    form = card_form(admin_client, jab)
    edit("jab", notes="Newer")
    assert "team notes Secret plan → Newer" in form.set(cost=2).refused().text
    assert kept() == ("Venom", "Newer")


@pytest.mark.parametrize("values", [{"card_set": "a\nb"}, {"card_set": " a"}, {"notes": "x" * 10_001}])
def test_the_store_refuses_what_a_spreadsheet_could_not_bring_back(jab, values):
    with pytest.raises(CardLoadError):
        edit("jab", **values)


@pytest.mark.parametrize("options", [[], ["--merge"]])
def test_the_games_file_neither_gets_them_nor_takes_them_away(run, write, jab, tmp_path, options):
    run("cards", "export", "cards.json")
    assert json.loads((tmp_path / "cards.json").read_bytes()) == {"cards": [card()]}
    assert run("cards", "import", write(card(cost=3)), *options).code == 0
    assert (Card.objects.get().cost, *kept()) == (3, "Venom", "Secret plan")


def test_releases_and_the_api_lack_them_and_a_rollback_keeps_them(run, client, jab):
    run("cards", "release", "1")
    edit("jab", cost=3, card_set="Frost", notes="Secret two")
    run("cards", "release", "2")
    served = [client.get(f"/api/v1/{path}") for path in ("cards/", "cards/jab/", "cards.json")]
    assert all("jab" in response.text for response in served)
    for text in (*(response.text for response in served), Release.objects.first().notes):
        assert "Secret" not in text and "Frost" not in text
    run("cards", "import", "--release", "1")
    assert (Card.objects.get().cost, *kept()) == (1, "Frost", "Secret two")


@pytest.mark.parametrize(("name", "found"), [("Venom", ["pike"]), (" none", ["bow"]), ("Gone", [])])
def test_the_list_shows_one_set(admin_client, name, found):
    add_cards(gwent_card("pike"), gwent_card("bow"), ruleset="gwent")
    GwentCard.objects.filter(game_id="pike").update(card_set="Venom")
    response = admin_client.get(admin_url("changelist", model="gwentcard"), {"set": name, "view": "gallery"})
    assert [row.game_id for row in response.context["cl"].result_list] == found
    assert "Venom" in text_of(response)


def test_a_set_is_one_set_in_any_letter_case(admin_client, jab):
    add_cards(card("cut"), card("axe"))
    edit("cut", card_set="venom")
    shown = admin_client.get(admin_url("changelist"), {"set": "Venom"}).context["cl"].result_list
    assert Card.objects.set_names() == ["Venom"]
    assert [row.game_id for row in shown] == cards_in_set("battle", "VENOM") == ["jab", "cut"]

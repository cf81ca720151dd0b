"""The forms that the admin serves for enemies, decks and encounters."""

import lxml.html
import pytest

from cards.models import Card
from combat.models import Deck, Encounter, Enemy
from tests.samples import add_cards, gwent_card


@pytest.fixture
def form(content, admin_client):
    """Opens a form, and returns a function that submits it with some values changed."""

    def form(path):
        url = f"/admin/combat/{path}"
        page = lxml.html.fromstring(admin_client.get(url).text)
        values = dict(page.get_element_by_id(f"{path.split('/')[0]}_form").form_values())
        return lambda changes: admin_client.post(url, values | changes)

    return form


def errors(response):
    return [
        item.text_content()
        for item in lxml.html.fromstring(response.text).xpath("//*[contains(@class,'errorlist')]/li")
    ]


def change(model):
    return f"{model._meta.model_name}/{model.objects.first().pk}/change/"


@pytest.mark.parametrize("model", [Enemy, Deck, Encounter])
def test_a_save_without_edits_changes_nothing(form, admin_client, model):
    before = model.objects.first().to_json()
    assert form(change(model))({}).status_code == 302
    assert model.objects.first().to_json() == before
    assert before["name"] in admin_client.get(f"/admin/combat/{model._meta.model_name}/?q={before['id']}").text


@pytest.mark.parametrize(
    ("model", "changes", "error"),
    [
        (Enemy, {"health": 0}, "Must be 1 or more, got 0."),
        (Enemy, {"armour": 2**40}, "2"),
        (Enemy, {"name": "a\0"}, "Null characters"),
        (Enemy, {"key": "fen_witch"}, "already exists"),
        (Enemy, {"moves-0-type": "POISON"}, "POISON needs a duration"),
        (Enemy, {"moves-0-value": ""}, "required"),
        (Deck, {f"entries-{n}-DELETE": "on" for n in range(6)}, "A deck needs 1 to 1,000 cards"),
        (Deck, {"entries-0-upgraded": "on"}, "Strike has no upgrade."),
        (Deck, {"entries-0-card": ""}, "required"),
        (Deck, {"entries-0-count": 0}, "Must be 1 or more"),
        (Deck, {"ruleset": "duel"}, "Select a valid choice"),
        (Encounter, {"lineup-0-DELETE": "on"}, "A battle needs 1 to 5 enemies"),
        (Encounter, {"deck": ""}, "required"),
        (Encounter, {"hand_size": 21}, "Must be at most 20"),
    ],
)
def test_bad_input_gets_one_error_and_is_not_saved(form, model, changes, error):
    before = model.objects.first().to_json()
    [shown] = errors(form(change(model))(changes))
    assert error in shown
    assert model.objects.first().to_json() == before


def test_a_second_editor_is_told_before_overwriting_the_first(form):
    first, second = form(change(Enemy)), form(change(Enemy))
    first({"moves-0-value": 50})
    refused = second({"health": 7})
    assert "Someone else saved" in errors(refused)[0]
    assert Enemy.objects.first().moves.first().value == 50
    [token] = lxml.html.fromstring(refused.text).xpath("//input[@name='opened_as']/@value")
    assert second({"health": 7, "opened_as": token}).status_code == 302


@pytest.mark.parametrize("model", [Enemy, Deck, Encounter])
def test_save_as_new_copies_the_rows(form, model):
    original = model.objects.first().to_json()
    form(change(model))({"key": "copy", "_saveasnew": "1"})
    assert model.objects.get(key="copy").to_json() == original | {"id": "copy"}


def test_a_deck_and_an_encounter_of_another_ruleset(form):
    [pike] = add_cards(gwent_card(), ruleset="gwent")
    form("deck/add/?ruleset=gwent")({"name": "P", "key": "p", "entries-0-gwent_card": pike.pk, "entries-0-count": 25})
    deck, add = Deck.objects.get(key="p"), form("encounter/add/?ruleset=gwent")
    values = {"name": "Mirror", "key": "mirror", "deck": deck.pk}
    assert len(deck.cards()) == 25
    assert len(errors(add(values | {"opponent_deck": Deck.objects.first().pk}))) == 1
    add(values | {"opponent_deck": deck.pk})
    assert Encounter.find("gwent").decks == [deck, deck]


def test_what_is_in_use_cannot_be_deleted(content, admin_client):
    page = admin_client.post(f"/admin/combat/enemy/{Enemy.objects.first().pk}/delete/", {"post": "yes"})
    assert "in the encounter “The Ditch”" in page.text
    assert str(Card.objects.get(game_id="strike").deck_entries.get()) == "4 × Strike in the deck “Starter deck”"

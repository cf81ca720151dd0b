"""What a newcomer finds on the home page: the ways to start, and the menu."""

import json

import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cards.models import Card
from tests.forms import Form, card_form
from tests.samples import card

pytestmark = pytest.mark.django_db
OWN_FILE, NEW_GAME = "Bring your game's file", "Start a new deck-builder"


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path


def page(client, url="/admin/"):
    return lxml.html.fromstring(client.get(url).text)


def ways(client):
    return page(client).xpath("//*[@aria-label='Ways to start']//h2/text()")


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ([], "Try the example cards"),
        (["--format", "deckbuilder"], "Try the example cards"),
        (["--empty"], "Start from nothing"),
    ],
)
def test_a_new_site_shows_three_ways_until_it_has_a_card_of_its_own(run, write, admin_client, options, first):
    run("setup", *options)
    assert ways(admin_client) == [first, OWN_FILE, NEW_GAME]
    assert run("cards", "import", write(card("ours"))).code == 0
    assert ways(admin_client) == []


def test_the_way_for_a_games_own_file_has_learning_ticked(admin_client):
    [url] = page(admin_client).xpath("//a[.='Open your file']/@href")
    assert page(admin_client, url).xpath("//input[@name='learn']/@checked")
    assert not page(admin_client, url.partition("?")[0]).xpath("//input[@name='learn']/@checked")


def test_an_example_that_was_tried_does_not_bar_the_way_to_a_games_own_file(run, admin_client):
    run("setup")
    card_form(admin_client, Card.objects.get(game_id="strike")).set(cost=2).save()
    cards = [{"id": name.lower(), "name": name, "cost": 1, "damage": 6} for name in ("Poke", "Prod")]
    form = Form(admin_client, "/admin/cards/card/import/?learn=on")
    refused = form.refused(file=SimpleUploadedFile("game.json", json.dumps(cards).encode()))
    assert "Preview with only the file's cards" in refused.text
    refused.preview(prune="on").confirm()
    assert set(Card.objects.values_list("game_id", flat=True)) == {"poke", "prod"}


@pytest.mark.parametrize(("url", "menu"), [("/admin/", "Everything"), ("/admin/combat/deck/", "Sidebar")])
def test_the_menu_is_grouped_by_task(admin_client, url, menu):
    tables = page(admin_client, url).xpath(f"//nav[@aria-label='{menu}']//table")
    assert {table.findtext("caption/a"): table.xpath(".//th/a/text()") for table in tables} == {
        "Cards": ["Battle cards", "Rulebook"],
        "Fights": ["Decks", "Enemies", "Encounters", "Campaigns", "Balance reports"],
        "Teamwork": ["Proposals", "History entries", "Releases"],
        "Settings": ["Library settings", "API keys", "Users", "Groups"],
    }

"""What a newcomer finds on the home page: the ways to start, and the menu."""

import json

import lxml.html
import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from cards.models import Card
from tests.forms import Form, card_form, text_of
from tests.samples import card

pytestmark = pytest.mark.django_db
OWN_FILE, NEW_GAME = "Bring your game's file", "Start a new deck-builder"
IMPORT = "/admin/cards/card/import/"
GAME = [{"id": name.lower(), "name": name, "cost": 1, "damage": 6} for name in ("Poke", "Prod")]


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path


def page(client, url="/admin/"):
    return lxml.html.fromstring(client.get(url).text)


@pytest.fixture
def opened_game(run, tmp_path):
    """Starts the site from another game's file, and gives the command's outcome."""
    path = tmp_path / "game.json"
    path.write_text(json.dumps(GAME))
    return run("setup", "--cards", path, "--learn")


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


def test_the_way_for_a_games_own_file_asks_only_for_the_file(admin_client):
    def shown(url):
        return page(admin_client, url).xpath("//*[@class='sheet']//label[not(ancestor::details[not(@open)])]/text()")

    assert shown(f"{IMPORT}?learn=on") == ["File"]
    assert "Merge against" in shown(IMPORT)


def test_importing_right_after_correcting_a_guess_says_why_there_is_another_preview(admin_client):
    form = Form(admin_client, f"{IMPORT}?learn=on").preview(
        file=SimpleUploadedFile("game.json", json.dumps(GAME).encode())
    )
    [guess] = form.page.xpath("//select[@aria-label='What damage is']/@name")
    assert "If you have just corrected a guess" in form.set(**{guess: "field"}).confirm().text
    assert not Card.objects.exists()


def test_an_example_that_was_tried_does_not_bar_the_way_to_a_games_own_file(run, admin_client):
    run("setup")
    card_form(admin_client, Card.objects.get(game_id="strike")).set(cost=2).save()
    form = Form(admin_client, f"{IMPORT}?learn=on")
    refused = form.refused(file=SimpleUploadedFile("game.json", json.dumps(GAME).encode()))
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


def test_the_rulebook_links_to_each_of_its_sections_and_shows_sentences_as_they_read(opened_game, admin_client):
    rulebook = page(admin_client, "/admin/cards/libraryrulebook/")
    sections = [f"#{section.get('id')}" for section in rulebook.find_class("declared")]
    assert rulebook.xpath("//nav[@aria-label='On this page']/a/@href") == sections
    assert rulebook.xpath("//*[@id='effects']//*[@class='about']/text()") == ["Deal N damage."]


def test_the_home_page_says_what_a_guess_is_beside_the_button_that_confirms_it(opened_game, admin_client):
    assert page(admin_client).xpath("//*[@id='unsettled']//q/text()") == ["Deal N damage."]


def test_the_password_is_still_on_the_screen_after_all_that_was_learnt(opened_game):
    password = opened_game.out.splitlines()[-1].split()[-1]
    assert User.objects.get(username="admin").check_password(password)


def test_the_export_page_says_what_to_do_with_a_games_own_file_and_how_it_differs(opened_game, admin_client):
    text = text_of(admin_client.get("/admin/cards/card/export/"))
    assert "put it in place of the game's card file, under that file's name" in text
    assert "written afresh" in text

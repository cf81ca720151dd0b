"""Remove the examples."""

import json

import lxml.html
import pytest

from cards import store
from cards.models import MODELS, Card, Change, Release, Snapshot
from combat.content import export_content, import_content
from combat.models import Deck, DeckEntry, Encounter, Enemy
from tests.forms import Form
from tests.samples import add_cards, card, edit, gwent_card, ids, library

pytestmark = pytest.mark.django_db
URL = "/admin/combat/encounter/examples/delete/"


def offer(client):
    """The value of the home page's button, if it has one."""
    return lxml.html.fromstring(client.get("/admin/").text).xpath("//button[.='Remove the examples']/@value")


def remove(client):
    [fingerprint] = offer(client)
    assert client.post(URL, {"confirm": fingerprint}).url == "/admin/"


def keys(model):
    return list(model.objects.values_list("key", flat=True))


def everything():
    return export_content(), [library(ruleset) for ruleset in MODELS]


def forget_content_history():
    """As on a site from before enemies, decks and encounters had any."""
    Change.objects.filter(ruleset="").delete()


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    """`setup --cards` remembers the file there."""
    settings.CARDSITE_HOME = tmp_path


@pytest.fixture
def team(run, admin_client):
    run("setup")
    add_cards(card("ours"))


def test_it_is_offered_only_to_an_editor_and_once_the_team_has_cards(run, admin_client, role_client):
    run("setup")
    assert not offer(admin_client)
    assert "no cards but the examples" in admin_client.get(URL).text
    add_cards(card("ours"))
    assert offer(role_client("Designer"))
    assert not offer(role_client("Viewer"))
    remove(admin_client)
    assert not offer(admin_client)


@pytest.mark.parametrize("old_site", [False, True])
def test_one_click_leaves_only_the_teams_game_and_one_undo_brings_all_back(team, admin_client, run, old_site):
    if old_site:
        forget_content_history()
    before = everything()
    remove(admin_client)
    run("setup")
    assert [ids(ruleset) for ruleset in MODELS] == [["ours"], [], []]
    assert keys(Enemy) == keys(Deck) == keys(Encounter) == []
    run("cards", "undo")
    assert everything() == before
    assert offer(admin_client)


def test_menus_the_lobby_and_releases_then_show_no_other_game(team, admin_client, run):
    remove(admin_client)
    run("cards", "release", "1.0")
    assert [file.ruleset for file in Release.objects.get().files.all()] == ["battle"]
    lists = ("", "cards/card/", "combat/deck/", "combat/encounter/", "combat/balancereport/", "cards/change/?q=ours")
    for url in (*(f"/admin/{page}" for page in lists), "/play/new/"):
        page = lxml.html.fromstring(admin_client.get(url, follow=True).text)
        for feed in page.find_class("feed"):  # History still tells what happened.
            feed.drop_tree()
        text = page.body.text_content().lower()
        assert ("gwent" in text, "duel" in text, "cardsite" in text) == (False, False, True), url
    assert "Other kinds of card" in admin_client.get("/admin/").text
    assert "Gwent cards" in admin_client.get("/admin/cards/").text
    add_cards(gwent_card(), ruleset="gwent")
    assert "Gwent cards" in admin_client.get("/admin/").text


def test_the_home_page_names_a_ruleset_only_for_a_change_to_it_alone(team, admin_client):
    remove(admin_client)
    add_cards(gwent_card(), ruleset="gwent")
    added, removed = lxml.html.fromstring(admin_client.get("/admin/").text).find_class("feed")[-1][:2]
    assert [[badge.text for badge in entry.find_class("badge")] for entry in (added, removed)] == [["Gwent"], []]


def test_without_an_encounter_the_playtest_and_the_lab_say_what_to_do(team, admin_client, run):
    remove(admin_client)
    assert "Bots need an encounter" in admin_client.get(f"/admin/cards/card/{Card.objects.get().pk}/change/").text
    assert "Add an encounter" in admin_client.get("/admin/combat/balancereport/add/").text
    fight = admin_client.post("/play/new/", {"ruleset": "battle", "card": "ours"}, follow=True)
    assert "practice fight" in fight.text


@pytest.mark.parametrize("old_site", [False, True])
def test_what_was_edited_or_is_used_stays(team, admin_client, old_site):
    if old_site:
        forget_content_history()
    edit("hamstring", cost=3)
    Enemy.objects.filter(key="fen_witch").update(health=1)
    deck = {"id": "mine", "cards": [{"id": "strike"}, {"id": "ours"}]}
    fight = {"id": "fight", "deck": "mine", "enemies": ["grain_weevil"]}
    import_content(json.dumps({"decks": [deck], "encounters": [fight]}).encode())
    remove(admin_client)
    assert ids() == ["strike", "hamstring", "ours"]
    assert (keys(Enemy), keys(Deck), keys(Encounter)) == (["grain_weevil", "fen_witch"], ["mine"], ["fight"])


def test_an_edited_encounter_keeps_its_deck_its_enemies_and_their_cards(team, admin_client):
    encounter = Encounter.objects.first()
    with store.change():
        Encounter.objects.filter(pk=encounter.pk).update(health=5)
    cards = encounter.deck.cards()
    remove(admin_client)
    assert (Encounter.objects.get().deck.cards(), keys(Enemy)) == (cards, ["ditch_lurker"])


def test_an_example_that_the_teams_file_holds_stays(run, write, admin_client):
    run("setup")
    run("cards", "import", write(library()[0], card("ours")))
    remove(admin_client)
    assert ids() == ["strike", "ours"]


@pytest.mark.parametrize("edited", [False, True])
def test_an_old_starter_deck_made_of_the_teams_cards_goes_unless_it_was_edited(run, write, admin_client, edited):
    run("setup", "--cards", write(*(card(f"c{n}") for n in range(8))))
    forget_content_history()
    if edited:
        DeckEntry.objects.filter(card__game_id="c0").update(count=1)
    remove(admin_client)
    assert (keys(Deck), len(ids())) == (["starter"] if edited else [], 8)


def test_a_click_on_an_outdated_offer_removes_nothing(team, admin_client):
    [fingerprint], snapshots = offer(admin_client), Snapshot.objects.count()
    edit("hamstring", cost=3)
    assert Form(admin_client, URL, admin_client.post(URL, {"confirm": fingerprint})).can_confirm
    assert Snapshot.objects.count() == snapshots + 1


def test_a_team_without_fights_of_its_own_can_keep_ours_until_it_has_one(team, admin_client):
    home = lxml.html.fromstring(admin_client.get("/admin/").text)
    assert "your cards will get no verdict" in home.text_content()
    [button] = home.xpath("//button[.='Remove all but the fights']")
    battles = set(Encounter.objects.filter(ruleset="battle"))
    admin_client.post(button.get("formaction"), {"confirm": button.get("value")})
    assert (set(Encounter.objects.all()), ids("gwent"), ids("duel")) == (battles, [], [])
    assert ("strike" in ids(), "rockslide" in ids()) == (True, False)
    assert not offer(admin_client)
    fight = {"id": "fight", "deck": "starter", "enemies": ["grain_weevil"]}
    import_content(json.dumps({"encounters": [fight]}).encode())
    assert "all but the fights" not in admin_client.get("/admin/").text
    remove(admin_client)
    assert keys(Encounter) == ["fight"]

"""Getting the example game, from `setup` or the home page, and using the site with it."""

import json

import lxml.html
import pytest

from cards.library.rulebook import rulebook_for
from cards.models import MODELS, Card, Change, Library
from cards.store.warnings import open_warnings
from combat.content import export_content
from combat.models import Deck, Encounter, Enemy
from tests.conftest import ROOT
from tests.rulebooks import RULES, adopt
from tests.samples import add_cards, card, edit, effect, ids, library

pytestmark = pytest.mark.django_db
URL = "/admin/combat/encounter/examples/add/"
CARDS, CONTENT = (json.loads((ROOT / f"fixtures/deckbuilder/{name}.json").read_bytes()) for name in ("cards", "combat"))


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path


def offer(client, button="Load the example game"):
    return lxml.html.fromstring(client.get("/admin/").text).xpath(f"//button[.='{button}']/@value")


def everything():
    return export_content(), [library(ruleset) for ruleset in MODELS], Library.current().rulebook


def battle_content():
    exported = json.loads(export_content())
    return {
        key: by_id(e for e in entries if e.get("ruleset", "battle") == "battle") for key, entries in exported.items()
    }


def by_id(entries):
    return {entry["id"]: entry for entry in entries}


def test_setup_loads_the_game_as_shipped_and_without_a_warning(run, admin_client):
    assert run("setup", "--format", "deckbuilder").err == ""
    assert run("setup", "--format", "deckbuilder").err == ""
    assert Library.current().rulebook == rulebook_for("deckbuilder")
    assert library() == CARDS["cards"]
    assert battle_content() == {key: by_id(entries) for key, entries in CONTENT.items()}
    assert not open_warnings("battle")
    assert "Draw: Draw N cards." in admin_client.get("/admin/cards/card/add/").text
    assert not offer(admin_client)


def test_setup_with_the_games_own_file_takes_only_the_rulebook(run, write):
    path = write(card("study", target="SELF", effects=[effect("DRAW", 2)], exhaust=True))
    assert run("setup", "--format", "deckbuilder", "--cards", path).code == 0
    assert (ids(), Library.current().rulebook) == (["study"], rulebook_for("deckbuilder"))


def test_a_file_that_only_lies_at_the_usual_path_is_neither_read_nor_overwritten(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stray = tmp_path / "configs/cards.json"
    stray.parent.mkdir()
    stray.write_text(text := json.dumps({"cards": [card("stray")]}))
    assert "cards.json was not read" in run("setup", "--format", "deckbuilder").out
    assert library() == CARDS["cards"]
    assert (run("cards", "export").code, stray.read_text()) == (1, text)


def test_setup_leaves_a_site_with_another_format_alone(run):
    run("setup", "--empty")
    assert "keeps the base format" in run("setup", "--format", "deckbuilder").err
    assert ids() == []


def test_one_click_replaces_the_battle_examples_and_one_undo_brings_them_back(run, role_client):
    run("setup")
    lead, before, changes = role_client("Lead"), everything(), Change.objects.count()
    [fingerprint] = offer(lead)
    assert lead.post(URL, {"confirm": fingerprint}).url == "/admin/"
    assert "already has the example game" in lead.post(URL, {"confirm": fingerprint}).text
    assert Change.objects.count() == changes + 1
    assert library() == CARDS["cards"]
    assert battle_content() == {key: by_id(entries) for key, entries in CONTENT.items()}
    assert [library(ruleset) for ruleset in MODELS][1:] == before[1][1:]
    assert Encounter.objects.filter(ruleset="gwent").exists()
    assert not offer(lead)

    assert run("cards", "undo").code == 0
    assert everything() == before
    assert lead.post(URL, {"confirm": offer(lead)[0]}).url == "/admin/"
    assert library() == CARDS["cards"]


def test_only_a_lead_may_switch_the_format(run, role_client):
    run("setup")
    [fingerprint], designer, viewer = offer(role_client("Lead")), role_client("Designer"), role_client("Viewer")
    assert not offer(designer)
    assert not offer(viewer)
    assert "ask a lead" in designer.post(URL, {"confirm": fingerprint}).text
    assert viewer.post(URL, {"confirm": fingerprint}).status_code == 403
    assert "strike" in ids()


def test_an_example_that_was_edited_meanwhile_stays(run, admin_client, admin_user):
    run("setup")
    [fingerprint] = offer(admin_client)
    edit("strike", admin_user, cost=2)
    assert admin_client.post(URL, {"confirm": fingerprint}).status_code == 200
    admin_client.post(URL, {"confirm": offer(admin_client)[0]})
    assert ids() == ["strike", *by_id(CARDS["cards"])]


@pytest.mark.parametrize(
    ("work", "reason"), [(lambda: add_cards(card("ours")), "cards of your own"), (lambda: adopt(RULES), "own rulebook")]
)
def test_it_is_not_offered_over_the_teams_own_work(admin_client, work, reason):
    [fingerprint] = offer(admin_client)
    work()
    assert not offer(admin_client)
    assert reason in admin_client.post(URL, {"confirm": fingerprint}).text


def test_the_game_is_removed_like_any_examples_and_its_rulebook_stays(admin_client):
    admin_client.post(URL, {"confirm": offer(admin_client)[0]})
    add_cards(card("ours"))
    admin_client.post(URL.replace("add", "delete"), {"confirm": offer(admin_client, "Remove the examples")[0]})
    assert [model.objects.count() for model in (Card, Enemy, Deck, Encounter)] == [1, 0, 0, 0]
    assert Library.current().rulebook == rulebook_for("deckbuilder")


def test_the_game_goes_through_files_releases_and_the_api(run, client, tmp_path):
    run("setup", "--format", "deckbuilder")
    changes = Change.objects.count()
    for name in ("cards.json", "cards.csv", "cards.xlsx"):
        assert run("cards", "export", name).code == run("cards", "import", name).code == 0
    assert run("combat", "export", "combat.json").code == run("combat", "import", "combat.json").code == 0
    assert Change.objects.count() == changes
    assert (
        "60 valid cards in the deckbuilder format, 0 warnings"
        in run("cards", "check", "cards.json", "--format", "deckbuilder").out
    )
    run("cards", "rulebook", "export", "rulebook.json")
    assert "0 warnings" in run("cards", "check", "cards.json").out
    assert run("cards", "release", "1.0").code == 0
    assert client.get("/api/v1/cards.json").json() == client.get("/api/v1/releases/1.0/cards.json").json() == CARDS

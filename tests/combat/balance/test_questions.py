"""Combos and the grid of decks, as commands and as reports."""

import json
from unittest.mock import Mock

import pytest

from cards.models import Card
from combat.balance.crews import WorkerPool
from combat.models import BalanceReport, Deck, Encounter
from combat.reports.combos.study import ComboStudy
from combat.reports.grids.study import GridStudy
from tests.forms import text_of
from tests.samples import edit

REPORTS = "/admin/combat/balancereport/"
NAMED = ["change_tack", "beachcomber", "slippery_deck"]


@pytest.fixture(autouse=True)
def launched(monkeypatch):
    monkeypatch.setattr("combat.reports.running.subprocess.Popen", popen := Mock())
    popen.return_value.wait.return_value = 0
    return popen


@pytest.fixture
def example_game(db, run):
    assert run("setup", "--format", "deckbuilder").code == 0


def finish(study):
    """Fills the running report in, as its process would."""
    report = BalanceReport.objects.running().get()
    assert report.command == study.command
    BalanceReport.objects.end("done", result=study.weigh(WorkerPool(), lambda *progress: None))
    return f"{REPORTS}{report.pk}/"


def test_combos_are_asked_for_kept_and_watched(example_game, admin_client, run):
    admin_client.post(f"{REPORTS}combos/add/", {"cards": NAMED, "bot": "greedy", "games": 100, "seed": 0})
    address = finish(ComboStudy(NAMED, games=100))
    page = text_of(admin_client.get(f"{address}change/"))
    assert "Beachcomber + Change Tack" in page
    assert "2 × Slippery Deck" in page
    assert "edited since" not in page
    assert text_of(admin_client.get(f"{address}watch/loops/0/")).count("plays Slippery Deck") == 40
    assert "Beachcomber alone" in text_of(admin_client.get(f"{address}watch/pairs/0/"))
    for missing in ("loops/1", "names/0"):
        assert admin_client.get(f"{address}watch/{missing}/").status_code == 404

    printed = run("combat", "combos", *(f"--card={key}" for key in NAMED), "--games=100", "--workers=1", "--json")
    assert json.loads(printed.out) | {"seconds": 0} == BalanceReport.objects.get().result | {"seconds": 0}
    edit("slippery_deck", cost=1)
    assert "edited since" in text_of(admin_client.get(f"{address}watch/loops/0/"))
    assert admin_client.get("/admin/cards/card/?q=verdict:strong").status_code == 200


def test_a_cards_form_leads_to_a_search_for_its_partners(content, admin_client):
    address = f"{REPORTS}combos/add/?card=flick"
    assert address in admin_client.get(f"/admin/cards/card/{Card.objects.get(game_id='flick').pk}/change/").text
    assert admin_client.get(address).context["form"]["cards"].value() == ["flick"]


def test_a_running_search_says_what_it_is_doing(content, admin_client):
    admin_client.post(f"{REPORTS}combos/add/", {"bot": "greedy", "games": 100, "seed": 0})
    address = f"{REPORTS}{BalanceReport.objects.get().pk}/change/"
    BalanceReport.objects.update(stage="Scaling enemies", fights=1200, planned=0)
    assert "Scaling enemies: 1,200 fights so far." in text_of(admin_client.get(address))
    BalanceReport.objects.update(stage="Confirming", planned=2000)
    assert "Confirming on fresh seeds: 1,200 of 2,000 fights." in text_of(admin_client.get(address))


def test_a_named_encounter_is_played_as_it_is(content, run):
    options = ["--card=strike", "--card=defend", "--encounter=ditch", "--games=7", "--workers=1"]
    result = json.loads(run("combat", "combos", *options, "--json").out)
    assert (result["fights"], result["encounters"][0]["multiplier"], result["loops"]) == (4 * 7, 1, [])
    assert "No loop was found" in run("combat", "combos", *options).out


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["combos", "--card=strik"], 'no battle card with the id "strik"'),
        (["grid", "--deck=x"], 'deck with the id "x"'),
    ],
)
def test_an_unknown_id_is_refused(content, run, words, reason):
    outcome = run("combat", *words)
    assert outcome.code
    assert reason in outcome.err


def test_a_cell_of_an_encounters_own_deck_is_its_simulation(example_game, run):
    options = ["--encounter=sea_fret", "--games=30", "--workers=1", "--json"]
    cells = {cell["deck"]: cell for cell in json.loads(run("combat", "grid", *options).out)["cells"]}
    simulated = json.loads(run("combat", "simulate", *options).out)
    assert list(cells) == [deck.key for deck in Deck.objects.filter(ruleset="battle")]
    assert cells["seawall"]["health_lost"] == simulated["health_lost"] != cells["new_keeper"]["health_lost"]
    assert Encounter.find("battle", "sea_fret").deck.key == "seawall"
    assert run("combat", "grid", "--ruleset=duel", "--games=2", "--workers=1").out.startswith("Win rate")


def test_a_grid_is_asked_for_kept_and_watched(content, admin_client):
    deck = Encounter.find("battle", "ditch").deck
    assert f"{REPORTS}decks/add/?ruleset=battle" in admin_client.get(REPORTS).text
    data = {"decks": [deck.key], "encounters": ["ditch"], "bot": "greedy", "games": 5, "seed": 0}
    assert "Choose at least one" in text_of(admin_client.post(f"{REPORTS}decks/add/", data | {"decks": []}))
    admin_client.post(f"{REPORTS}decks/add/", data)
    address = finish(GridStudy("battle", [deck.key], ["ditch"], games=5))
    page = text_of(admin_client.get(f"{address}change/"))
    assert f"Loses {BalanceReport.objects.get().result['cells'][0]['health_lost']['mean']:.1f}" in page
    assert "Player plays" in text_of(admin_client.get(f"{address}watch/cells/0/"))
    Encounter.objects.filter(key="ditch").update(key="trench")
    assert "is gone" in text_of(admin_client.get(f"{address}change/"))
    assert "cannot be played" in text_of(admin_client.get(f"{address}watch/cells/0/"))

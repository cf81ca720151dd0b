"""Weighing one set."""

import json
from unittest.mock import Mock

import pytest

from combat.models import BalanceReport, Encounter
from tests.forms import text_of
from tests.samples import add_cards, card, edit


@pytest.fixture(autouse=True)
def venom(content):
    add_cards(card("fang"), card("idea", effects=[]), draft=True)
    for card_id in ("strike", "fang", "idea"):
        edit(card_id, card_set="Venom")


def test_the_page_weighs_a_sets_playable_cards_and_refuses_a_set_that_is_gone(admin_client, monkeypatch):
    monkeypatch.setattr("combat.reports.running.subprocess.Popen", popen := Mock())
    popen.return_value.wait.return_value = 0
    data = {"encounters": [Encounter.find("battle").pk], "bot": "greedy", "games": 2, "seed": 0}
    refused = admin_client.post("/admin/combat/balancereport/add/", data | {"card_set": "Frost"})
    assert "Frost is not one of the available choices" in text_of(refused)
    admin_client.post("/admin/combat/balancereport/add/", data | {"card_set": "Venom"})
    assert "--card=strike --card=fang --encounter" in BalanceReport.objects.get().command


def test_the_command_weighs_a_set_and_suggests_the_nearest_name(run):
    quick = ("--workers", 1, "--games", 2, "--encounter", "ditch", "--bot", "random", "--json")
    result = json.loads(run("combat", "balance", "--set", "Venom", *quick).out)
    assert {row["id"] for row in result["cards"]} == {"strike", "fang"}
    assert "Did you mean Venom?" in run("combat", "balance", "--set", "Venmo", *quick).err

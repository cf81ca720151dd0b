"""The comparison behind “What does this edit do?”."""

from dataclasses import replace

from django.urls import reverse

from cards.library.rulebook import Rulebook
from combat.balance import edits
from combat.balance.edits import Revision, compare_quickly
from combat.balance.worth import Entry
from combat.reports import edit_trials
from tests.combat.balance.arenas import BRAWL, DECK, card, lab

LUCKY_IF_RARE = "attack(target, 50 if random(1, 20) == 1 and card.rarity == 'RARE' else 6)"


def test_an_edit_that_only_scripts_see_counts_although_the_first_fights_went_alike(monkeypatch):
    monkeypatch.setattr(edits, "QUICK_DECISIONS", 20_000)
    monkeypatch.setattr(edits, "QUICK_SECONDS", 600)
    rules = Rulebook.from_json({"extends": "extended", "effects": [{"type": "GAMBLE", "script": LUCKY_IF_RARE}]})
    common = card("gamble", ("GAMBLE", 1))
    setup = replace(BRAWL, deck=(*DECK, common), rulebook=rules)
    change = Revision(common, Entry(replace(common, rarity="RARE"), common.id))

    (first_fights,) = lab(setup, games=2).compare("Step 0", [change.trial(lab().bench)])
    assert first_fights.alike
    assert compare_quickly(lab(setup), change).delta.low > 0


def test_a_new_cards_fight_is_shown_beside_the_reference_cards(content, admin_client, monkeypatch):
    monkeypatch.setattr(edits, "QUICK_DECISIONS", 2500)
    (answer,) = edit_trials.answers(None, card("boom", ("DAMAGE", 40)), "mill")
    assert "the reference card" in answer["sentence"]
    page = admin_client.get(reverse("admin:combat_edit_fight"), {"pair": answer["fight"]}).text
    assert "<h2>Reference card</h2>" in page
    assert "<h2>Edited: Boom</h2>" in page

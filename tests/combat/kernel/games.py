"""Setups for the kernel's tests."""

from combat.balance.worth import forms_of
from combat.engine import RULESETS
from combat.engine.records import load_setup
from combat.reports.studies import Study
from tests.samples import card, effect


def setup_with(script, *statuses):
    rulebook = {"extends": "extended", "effects": [{"type": "IT", "script": script}], "statuses": list(statuses)}
    start = {
        "deck": ["it"] * 3,
        "enemies": [{"health": 2 * 10**9, "moves": [{"name": "Bite", "script": "attack(player, 3)"}]}],
        "summons": [{"id": "pup", "health": [2, 5], "moves": [effect("DAMAGE", 1)], "statuses": [{"type": "FEEBLE"}]}],
    }
    cards = [card("it", effects=[effect("IT", 1)])]
    return load_setup(RULESETS["battle"], {"rulebook": rulebook, "cards": cards, "start": start})


def example_setups(run):
    """The example game's encounters, and its cards with their upgrades."""
    assert run("setup", "--format", "deckbuilder").code == 0
    study = Study("battle", 2)
    cards = [form.card for each in study.library.get_all_cards() for form in forms_of(each, study.library)]
    return [arena.setup for arena in study.arenas], cards

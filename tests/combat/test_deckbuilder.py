"""The built-in deckbuilder rulebook, and how its example game plays. Its scenarios are in `scenarios/`."""

import json
import random
import re

import pytest

from cards.library import CardLibrary, load_cards
from cards.library.definitions import EffectDefinition as Effect
from cards.library.face import shown_cost
from cards.library.rulebook import read_rulebook, rulebook_for
from cards.library.text import check_text
from cards.library.text.writing import rules_for
from combat.engine.controller import Fight
from combat.engine.reading import Source
from combat.engine.registry import RULESETS
from combat.engine.scenarios import read_scenarios
from tests.conftest import ROOT

RULEBOOK = rulebook_for("deckbuilder")
OWN = RULEBOOK.inherited
CARDS = load_cards(ROOT / "fixtures/deckbuilder/cards.json", rulebook=RULEBOOK)
LIBRARY = CardLibrary(CARDS, RULEBOOK)
CONTENT = json.loads((ROOT / "fixtures/deckbuilder/combat.json").read_bytes())


def test_every_effect_is_simulated_and_every_script_compiles():
    assert RULEBOOK.changed(effects=OWN.effects, statuses=OWN.statuses, keywords=OWN.keywords).problems() == []
    assert all(RULEBOOK.simulates(Effect(name, 1)) for name in RULEBOOK.effects)


def test_an_effect_is_not_simulated_once_a_status_that_it_leads_to_is_dropped():
    bloodless = RULEBOOK.changed(without=("BLEED",))
    assert not bloodless.simulates(Effect("DOUBLE_BLEED", 1))
    assert not bloodless.simulates(Effect("BLEED_ON_HIT", 1))
    assert bloodless.simulates(Effect("POISON_ON_HIT", 1))


def test_an_effect_with_only_a_trigger_is_simulated():
    rules = read_rulebook(
        {"extends": "extended", "effects": [{"type": "STING", "on": {"held": "hurt(me, value)"}}, {"type": "GOAT"}]}
    )
    assert [rules.simulates(Effect(name, 1)) for name in ("STING", "GOAT")] == [True, False]


def test_an_x_cost_shows_as_x():
    assert [shown_cost(LIBRARY.get_card(id), RULEBOOK) for id in ("focused_beam", "oilskin")] == ["X", 1]


def test_every_new_effect_is_in_a_scenario():
    file = json.loads((ROOT / "tests/combat/scenarios/battle-deckbuilder.json").read_bytes())
    scenarios = json.dumps(file["scenarios"])
    used = {effect["type"] for card in file["cards"] if f'"{card["id"]}"' in scenarios for effect in card["effects"]}
    assert RULEBOOK.effects.keys() - used <= rulebook_for("extended").effects.keys()


def test_the_manual_lists_every_effect_status_and_field():
    page = (ROOT / "docs/deckbuilder.md").read_text(encoding="utf-8")
    names = (*RULEBOOK.effects, *RULEBOOK.statuses, *(field.key for field in RULEBOOK.fields))
    assert set(re.findall(r"^\| `(\w+)` \|", page.partition("## Keywords")[2], re.MULTILINE)) == set(names)


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        ("Deal 8 damage. Apply 2 Weak.", (Effect("DAMAGE", 8), Effect("FEEBLE", 1, 2))),
        ("Deal 5 damage twice.", (Effect("MULTI_HIT", 5),)),
        ("Lose 3 HP. Draw a card.", (Effect("LOSE_HEALTH", 3), Effect("DRAW", 1))),
        ("Gain 2 Dexterity.", (Effect("POISE", 2),)),
        ("Apply 5 Poison. Exhaust.", (Effect("POISON", 5),)),
        ("Whenever you are attacked, deal 3 damage back.", (Effect("THORNS", 3),)),
        ("At the end of your turn, gain 3 Block.", (Effect("BLOCK_EACH_TURN", 3),)),
        ("Add 2 Splinters to your hand.", (Effect("ADD_CARD", 2, params={"token": "splinter", "pile": "hand"}),)),
    ],
)
def test_the_genres_usual_wording_warns_only_of_a_wrong_number(text, effects):
    assert not check_text(text, effects, RULEBOOK)
    assert check_text(re.sub(r"\d", "17", text, count=1), effects, RULEBOOK)


def test_each_example_card_says_what_its_effects_do():
    for side in (side for card in CARDS for side in (card, card.upgraded())):
        assert rules_for(side.effects, side.target, RULEBOOK) in side.description


@pytest.mark.parametrize(
    ("hand", "health"),
    [
        # Two gains of block recoil for 3 each, and then 5 + 6 block is thrown.
        (["backwash", "shoulder_the_door"], 100 - 6 - 11),
        # Each ember hits twice for 2, and is exhausted for 3. The bucket counts the two of them.
        (["flying_cinders", "strike_a_match", "stray_ember", "stray_ember", "ash_bucket"], 100 - 14 - 6),
        # Two hits of 3 + 1 strength add 2 Bleed to the knife's 2. With 3 more it is doubled, and then it bleeds.
        (["barbed_points", "gutting_knife", "salt_the_cut"], 100 - 8 - 14),
    ],
    ids=["seawall", "lamp", "gaff"],
)
def test_an_archetypes_cards_work_together(hand, health):
    plays = [["play", id] if LIBRARY.get_card(id).target == "SELF" else ["play", id, 0] for id in hand]
    player = {"hand": [id for id in hand if id != "stray_ember"], "energy": 5}
    scenario = {
        "name": "Together",
        "setup": {"player": player, "enemies": [{"health": 100}]},
        "actions": [*plays, ["end_turn"]],
        "expect": {"enemies": [{"health": health}]},
    }
    file = json.dumps({"ruleset": "battle", "scenarios": [scenario]}).encode()
    [[read], _] = read_scenarios(file, lambda ruleset: LIBRARY, lambda: RULEBOOK)
    assert read.run() == []


def events_against(enemy, seed):
    """What happens as a hardy player plays every card of the game at random."""
    fighters = {
        each["id"]: {k: v for k, v in each.items() if k not in ("tier", "description")} for each in CONTENT["enemies"]
    }
    start = {"deck": [card.id for card in CARDS], "enemies": [fighters[enemy]], "summons": [fighters["bladder_jelly"]]}
    battle, problems, events, chance = RULESETS["battle"], [], [], random.Random(seed)
    setup = battle.read_start(Source(start | {"health": 999}, problems, library=LIBRARY, rulebook=RULEBOOK))
    assert problems == []
    fight = Fight.start(battle, setup, seed, listeners=[events.append])
    while fight.pending:
        fight.answer(chance.choice(fight.pending.answers))
    assert fight.game.inspect()["result"] in ("win", "loss")
    return events


@pytest.mark.parametrize("enemy", CONTENT["enemies"], ids=lambda enemy: enemy["id"])
def test_an_enemy_makes_each_of_its_moves_and_nothing_is_skipped(enemy):
    log = " ".join(str(event) for seed in range(8) for event in events_against(enemy["id"], seed))
    assert [move["name"] for move in enemy["moves"] if move["name"] not in log] == []
    assert "skipped" not in log

"""Every script in docs/cookbook.md does what its heading says."""

import json
import re
from pathlib import Path

import pytest

from cards.library import CardLibrary
from cards.library.rulebook import parse_rulebook, rulebook_for
from combat.engine.scenarios import read_scenarios
from tests.samples import card, effect

PAGE = (Path(__file__).parents[2] / "docs/cookbook.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"```python\n(# (helpful |debuff |)(effect|status) (\w+): ([^\n]+)\n.*?)```", PAGE, re.DOTALL)
END, HITS_FOR_10 = ["end_turn"], {"moves": [effect("DAMAGE", 10)]}


def declarations(kind, name_key, count=None):
    found = {}
    for script, ticked, of_kind, name, place in RECIPES[:count]:
        if of_kind == kind:
            holder = found.setdefault(name, {name_key: name} | dict.fromkeys(ticked.split(), True))
            *outer, last = place.split()
            for key in outer:
                holder = holder.setdefault(key, {})
            holder[last] = script
    return list(found.values())


EFFECTS, STATUSES = declarations("effect", "type"), declarations("status", "id")
FILE = {
    "ruleset": "battle",
    "rulebook": {"extends": "extended", "effects": EFFECTS, "statuses": STATUSES},
    "cards": [
        card("hit", cost=1, type="ATTACK", effects=[effect("DAMAGE", 6)]),
        card("guard", cost=1, type="SKILL", target="SELF", effects=[effect("BLOCK", 5)]),
        card("venom", cost=1, type="SKILL", effects=[effect("POISON", 2, 3)]),
        *(
            card(
                each["type"],
                cost=1,
                type="SKILL",
                target="SELF" if each.get("helpful") else "SINGLE_ENEMY",
                effects=[effect(each["type"], 4)],
            )
            for each in EFFECTS
        ),
    ],
}


def play(*cards):
    return [["play", each] if each == "guard" else ["play", each, 0] for each in cards]


def use(name, *choices):
    return [["play", name], *(["choose", each] for each in choices)]


def having(status, stacks=2):
    return {"statuses": [{"type": status, "value": stacks, "duration": 0}]}


#: For each recipe: the player and the enemy before, the actions, and both after. None means that the last action
#: is refused. An effect's card is in the hand, costs 1 and has the value 4. The player has 100 health and 3 energy,
#: and the enemy 50 health.
TRIALS = {
    "SIPHON": ({"health": 50, "max_health": 100}, {"block": 1}, play("SIPHON"), {"health": 53}, {"health": 47}),
    "DOUBLE_HIT": ({"strength": 1}, {}, play("DOUBLE_HIT"), {}, {"health": 40}),
    "SCATTER": ({}, {}, use("SCATTER"), {}, {"health": 38}),
    "RAM": ({"block": 9}, {}, play("RAM"), {"block": 9}, {"health": 41}),
    "FINISH": ({"hand": ["FINISH"]}, {"health": 26, "max_health": 50}, play("FINISH", "FINISH"), {}, {"health": 14}),
    "SNOWBALL": ({}, {}, [*play("SNOWBALL"), END, *play("SNOWBALL")], {}, {"health": 39}),
    "CRESCENDO": ({"hand": ["guard"] * 2}, {}, play("guard", "guard", "CRESCENDO"), {}, {"health": 42}),
    "BOUNTY": ({}, {"health": 4}, play("BOUNTY"), {"energy": 4}, {"health": 0}),
    "ARSENAL": ({"hand": ["hit", "guard", "hit"]}, {}, play("ARSENAL"), {}, {"health": 42}),
    "FORESTALL": ({}, HITS_FOR_10, play("FORESTALL"), {}, {"health": 46}),
    "REFILL": ({"hand": ["hit"], "draw_pile": ["guard"] * 5}, {}, use("REFILL"), {"hand": ["hit", *["guard"] * 3]}, {}),
    "SIFT": ({"hand": ["hit"], "draw_pile": ["guard"] * 5}, {}, use("SIFT", "hit"), {"hand": ["guard"] * 4}, {}),
    "RECLAIM": ({"discard_pile": ["guard", "hit"]}, {}, use("RECLAIM", "hit"), {"hand": ["hit"]}, {}),
    "BONFIRE": ({"hand": ["hit", "guard"]}, {}, use("BONFIRE"), {"block": 8, "exhaust_pile": ["hit", "guard"]}, {}),
    "FORGERY": ({"hand": ["hit"]}, {}, use("FORGERY", "hit") + play("hit", "hit"), {"energy": 1}, {"health": 38}),
    "GAMBLE": ({"draw_pile": ["hit"]}, {}, use("GAMBLE"), {"discard_pile": ["hit", "GAMBLE"]}, {"health": 44}),
    "BLOOD_PRICE": ({"block": 9}, {}, use("BLOOD_PRICE"), {"health": 96, "energy": 4}, {}),
    "AMBUSH": ({"hand": ["AMBUSH"]}, {}, play("AMBUSH", "AMBUSH"), None, {"health": 46}),
    "HOT_COAL": ({}, {}, [END], {"health": 96}, {}),
    "WINDFALL": ({"hand": ["SIFT"]}, {}, use("SIFT", "WINDFALL"), {"energy": 6}, {}),
    "GAIN_BARBS": ({}, {}, use("GAIN_BARBS"), having("BARBS", 4), {}),
    "BARBS": (having("BARBS"), HITS_FOR_10, [END], {"health": 90}, {"health": 48}),
    "FERVOUR": (having("FERVOUR"), {}, [END, END], {"strength": 4}, {}),
    "SHELL": (having("SHELL"), HITS_FOR_10, [END], {"health": 92}, {}),
    "RAMPART": (having("RAMPART") | {"block": 17}, HITS_FOR_10, [END], {"block": 7}, {}),
    "WOUND_UP": (having("WOUND_UP"), {}, [END], {"energy": 5, "statuses": []}, {}),
    "SCORCH": ({}, having("SCORCH"), [END, END, END], {}, {"health": 47, "statuses": []}),
    "MARKED": ({"hand": ["hit"]}, having("MARKED"), play("hit"), {}, {"health": 42}),
    "MIST": (having("MIST"), HITS_FOR_10, [END], {"health": 99}, {}),
    "FOCUS": (having("FOCUS", 1) | {"hand": ["guard", "hit"]}, {}, play("guard", "hit"), {"energy": 2}, {}),
    "PACIFIED": (having("PACIFIED") | {"hand": ["guard", "hit"]}, {}, play("guard", "hit"), None, {"health": 50}),
    "CHARM": ({"hand": ["venom"]}, having("CHARM", 1), play("venom"), {}, {"statuses": []}),
    "RHYTHM": (having("RHYTHM") | {"hand": ["guard"] * 3}, {}, play(*["guard"] * 3), {}, {"health": 48}),
    "POWDER_KEG": ({"hand": ["hit"]}, having("POWDER_KEG") | {"health": 6}, play("hit"), {"health": 98}, {"health": 0}),
}


def test_every_script_on_the_page_has_a_trial():
    assert len(RECIPES) == PAGE.count("```python")
    assert {name for _, _, _, name, _ in RECIPES} == set(TRIALS)


def test_the_recipes_can_be_saved_one_by_one_on_a_deckbuilder_site():
    for count in range(1, len(RECIPES) + 1):
        own = {"effects": declarations("effect", "type", count), "statuses": declarations("status", "id", count)}
        parse_rulebook(json.dumps({"extends": "deckbuilder", **own}).encode(), "the cookbook")
    ready = rulebook_for("deckbuilder")
    assert not set(TRIALS) & {*ready.effects, *ready.statuses}


@pytest.mark.parametrize("name", TRIALS)
def test_a_recipe_does_what_it_says(name):
    player, enemy, actions, player_after, enemy_after = TRIALS[name]
    own_card = [each["type"] for each in EFFECTS if each["type"] == name]
    scenario = {
        "name": name,
        "setup": {"player": player | {"hand": own_card + player.get("hand", [])}, "enemies": [{"health": 50} | enemy]},
        "actions": actions,
        "refused": player_after is None,
        "expect": {"player": player_after or {}, "enemies": [enemy_after]},
    }
    (read,), _ = read_scenarios(json.dumps(FILE | {"scenarios": [scenario]}).encode(), lambda ruleset: CardLibrary(()))
    assert read.run() == []

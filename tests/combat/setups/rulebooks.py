"""Battles under random rulebooks, for the property tests."""

from random import Random

from cards.library.scripts.vocabulary import CARD_TRIGGERS, KEYWORDS, MODIFIERS, QUANTITIES, TRIGGERS
from combat.engine import RULESETS
from combat.engine.records import load_setup
from tests.samples import card, effect

BATTLE = RULESETS["battle"]


def random_setup(seed):
    pick = Random(seed).choice

    def who():
        return pick(["me", "player", "random(enemies)"])

    def pile():
        return pick(["hand", "draw_pile", "discard_pile", "exhaust_pile"])

    def number():
        return pick(
            [
                "0",
                "2",
                "-3",
                "7",
                "round",
                "played",
                "me.block",
                "me.S0",
                f"len({pile()})",
                "9 // spent",
                "sum(e.attacking for e in enemies)",
            ]
        )

    def a_card():
        return f"{pick(['top', 'random', 'choose'])}({pile()})"

    def statement():
        return pick([
            f"{pick(['attack', 'hurt', 'lose', 'heal', 'block'])}({who()}, {number()})", f"draw({number()})",
            f"apply({who()}, S{pick('012')}, {number()}, {number()})", f"remove({who()}, S{pick('012')}, {number()})",
            f"{pick(['discard', 'exhaust', 'bury', 'upgrade', 'resolve'])}({a_card()})", f"move({a_card()}, {pile()})",
            f"{a_card()}.{pick(['cost', 'counter'])} += {number()}", f"add('c0', {pile()})", f"shuffle({pile()})",
            f"{who()}.{pick(['strength', 'energy', 'armour', 'max_health'])} += {number()}", "summon('pup')",
            f"{pick(['cleanse', 'leave'])}({who()})", f"intend({who()}, 'M0')", f"for c in {pile()}: c.counter += 1",
        ])  # fmt: skip

    def status(name):
        return {
            "id": name,
            "debuff": pick([True, False]),
            "stacking": pick(["add", "extend", "longest", "replace", "separate"]),
            "on": {pick(list(TRIGGERS)): statement()},
            "modify": {pick(list(QUANTITIES)): {pick(MODIFIERS): number()}},
        }

    effects = [
        {"type": f"E{at}", "script": [statement(), statement()], "on": {pick(CARD_TRIGGERS): statement()}}
        for at in range(3)
    ]
    rulebook = {
        "extends": "extended",
        "allow": ["mixed_targets"],
        "hand_limit": pick([3, 10]),
        "keywords": {pick(KEYWORDS): "card.id == 'c1'"},
        "effects": effects,
        "statuses": [status(f"S{at}") for at in range(3)],
    }
    targets = ["SELF", "SINGLE_ENEMY", "ALL_ENEMIES"]
    cards = [
        card(f"c{at}", target=pick(targets), effects=[effect(f"E{at}", 1), effect("DAMAGE", 4)]) for at in range(3)
    ]
    moves = [
        {"name": "M0", "script": statement(), "when": "streak < 2", "weight": number() + " + 1"},
        effect("DAMAGE", 9),
    ]
    enemy = {
        "health": [15, 30],
        "moves": moves,
        "order": pick(["cycle", "weighted", "first"]),
        "statuses": [{"type": "S1"}],
    }
    start = {
        "deck": ["c0", "c1", "c2"] * 2,
        "enemies": [enemy, enemy],
        "summons": [{"id": "pup", "health": 3, "moves": [effect("DAMAGE", 2)]}],
        "statuses": [{"type": "S0"}],
        "health": 25,
        "hand_rule": pick(["draw", "cooldown"]),
    }
    return load_setup(BATTLE, {"rulebook": rulebook, "cards": cards, "start": start})

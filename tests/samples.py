"""Cards for tests, as they stand in a file."""

import json

from cards import store
from cards.library.reader import read_entries
from cards.library.shapes import SHAPES
from cards.models import MODELS, Stored


def effect(type="DAMAGE", value=6, duration=0):
    return {"type": type, "value": value, "duration": duration}


def card(id="jab", **changes):
    return {
        "id": id,
        "name": "Jab",
        "description": "Deal 6 damage.",
        "cost": 1,
        "type": "ATTACK",
        "rarity": "COMMON",
        "target": "SINGLE_ENEMY",
        "effects": [effect()],
        "texturePath": "images/cards/jab.png",
    } | changes


def upgrade(**changes):
    data = {"name": "Jab+", "description": "Deal 9 damage.", "cost": 1, "rarity": "COMMON"}
    return data | {"effects": [effect(value=9)]} | changes


def gwent_card(id="pike", **changes):
    return {"id": id, "name": "Pike", "type": "MELEE", "strength": 5, "ability": None} | changes


def duel_card(id="spark", **changes):
    return {"id": id, "name": "Spark", "level": 1, "elements": ["FIRE"]} | changes


def file_of(*cards):
    return json.dumps({"cards": cards}).encode()


def definition(data, ruleset="battle"):
    return SHAPES[ruleset].from_json(data)


def add_cards(*cards, ruleset="battle", draft=False):
    """Puts cards in the library, switching it to the extended format if they need it, and returns their rows."""
    file, model = read_entries(cards, SHAPES[ruleset]), MODELS[ruleset]
    with store.change() as change:
        current = model.objects.stored()
        plan = store.Plan.between(ruleset, current, [*current, *(Stored(card, draft) for card in file.cards)])
        if file.format == "extended" != change.library.format:
            plan.format = file.format
        change.apply(plan)
    return list(model.objects.all()[len(current) :])

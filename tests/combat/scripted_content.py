"""A small library whose enemies use all that an enemy can have."""

import json

from combat.content import import_content
from tests.rulebooks import adopt
from tests.samples import card

RULES = {
    "extends": "extended",
    "effects": [
        {
            "type": "CLOG",
            "params": [{"key": "token", "kind": "card", "required": True}],
            "script": "add(token, discard_pile)",
        }
    ],
    "statuses": [{"id": "SPIKES", "name": "Spikes", "on": {"attacked": "hurt(other, stacks)"}}],
}
STING = [{"type": "DAMAGE", "value": 3, "duration": 0}, {"type": "CLOG", "value": 1, "duration": 0, "token": "wax"}]
QUEEN = {
    "id": "queen",
    "name": "Queen",
    "health": [30, 34],
    "armour": 0,
    "order": "first",
    "moves": [
        {"name": "Call", "script": ["summon('drone')", "apply(me, SPIKES, 1)"], "when": "round == 1"},
        {"name": "Sting", "effects": STING, "when": "last != 'Sting'"},
        {"type": "DAMAGE", "value": 4, "duration": 0, "weight": "1 + streak"},
    ],
    "approximate": True,
    "statuses": [{"type": "SPIKES", "value": 3, "duration": 0}],
    "guesses": "Her health.",
    "tier": "BOSS",
    "description": "She never leaves\nthe comb.",
}
DRONE = {"id": "drone", "name": "Drone", "health": 5, "moves": [{"name": "Lay", "script": "summon('grub')"}]}
GRUB = {"id": "grub", "name": "Grub", "health": 2}
HIVE = {"id": "hive", "cards": [{"id": "jab", "count": 6}]}
NEST = {"id": "nest", "deck": "hive", "enemies": ["queen"], "statuses": [{"type": "SPIKES", "value": 2, "duration": 0}]}


def bring_in(**entries):
    return import_content(json.dumps(entries).encode())


def stock():
    adopt(RULES, card("jab"), card("wax"))
    bring_in(enemies=[QUEEN, DRONE, GRUB], decks=[HIVE], encounters=[NEST])

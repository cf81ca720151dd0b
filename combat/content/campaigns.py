"""Reads a campaign's entry in our content file."""

from collections.abc import Mapping

from cards.library import Problem
from cards.library.problems import Level, show
from cards.library.values import id_fault
from cards.models import Library
from combat.campaigns.declarations import FLOOR, HEALTH, LARGEST_POOL, MOST_FLOORS, RARITY
from combat.engine import Json
from combat.engine.declarations import DESCRIPTION, ID, NAME, WEIGHT
from combat.engine.reading import Checked, Source
from combat.models import Campaign
from combat.models.campaigns import NO_BATTLE, floor_json, repeated
from combat.models.encounters import pairing_fault

from .references import MOST, unknown


def read_campaign(
    source: Source, decks: Mapping[str, str], encounters: Mapping[str, str], cards: Mapping[str, object]
) -> Json:
    """`decks` and `encounters` give the ruleset of each that it may name."""
    fields = source.open(*Campaign.declared_keys(), "deck", "odds", "rewards", "floors")
    key, deck = fields.value(ID), fields.id("deck")
    if deck and (fault := unknown("deck", deck, decks) or pairing_fault("battle", decks[deck])):
        fields.refuse(fault, "deck")
    return {
        "id": key,
        "name": fields.value(NAME, key),
        "description": fields.value(DESCRIPTION),
        "deck": deck,
        "health": fields.value(HEALTH),
        "odds": _read_odds(fields),
        "rewards": read_rewards(fields, "rewards", cards),
        "floors": [
            _read_floor(floor, encounters) for floor in fields.children("floors", "floor", MOST_FLOORS, empty=False)
        ],
    }


def _read_odds(fields: Checked) -> list[Json]:
    odds = [entry.open("rarity", "weight").values([RARITY, WEIGHT]) for entry in fields.children("odds", "item", MOST)]
    rarities = Library.current().rulebook.rarities
    for index, fault in repeated([line["rarity"] for line in odds]):
        fields.refuse(fault, "odds", index, "rarity")
    for index, line in enumerate(odds):
        if line["rarity"] and line["rarity"] not in rarities:
            message = f"no card is {show(line['rarity'])}, as the rulebook's rarities are {', '.join(rarities)}"
            fields.report([Problem(message, ("odds", index, "rarity"), Level.WARNING)])
    return odds


def read_rewards(fields: Checked, key: str, cards: Mapping[str, object], *, empty: bool = True) -> list[str]:
    rewards = fields.items(key, "card", MOST, empty=empty)
    for index, card in enumerate(rewards):
        if fault := id_fault(card) or unknown("battle card", card, cards):
            fields.refuse(fault, key, index)
            rewards[index] = None
    for index, fault in repeated(rewards):
        if rewards[index]:
            fields.refuse(fault, key, index)
    return rewards


def _read_floor(source: Source, encounters: Mapping[str, str]) -> Json:
    fields = source.open("encounters", *(field.key for field in FLOOR))
    pool = []
    for entry in fields.children("encounters", "encounter", LARGEST_POOL, empty=False):
        line = entry.open("id", "weight")
        key = line.value(ID)
        if key and (fault := unknown("encounter", key, encounters) or (encounters[key] != "battle" and NO_BATTLE)):
            line.refuse(fault, "id")
        pool.append((key, line.value(WEIGHT)))
    for index, repeat in repeated([key for key, _ in pool]):
        if pool[index][0]:
            fields.refuse(repeat, "encounters", index, "id")
    return floor_json(pool, fields.values(FLOOR))

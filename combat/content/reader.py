"""Reads our content file into entries spelled exactly as an export spells them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cards.library import Problem
from cards.library.problems import Level, show
from cards.library.shapes import SHAPES
from cards.library.validation import repeated_ids
from cards.library.values import REQUIRED, id_fault
from cards.store import all_cards
from combat.engine import Json
from combat.engine.battle.enemy_files import (
    SCRIPTED_ENEMY_KEYS,
    read_scripted_enemy,
    read_statuses,
    write_enemy,
    write_statuses,
)
from combat.engine.battle.positions import RULE_KEYS
from combat.engine.battle.setup import MOST_ENEMIES
from combat.engine.declarations import BATTLE_RULES, COPIES, DESCRIPTION, ENEMY_NOTES, ID, NAME, RULESET, UPGRADED
from combat.engine.reading import PILE, Checked, Source
from combat.models import Deck, DeckEntry, Encounter, Enemy, EnemyMove
from combat.models.decks import deck_size_fault, entry_json
from combat.models.encounters import pairing_fault
from combat.models.enemies import summon_fault

from .campaigns import read_campaign
from .references import MOST as MOST
from .references import unknown

Entries = dict[str, list[Json]]


def read_content(source: Source) -> Entries:
    """The file's checked entries. One may name content of the same file, or content that the site already has."""
    file = source.open("enemies", "decks", "encounters", "campaigns", others=Level.WARNING)
    enemies = read_list(file, "enemies", _read_enemy)
    cards = {ruleset: {stored.card.id: stored.card for stored in all_cards(ruleset)} for ruleset in SHAPES}
    saved_decks = dict(Deck.objects.values_list("key", "ruleset"))
    decks = read_list(file, "decks", lambda entry: _read_deck(entry, cards, saved_decks))
    known_decks = saved_decks | {deck["id"]: deck["ruleset"] for deck in decks}
    known_enemies = dict.fromkeys([*Enemy.objects.values_list("key", flat=True), *(enemy["id"] for enemy in enemies)])
    for index, enemy in enumerate(enemies):
        for place, move in enumerate(enemy["moves"]):
            if "script" in move and (fault := summon_fault(EnemyMove.from_entry(move), source.rulebook, known_enemies)):
                file.refuse(fault, "enemies", index, "moves", place, "script")
    saved = dict(Encounter.objects.values_list("key", "ruleset"))
    encounters = read_list(file, "encounters", lambda entry: _read_encounter(entry, known_decks, known_enemies, saved))
    known_encounters = saved | {encounter["id"]: encounter["ruleset"] for encounter in encounters}
    campaigns = read_list(
        file, "campaigns", lambda entry: read_campaign(entry, known_decks, known_encounters, cards["battle"])
    )
    return {"enemies": enemies, "decks": decks, "encounters": encounters, "campaigns": campaigns}


def read_list(file: Checked, key: str, read: Callable[[Source], Json]) -> list[Json]:
    entries = [read(source) for source in file.children(key, "item", MOST)]
    repeats = repeated_ids((entry["id"] for entry in entries), lambda index: f"{key}[{index}]")
    file.report(problem.under(key, index) for index, problem in repeats.items())
    return entries


def _read_enemy(source: Source) -> Json:
    fields = source.open(*SCRIPTED_ENEMY_KEYS, *(field.key for field in ENEMY_NOTES))
    enemy, notes = read_scripted_enemy(fields), fields.values(ENEMY_NOTES)
    if not fields.has("id"):
        fields.refuse(REQUIRED, "id")
    name = enemy.name if fields.has("name") else enemy.id
    enemy = replace(enemy, name=name, approximate=enemy.approximate or bool(notes["guesses"]))
    return Enemy.respelled({"id": enemy.id, **write_enemy(enemy), **notes})


def _read_head(fields: Checked, saved: Mapping[str, str]) -> Json:
    key, ruleset = fields.value(ID), fields.value(RULESET)
    if saved.get(key, ruleset) != ruleset:
        fields.refuse(f"{show(key)} already belongs to the {saved[key]} ruleset: give this one another id", "id")
    return {"id": key, "name": fields.value(NAME, key), "ruleset": ruleset}


def _read_deck(source: Source, cards: Mapping[str, Mapping[str, Any]], saved: Mapping[str, str]) -> Json:
    fields = source.open(*Deck.declared_keys(), "cards")
    deck = _read_head(fields, saved)
    lines = []
    library = cards[deck["ruleset"]]
    for entry in fields.children("cards", "item", PILE, empty=False):
        line = entry.open("id", *DeckEntry.declared_keys())
        card_id, upgraded = line.value(ID), line.value(UPGRADED)
        if card_id and card_id not in library:
            line.refuse(f"the library has no {SHAPES[deck['ruleset']].label} card with the id {show(card_id)}", "id")
        elif card_id and upgraded and not getattr(library[card_id], "upgrade", None):
            line.report(
                [Problem(f"{show(card_id)} has no upgrade, so it goes in as it is", ("upgraded",), Level.WARNING)]
            )
            upgraded = False
        lines.append(entry_json(card_id, line.value(COPIES), upgraded))
    if lines and (fault := deck_size_fault(deck["ruleset"], sum(line["count"] for line in lines))):
        fields.refuse(fault, "cards")
    return deck | {"cards": lines}


def _read_encounter(
    source: Source, decks: Mapping[str, str], enemies: Mapping[str, None], saved: Mapping[str, str]
) -> Json:
    fields = source.open(*Encounter.declared_keys(), "deck", "opponent_deck", "enemies", "statuses")
    entry = _read_head(fields, saved) | fields.values([DESCRIPTION])
    ruleset = entry["ruleset"]
    for key in Encounter.deck_fields(ruleset):
        entry[key] = deck = fields.id(key)
        if deck and (fault := unknown("deck", deck, decks) or pairing_fault(ruleset, decks[deck])):
            fields.refuse(fault, key)
    if ruleset == "battle":
        entry["enemies"] = fields.items("enemies", "item", MOST_ENEMIES, empty=False)
        for index, enemy in enumerate(entry["enemies"]):
            if fault := id_fault(enemy) or unknown("enemy", enemy, enemies):
                fields.refuse(fault, "enemies", index)
        entry |= fields.values(BATTLE_RULES)
        if statuses := read_statuses(fields):
            entry["statuses"] = write_statuses(statuses)
    of_other_rulesets = ("opponent_deck",) if ruleset == "battle" else ("enemies", "statuses", *RULE_KEYS)
    for key in of_other_rulesets:
        if fields.has(key):
            fields.refuse(f"a {SHAPES[ruleset].label} encounter does not have this", key)
    return entry

"""Reads the Java game's `enemies.json`, which gives each enemy an encounter, and its `encounters.json`."""

import re
from collections.abc import Container, Mapping

from cards.library import Format
from cards.library.definitions import label
from cards.library.problems import Level, Refused, show
from cards.library.values import id_fault
from cards.models import Library
from combat.engine import Json
from combat.engine.battle import EnemyDefinition
from combat.engine.battle.positions import read_rules, write_enemy
from combat.engine.battle.setup import COOLDOWN, DRAW, MOST_ENEMIES
from combat.engine.declarations import DESCRIPTION, TIER
from combat.engine.reading import Checked, Source
from combat.models import Deck, Encounter, Enemy

from .game_behaviours import DEFAULT, behaviour_of
from .game_campaign import COMBAT, Whereabouts, game_campaigns
from .reader import Entries, read_list
from .starter_decks import STARTER, starter_file

_KEYS = ("id", "name", "health", "baseAttack", "armour", "tier", "behaviour", "description", "renderScale", "sprite")
_ENCOUNTER_KEYS = ("id", "enemies", "roomType", "minProgression", "maxProgression", "weight")
#: A description that `Whereabouts` wrote, and no designer has added to.
_WHEREABOUTS = re.compile(r".* room, progression \d+ (to \d+|and up), weight \d+\.")


def is_game_file(document: Json) -> bool:
    enemies, encounters = (_keys_in(document, key) for key in ("enemies", "encounters"))
    if enemies & {"baseattack", "behaviour"} and "moves" not in enemies:
        return True
    return bool(encounters & {"roomtype", "minprogression", "maxprogression"}) and "deck" not in encounters


def _keys_in(document: Json, name: str) -> set[str]:
    """The keys that the entries of one of its lists have, in lower case."""
    lists = (value for key, value in document.items() if key.casefold() == name and isinstance(value, list))
    return {key.casefold() for entries in lists for entry in entries if isinstance(entry, dict) for key in entry}


def read_game_file(source: Source) -> Entries:
    """The file as our entries. An encounter that the library already has keeps all that the file does not set."""
    file = source.open("enemies", "encounters", others=Level.WARNING)
    enemies = read_list(file, "enemies", _read_enemy)
    known = {*Enemy.objects.values_list("key", flat=True), *(enemy["id"] for enemy in enemies)}
    saved = {encounter.key: encounter.to_json() for encounter in Encounter.objects.all()}
    places: dict[str, Whereabouts] = {}
    listed = read_list(file, "encounters", lambda entry: _read_encounter(entry, known, saved, places))
    solo = [
        saved.get(enemy["id"]) or {"id": enemy["id"], "name": enemy["name"], "enemies": [enemy["id"]]}
        for enemy in enemies
    ]
    deck, new_decks = _deck()
    rules = read_rules(Source({}, []).open())
    rules["hand_rule"] = COOLDOWN if Library.current().card_format == Format.EXTENDED else DRAW
    new = {"id": "", "name": "", "ruleset": "battle", "description": "", "deck": deck, "enemies": [], **rules}
    encounters = {entry["id"]: saved.get(entry["id"], new) | entry for entry in (*solo, *listed)}
    campaigns = game_campaigns(file, places, deck)
    return {"enemies": enemies, "decks": new_decks, "encounters": list(encounters.values()), "campaigns": campaigns}


def _deck() -> tuple[str, list[Json]]:
    """The id of the deck to fight with, and that deck if it has to be made."""
    decks = Deck.objects.filter(ruleset="battle")
    if deck := decks.filter(key=STARTER).first() or decks.first():
        return deck.key, []
    if (file := starter_file("battle")) is None or Deck.objects.filter(key=STARTER).exists():
        raise Refused("these enemies need a battle deck to fight: import some cards, or add a deck in the admin")
    return STARTER, [deck for deck in file["decks"] if deck["id"] == STARTER]


def _read_enemy(source: Source) -> Json:
    fields = source.open(*_KEYS, others=Level.WARNING)
    key = fields.id()
    behaviour = behaviour_of(fields.text("behaviour").strip().casefold() or DEFAULT, fields.number("baseAttack"))
    enemy = EnemyDefinition(
        name=fields.line("name", key),
        health=fields.number("health", least=1),
        armour=fields.number("armour", 0),
        moves=tuple(behaviour.moves),
        order=behaviour.order,
        approximate=bool(behaviour.guesses),
        statuses=behaviour.statuses,
    )
    notes = fields.values([TIER, DESCRIPTION])
    return Enemy.respelled({"id": key, **write_enemy(enemy), "guesses": behaviour.guesses, **notes})


def _read_encounter(
    source: Source, enemies: Container[str], saved: Mapping[str, Json], places: dict[str, Whereabouts]
) -> Json:
    """The encounter's entry. It also notes in `places` where the game draws the encounter."""
    fields = source.open(*_ENCOUNTER_KEYS, others=Level.WARNING)
    key = fields.id()
    lineup = fields.items("enemies", "item", MOST_ENEMIES, empty=False)
    for index, enemy in enumerate(lineup):
        if fault := id_fault(enemy):
            fields.refuse(fault, "enemies", index)
        elif enemy not in enemies:
            fields.refuse(f"there is no enemy with the id {show(enemy)}: import enemies.json first", "enemies", index)
    places[key] = _whereabouts(fields)
    old, description = saved.get(key, {}), places[key].sentence
    if old.get("ruleset", "battle") != "battle":
        fields.refuse("an encounter of another ruleset has this id", "id")
    if old.get("description") and not _WHEREABOUTS.fullmatch(old["description"]):
        description = old["description"]
    return {
        "id": key,
        "name": old.get("name") or label(key).strip() or key,
        "description": description,
        "enemies": lineup,
    }


def _whereabouts(fields: Checked) -> Whereabouts:
    room = fields.line("roomType", COMBAT)
    first = fields.number("minProgression", 0)
    last = fields.number("maxProgression", least=first) if fields.has("maxProgression") else None
    return Whereabouts(room, first, last, fields.number("weight", 1))

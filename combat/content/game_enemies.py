"""Reads the Java game's `enemies.json`, and gives each enemy an encounter."""

from cards.library import EffectDefinition, Format
from cards.library.problems import Level, Refused
from cards.models import Library
from combat.engine import Json
from combat.engine.battle import EnemyDefinition, Move
from combat.engine.battle.positions import read_rules, write_enemy
from combat.engine.battle.setup import COOLDOWN, CYCLE, DRAW, WEIGHTED
from combat.engine.reading import Source
from combat.models import Deck, Encounter

from .reader import Entries, read_list
from .starter_decks import STARTER, starter_file

_KEYS = ("id", "name", "health", "baseAttack", "armour", "tier", "behaviour", "description", "renderScale", "sprite")
_DEFAULT = "cycle_attack_defend"


def is_game_file(document: Json) -> bool:
    lists = (value for key, value in document.items() if key.casefold() == "enemies" and isinstance(value, list))
    keys = {key.casefold() for entries in lists for entry in entries if isinstance(entry, dict) for key in entry}
    return bool(keys & {"baseattack", "behaviour"}) and "moves" not in keys


def read_game_file(source: Source) -> Entries:
    """An encounter that an earlier import made keeps whatever has been done to it since."""
    enemies = read_list(source.open("enemies", others=Level.WARNING), "enemies", _read_enemy)
    deck, new_decks = _deck()
    rules = read_rules(Source({}, []).open())
    rules["hand_rule"] = COOLDOWN if Library.current().card_format == Format.EXTENDED else DRAW
    saved = {encounter.key: encounter for encounter in Encounter.objects.all()}
    encounters = [
        saved[enemy["id"]].to_json()
        if enemy["id"] in saved
        else {"id": enemy["id"], "name": enemy["name"], "ruleset": "battle", "description": ""}
        | {"deck": deck, "enemies": [enemy["id"]], **rules}
        for enemy in enemies
    ]
    return {"enemies": enemies, "decks": new_decks, "encounters": encounters}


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
    key, behaviour = fields.id(), fields.text("behaviour").strip().casefold() or _DEFAULT
    attack = EffectDefinition("DAMAGE", fields.number("baseAttack"))
    behaviours = {
        _DEFAULT: (CYCLE, [Move(attack), _defend(2)]),
        "defensive_stance": (CYCLE, [_defend(5), Move(attack), _defend(5), _defend(5)]),
        "erratic": (WEIGHTED, [Move(attack, 60), _defend(3, 40)]),
    }
    order, moves = behaviours.get(behaviour, behaviours[_DEFAULT])
    enemy = EnemyDefinition(
        name=fields.line("name", key),
        health=fields.number("health", least=1),
        armour=fields.number("armour", 0),
        moves=tuple(move for move in moves if move.effect.value),  # No move can attack for 0.
        order=order,
        approximate=behaviour not in behaviours or not attack.value,
    )
    return {"id": key, **write_enemy(enemy)}


def _defend(armour: int, weight: int = 1) -> Move:
    return Move(EffectDefinition("FORTIFY", armour), weight)

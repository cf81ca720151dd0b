"""A battle's `start` and `setup` in a scenario file. The content file shares the enemy and the rules."""

from collections import Counter
from dataclasses import replace

from cards.library import limits
from cards.library.battle import EFFECT_KEYS, read_effect, write_effect
from cards.library.problems import show
from cards.library.validation import validate_effect

from ..protocol import Json
from ..reading import PILE, Checked, Source
from .fighters import STATUSES, Fighter
from .game import Battle
from .rulebooks import under
from .setup import (
    CYCLE,
    DRAW,
    ENERGY,
    HAND_RULES,
    HAND_SIZE,
    HEALTH,
    LARGEST_HAND,
    MOST_ENEMIES,
    MOST_MOVES,
    MOVE_ORDERS,
    WEIGHTED,
    BattleSetup,
    EnemyDefinition,
    Move,
)

ENEMY_KEYS = ("name", "health", "armour", "order", "moves", "approximate")
RULE_KEYS = ("health", "energy", "hand_size", "hand_rule")
_CONDITION_KEYS = ("max_health", "block", "strength", "statuses")
_PILES = ("hand", "draw_pile", "discard_pile")


def read_enemy(fields: Checked, *, name: str = "Enemy", least_health: int = 1) -> EnemyDefinition:
    entries = [source.open(*EFFECT_KEYS, "weight") for source in fields.children("moves", "move", MOST_MOVES)]
    weighted = any(entry.has("weight") for entry in entries)
    return EnemyDefinition(
        name=fields.line("name", name),
        health=fields.number("health", least=least_health),
        armour=fields.number("armour", 0),
        moves=tuple(map(_read_move, entries)),
        order=fields.choice("order", MOVE_ORDERS, WEIGHTED if weighted else CYCLE),
        approximate=fields.flag("approximate"),
    )


def _read_move(entry: Checked) -> Move:
    effect = read_effect(entry.fields)
    entry.report(validate_effect(effect, None))
    return Move(effect, entry.number("weight", 1, least=1))


def write_enemy(enemy: EnemyDefinition) -> Json:
    weights = enemy.order == WEIGHTED or any(move.weight != 1 for move in enemy.moves)
    moves = [write_effect(move.effect) | ({"weight": move.weight} if weights else {}) for move in enemy.moves]
    data = {"name": enemy.name, "health": enemy.health, "armour": enemy.armour, "order": enemy.order, "moves": moves}
    return data | ({"approximate": True} if enemy.approximate else {})


def read_rules(fields: Checked) -> Json:
    """The values of RULE_KEYS."""
    return {
        "health": fields.number("health", HEALTH, least=1),
        "energy": fields.number("energy", ENERGY),
        **_read_hand_rules(fields),
    }


def _read_hand_rules(fields: Checked) -> Json:
    return {
        "hand_size": fields.number("hand_size", HAND_SIZE, 1, LARGEST_HAND),
        "hand_rule": fields.choice("hand_rule", HAND_RULES, DRAW),
    }


def read_start(source: Source) -> BattleSetup:
    fields = source.open("deck", "opening", "enemies", *RULE_KEYS)
    # A playtest adds its card to a deck that may be full.
    deck, opening = fields.pile("deck", PILE + 1, empty=False), tuple(card.id for card in fields.pile("opening"))
    for card_id in Counter(opening) - Counter(card.id for card in deck):
        fields.refuse(f"the deck has too few copies of {show(card_id)}", "opening")
    enemies = fields.children("enemies", "item", MOST_ENEMIES, empty=False)
    definitions = tuple(read_enemy(enemy.open(*ENEMY_KEYS)) for enemy in enemies)
    return _under_its_rules(BattleSetup(deck, definitions, opening=opening, **read_rules(fields)), source)


def _under_its_rules(setup: BattleSetup, source: Source) -> BattleSetup:
    return under(source.rulebook, setup, source.library) if source.rulebook else setup


def write_start(setup: BattleSetup) -> Json:
    return {
        "deck": [card.id for card in setup.deck],
        **({"opening": list(setup.opening)} if setup.opening else {}),
        "enemies": [write_enemy(enemy) for enemy in setup.enemies],
        **{key: getattr(setup, key) for key in RULE_KEYS},
    }


def read_position(source: Source, seed: int) -> Battle:
    fields = source.open("player", "enemies", "hand_size", "hand_rule", "turn")
    fields.number("turn", 0, most=0)
    player = fields.child("player").open("health", "armour", "energy", "max_energy", *_CONDITION_KEYS, *_PILES)
    sources = fields.children("enemies", "item", MOST_ENEMIES, empty=False)
    enemies = [enemy.open(*ENEMY_KEYS, *_CONDITION_KEYS) for enemy in sources]
    piles = [player.pile(key) for key in _PILES]
    setup = BattleSetup(
        deck=sum(piles, ()),
        enemies=tuple(read_enemy(enemy, least_health=0) for enemy in enemies),
        health=player.number("health", HEALTH),
        energy=player.number("energy", ENERGY),
        **_read_hand_rules(fields),
    )
    battle = Battle(_under_its_rules(setup, source), seed)
    battle.hand, battle.draw_pile, battle.discard_pile = ([card.id for card in pile] for pile in piles)
    max_energy = player.number("max_energy", max(ENERGY, setup.energy), least=setup.energy)
    battle.player = replace(battle.player, armour=player.number("armour", 0), max_energy=max_energy)
    for fighter, entry in zip((battle.player, *battle.enemies), (player, *enemies), strict=True):
        _read_condition(fighter, entry)
    battle.pick_intents()
    battle.settle()
    return battle


def _read_condition(fighter: Fighter, fields: Checked) -> None:
    fighter.max_health = fields.number("max_health", fighter.health, least=fighter.health)
    fighter.block = fields.number("block", 0)
    fighter.strength = fields.number("strength", 0, least=-limits.NUMBER)
    entries = (source.open(*EFFECT_KEYS) for source in fields.children("statuses", "item", PILE))
    fighter.set_statuses(
        {
            "type": entry.choice("type", STATUSES),
            "value": entry.number("value", 1, least=1),
            "duration": entry.number("duration", least=1),
        }
        for entry in entries
    )

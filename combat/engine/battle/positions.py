"""A battle's `start` and `setup` in a scenario file. The content file shares the enemy and the rules."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cards.library import limits
from cards.library.battle import EFFECT_KEYS, read_effect
from cards.library.definitions import Format
from cards.library.problems import show
from cards.library.rulebook import rulebook_for
from cards.library.scripts.vocabulary import PILES
from cards.library.validation import validate_effect

from .. import declarations
from ..protocol import Game, Json
from ..reading import PILE, Checked, Source
from .enemy_files import SCRIPTED_ENEMY_KEYS, read_scripted_enemy, read_statuses, write_statuses
from .enemy_files import write_enemy as write_enemy
from .fighters import Stats
from .game import Battle
from .rulebooks import under
from .scripted import ScriptedBattle
from .scripted.rounds import Rounds
from .setup import (
    CYCLE,
    ENERGY,
    HEALTH,
    MOST_ENEMIES,
    MOST_MOVES,
    WEIGHTED,
    BattleSetup,
    EnemyDefinition,
    Move,
)

ENEMY_KEYS = ("name", "health", "armour", "order", "moves", "approximate")
RULE_KEYS = ("health", "energy", "hand_size", "hand_rule")
_CONDITION_KEYS = ("max_health", "block", "strength")
MOST_SUMMONS = 50


def read_enemy(fields: Checked, *, name: str = "Enemy", least_health: int = 1) -> EnemyDefinition:
    """An enemy as the library stores one, whose moves are each one built-in effect."""
    entries = [source.open(*EFFECT_KEYS, "weight") for source in fields.children("moves", "move", MOST_MOVES)]
    weighted = any(entry.has("weight") for entry in entries)
    return EnemyDefinition(
        name=fields.value(declarations.NAME, name),
        health=fields.value(replace(declarations.ENEMY_HEALTH, least=least_health)),
        armour=fields.value(declarations.ARMOUR),
        moves=tuple(map(_read_move, entries)),
        order=fields.value(declarations.ORDER, WEIGHTED if weighted else CYCLE),
        approximate=fields.value(declarations.APPROXIMATE),
    )


def _read_move(entry: Checked) -> Move:
    effect = read_effect(entry.fields)
    entry.report(validate_effect(effect, None))
    return Move(effect, entry.value(declarations.WEIGHT))


def read_rules(fields: Checked) -> Json:
    """The values of RULE_KEYS."""
    return fields.values(declarations.BATTLE_RULES)


def read_start(source: Source) -> BattleSetup:
    fields = source.open("deck", "opening", "enemies", "summons", "statuses", "starting_health", *RULE_KEYS)
    # A playtest adds its card to a deck that may be full.
    deck, opening = fields.pile("deck", PILE + 1, empty=False), tuple(card.id for card in fields.pile("opening"))
    for card_id in Counter(opening) - Counter(card.id for card in deck):
        fields.refuse(f"the deck has too few copies of {show(card_id)}", "opening")
    enemies = fields.children("enemies", "item", MOST_ENEMIES, empty=False)
    definitions = tuple(read_scripted_enemy(enemy.open(*SCRIPTED_ENEMY_KEYS)) for enemy in enemies)
    setup = BattleSetup(
        deck,
        definitions,
        opening=opening,
        statuses=read_statuses(fields),
        summons=_read_summons(fields),
        **read_rules(fields),
    )
    if fields.has("starting_health"):
        setup = replace(setup, starting_health=fields.number("starting_health", least=1, most=setup.health))
    return under(rulebook_for(source.rulebook or Format.EXTENDED), setup, source.library)


def _read_summons(fields: Checked) -> tuple[EnemyDefinition, ...]:
    entries = [source.open(*SCRIPTED_ENEMY_KEYS) for source in fields.children("summons", "item", MOST_SUMMONS)]
    return tuple(replace(read_scripted_enemy(entry), id=entry.id()) for entry in entries)


def write_start(setup: BattleSetup) -> Json:
    start = {
        "deck": [card.id for card in setup.deck],
        "opening": list(setup.opening),
        "enemies": [write_enemy(enemy) for enemy in setup.enemies],
        "summons": [write_enemy(enemy) for enemy in setup.summons],
        "statuses": write_statuses(setup.statuses),
        **{key: getattr(setup, key) for key in RULE_KEYS},
        "starting_health": setup.starting_health,
    }
    optional = ("opening", "summons", "statuses", "starting_health")
    return {key: value for key, value in start.items() if value or key not in optional}


def read_position(source: Source, seed: int) -> Game:
    fields = source.open("player", "enemies", "summons", "hand_size", "hand_rule", "turn")
    fields.number("turn", 0, most=0)
    player = fields.child("player").open(
        "health", "armour", "energy", "max_energy", "statuses", *_CONDITION_KEYS, *PILES
    )
    sources = fields.children("enemies", "item", MOST_ENEMIES, empty=False)
    enemies = [enemy.open(*SCRIPTED_ENEMY_KEYS, *_CONDITION_KEYS) for enemy in sources]
    piles = [player.pile(key) for key in PILES]
    setup = BattleSetup(
        deck=sum(piles, ()),
        enemies=tuple(read_scripted_enemy(enemy, least_health=0) for enemy in enemies),
        health=player.number("health", HEALTH),
        energy=player.number("energy", ENERGY),
        statuses=read_statuses(player),
        summons=_read_summons(fields),
        **fields.values(declarations.HAND_RULES),
    )
    setup = under(rulebook_for(source.rulebook or Format.EXTENDED), setup, source.library)
    # A plain battle can be in the middle of the built-in statuses, though it cannot start with any.
    plain = replace(setup, statuses=(), enemies=tuple(replace(enemy, statuses=()) for enemy in setup.enemies))
    if setup.rulebook or plain.is_scripted or player.has("exhaust_pile"):
        world = Rounds(setup, seed)
        for name, pile in zip(PILES, piles, strict=True):
            world.fill(world.piles[name], (setup.cards[card.id] for card in pile))
        _read_conditions([world.player, *world.enemies], [player, *enemies])
        return ScriptedBattle(world, ("show",))
    battle = Battle(plain, seed)
    battle.hand, battle.draw_pile, battle.discard_pile, _ = ([card.id for card in pile] for pile in piles)
    fighters = [battle.player, *battle.enemies]
    _read_conditions(fighters, [player, *enemies])
    for fighter, doses in zip(fighters, (setup.statuses, *(enemy.statuses for enemy in setup.enemies)), strict=True):
        fighter.set_statuses(write_statuses(doses))
    battle.pick_intents()
    battle.settle()
    return battle


def _read_conditions(fighters: Sequence[Stats], entries: Sequence[Checked]) -> None:
    """The player comes first."""
    player = fighters[0]
    player.max_energy = entries[0].number("max_energy", max(ENERGY, player.energy), least=player.energy)
    player.armour = entries[0].number("armour", 0)
    for fighter, fields in zip(fighters, entries, strict=True):
        fighter.max_health = fields.number("max_health", fighter.health, least=fighter.health)
        fighter.block = fields.number("block", 0)
        fighter.strength = fields.number("strength", 0, least=-limits.NUMBER)

"""A scripted battle as JSON, for its player."""

from collections import Counter
from contextlib import suppress

from cards.library.battle import write_effect

from ...protocol import Json
from ..rulebooks import skipped_effects
from .fighting import is_only_a_timer, status_name
from .forecast import forecast_enemy_turns, forecast_play
from .machine import MOST_INSTRUCTIONS, Endless
from .offers import handles
from .position import Position
from .rounds import Rounds
from .state import COOLING, Combatant

_NUMBERS = ("name", "health", "max_health", "block", "armour", "strength")


def view(battle: Position) -> Json:
    world = battle.world
    world.budget = MOST_INSTRUCTIONS
    player = _fighter(world, world.player) | {
        "energy": world.player.energy,
        "max_energy": world.player.max_energy,
        "hand": battle.hand,
        "undrawn": sorted(card.id for card in world.draw_pile),
        "discard_pile": [card.id for card in world.discard_pile],
        "exhaust_pile": [card.id for card in world.exhaust_pile],
        "cooling": [{"id": card.id, "rounds": card.due - world.round} for card in world.piles[COOLING]],
    }
    enemies = [
        _fighter(world, enemy)
        | {"intent": _intent(world, enemy), "approximate": world.definition_of(enemy).approximate}
        for enemy in world.enemies
    ]
    cards = {handle: battle.options[place] for handle, place in battle.places.items()}
    cards |= {handle: world.hand[offer.place] for handle, offer in battle.offers.items()}
    return {
        "result": world.result,
        "round": world.round,
        "phase": battle.phase,
        "picks": world.picks,
        "hand_rule": world.setup.hand_rule,
        "hand_size": world.setup.hand_size,
        "player": player,
        "enemies": enemies,
        # What each name in an answer means.
        "copies": {name: {"id": c.id, "cost": c.cost, "counter": c.counter} for name, c in sorted(cards.items())},
    }


def _fighter(world: Rounds, fighter: Combatant) -> Json:
    statuses = [
        {"type": name, "value": stacks, "duration": turns}
        for name, status in world.mechanics.statuses.items()
        if not status.declared.always
        for stacks, turns in fighter.doses.get(name, ())
    ]
    return {key: getattr(fighter, key) for key in _NUMBERS} | {"statuses": statuses}


def _intent(world: Rounds, enemy: Combatant) -> Json | None:
    """A named move comes with what it would take off the player now, defences included."""
    if not (move := world.shown_move(enemy)):
        return None
    if move.effect:
        return write_effect(move.effect)
    intent = {"name": move.name, "effects": list(map(write_effect, move.effects)), "damage": 0, "chance": True}
    with suppress(Endless):
        copy = world.try_move(enemy)
        intent |= {
            "damage": max(_effective_health(world.player) - _effective_health(copy.player), 0),
            "chance": copy.chanced,
        }
    return intent


def _effective_health(fighter: Combatant) -> int:
    return fighter.health + fighter.block + fighter.armour


def table(battle: Position) -> Json:
    """The view, with forecasts. They share one answer's instructions, and any beyond those are marked as uncertain."""
    world, shown = battle.world, view(battle)
    for fighter in (shown["player"], *shown["enemies"]):
        for dose in fighter["statuses"]:
            status = world.mechanics.statuses[dose["type"]]
            text = (status.declared.text or "").replace("{stacks}", str(dose["value"]))
            timer = is_only_a_timer(status, dose["value"], dose["duration"])
            dose |= {"name": status_name(status), "help": text, "only_a_timer": timer}
    world.budget = MOST_INSTRUCTIONS
    forecast = forecast_enemy_turns(battle)
    options = {handle: _option(battle, handle) for handle in battle.offers}
    hand = [options[handle] for handle in handles(world.hand, world.setup.cards)] if options else []
    return shown | {"forecast": forecast | {"hand": hand}, "choice": _choice(battle) if battle.waiting else None}


def _choice(battle: Position) -> Json:
    """What asks for a card, from which pile, and how many copies each answer stands for."""
    world = battle.world
    pile = next((name for name, pile in world.piles.items() if pile is battle.options[0].pile), "")
    copies = Counter(handles(battle.options, world.setup.cards))
    return {
        "asker": world.running[-1] if world.running else "",
        "pile": pile,
        # The order of the draw pile is hidden.
        "copies": dict(sorted(copies.items()) if pile == "draw_pile" else copies),
    }


def _option(battle: Position, handle: str) -> Json:
    offer, world = battle.offers[handle], battle.world
    held = world.hand[offer.place]
    card = held.definition
    plays = [forecast_play(world, offer.place, answer) for answer in offer.plays]
    option = {
        "id": card.id,
        "cost": offer.cost,
        "counter": held.counter,
        "plays": plays,
        "reason": str(offer.refusal) if offer.refusal else None,
    }
    skipped = skipped_effects(card, world.setup.rulebook)
    return option | {"not_simulated": skipped} if skipped else option

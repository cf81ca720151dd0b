"""A scripted battle as JSON, with forecasts that are found by playing on a copy."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from cards.library.battle import write_effect
from cards.library.scripts.instructions import Instruction, Op

from ...protocol import Answer, Event, Json
from ..rulebooks import skipped_effects
from ..setup import LAST_ROUND
from .fighting import is_only_a_timer, status_name
from .machine import MOST_INSTRUCTIONS, Endless, Waiting
from .offers import handles
from .rounds import Rounds
from .state import COOLING, Combatant

if TYPE_CHECKING:
    from .game import ScriptedBattle

#: Functions that cannot change anybody's health, even through a trigger other than the deal's own.
_HARMLESS = {"draw", "add", "move", "bury", "shuffle", "upgrade", "top", "len", "random", "random_item", "choose"}
_NUMBERS = ("name", "health", "max_health", "block", "armour", "strength")


def view(battle: "ScriptedBattle") -> Json:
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
        intent |= {"damage": max(_sturdiness(world.player) - _sturdiness(copy.player), 0), "chance": copy.chanced}
    return intent


def _sturdiness(fighter: Combatant) -> int:
    return fighter.health + fighter.block + fighter.armour


def table(battle: "ScriptedBattle") -> Json:
    """The view, with forecasts. They share one answer's instructions, and any beyond those are marked as uncertain."""
    world, shown = battle.world, view(battle)
    for fighter in (shown["player"], *shown["enemies"]):
        for dose in fighter["statuses"]:
            status = world.mechanics.statuses[dose["type"]]
            text = (status.declared.text or "").replace("{stacks}", str(dose["value"]))
            timer = is_only_a_timer(status, dose["value"], dose["duration"])
            dose |= {"name": status_name(status), "help": text, "only_a_timer": timer}
    world.budget = MOST_INSTRUCTIONS
    forecast = _enemy_turns(battle)
    options = {handle: _option(battle, handle) for handle in battle.offers}
    hand = [options[handle] for handle in handles(world.hand, world.setup.cards)] if options else []
    return shown | {"forecast": forecast | {"hand": hand}, "choice": _choice(battle) if battle.waiting else None}


def _choice(battle: "ScriptedBattle") -> Json:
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


def _try(world: Rounds, play: Callable[[Rounds], object]) -> Rounds | None:
    """A copy on which that was played, or None if there are no instructions left to make one."""
    try:
        copy = world.imagined()
    except Endless:
        return None
    try:
        play(copy)
    except (Waiting, Endless):
        copy.chanced = True
    world.budget = copy.budget
    return copy


def _option(battle: "ScriptedBattle", handle: str) -> Json:
    offer, world = battle.offers[handle], battle.world
    held = world.hand[offer.place]
    card = held.definition
    plays = [_play(world, offer.place, answer) for answer in offer.plays]
    option = {
        "id": card.id,
        "cost": offer.cost,
        "counter": held.counter,
        "plays": plays,
        "reason": str(offer.refusal) if offer.refusal else None,
    }
    skipped = skipped_effects(card, world.setup.rulebook)
    return option | {"not_simulated": skipped} if skipped else option


def _play(world: Rounds, place: int, answer: Answer) -> Json:
    copy = _try(world, lambda copy: copy.take(("play", place, (*answer, None)[2])))
    chance, hits = not copy or copy.chanced, []
    for index, (old, new) in enumerate(zip(world.enemies, (copy or world).enemies, strict=False)):
        damage, absorbed = max(old.health - new.health, 0), max(old.block + old.armour - new.block - new.armour, 0)
        if old.health and (damage or absorbed):
            hits.append(
                {"enemy": index, "damage": damage, "absorbed": absorbed, "lethal": not new.health, "chance": chance}
            )
    return {"action": answer, "hits": hits, "chance": chance}


def _enemy_turns(battle: "ScriptedBattle") -> Json:
    """If the turn ended now: each move's size and parts (None where none is made), whether those depend on chance,
    and the health that the player loses before acting again.
    """
    world = battle.world
    sizes: list[int | None] = [None] * len(world.enemies)
    parts: list[list[str] | None] = [None] * len(world.enemies)
    varies = [True] * len(world.enemies)

    def play(copy: Rounds) -> None:
        mover: int | None = None
        shown = copy.enemies[:]  # Without those that are summoned meanwhile.

        def note(event: Event) -> None:
            nonlocal mover
            if event.kind == "enemy_moved":
                if mover is not None:
                    varies[mover] = copy.chanced
                enemy = copy.enemies[event.data["fighter"]]
                mover = shown.index(enemy) if enemy in shown else None
                if mover is not None and (move := copy.shown_move(enemy)):
                    sizes[mover], parts[mover] = move.effect.value if move.effect else 0, []
            elif mover is not None and "brief" in event.data and copy.running == [shown[mover].last]:
                parts[mover] = moved = parts[mover] or []
                moved.append(event.data["brief"])
                sizes[mover] = event.data.get("size", sizes[mover])

        copy.listeners, copy.chanced = [note], battle.phase != "play"  # What the player is about to choose may matter.
        copy.end_turns()
        varies[:] = [each and copy.chanced for each in varies]
        copy.listeners = []
        if not copy.result and copy.round < LAST_ROUND:
            copy.round += 1
            copy.played = 0
            copy.chanced |= _awaits_next_moves(copy)
            if copy.start_turn(copy.player) and _deal_affects_health(copy):
                copy.ready_turn()

    if battle.phase == "over":
        return {"intents": sizes, "parts": parts, "varies": varies, "incoming": 0, "chance": True}
    copy = _try(world, play)
    incoming = max(world.player.health - (copy or world).player.health, 0)
    return {
        "intents": sizes,
        "parts": parts,
        "varies": varies,
        "incoming": incoming,
        "chance": not copy or copy.chanced,
    }


def _awaits_next_moves(world: Rounds) -> bool:
    """Whether the start of the player's turn asks who is `attacking`. A forecast must not choose the next moves."""
    statuses = world.statuses_of(world.player)
    scripts = (status.on.get(name) for status in statuses for name in ("turn_start", "turn_ready"))
    return any(script and Instruction(Op.GET, ("attacking", 0)) in script.instructions for script in scripts)


def _deal_affects_health(world: Rounds) -> bool:
    """Whether a script that the deal can set off could. Otherwise the hidden cards are no reason for doubt."""
    effects = (
        effect for pile in (world.draw_pile, world.discard_pile) for c in pile for effect in c.definition.effects
    )
    of_cards = (world.mechanics.effects.get(effect_type) for effect_type in {effect.type for effect in effects})
    scripts = [each.on.get("drawn") for each in of_cards if each]
    scripts += (each.on.get(name) for each in world.statuses_of(world.player) for name in ("card_drawn", "turn_ready"))
    return any(script and script.calls - _HARMLESS for script in scripts)

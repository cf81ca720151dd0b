"""What a card or the enemies' turn will really do, found by playing it on a copy of the battle."""

from collections.abc import Callable

from cards.library.scripts.instructions import Instruction, Op

from ...protocol import Answer, Event, Json
from ..setup import LAST_ROUND
from ..state import target_of
from .machine import Endless, Waiting
from .position import Position
from .rounds import Rounds

#: Functions that cannot change anybody's health, even through a trigger other than the deal's own.
_HARMLESS = {"draw", "add", "move", "bury", "shuffle", "upgrade", "top", "len", "random", "random_item", "choose"}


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


def forecast_play(world: Rounds, place: int, answer: Answer) -> Json:
    """What playing the card at that place in the hand would take off each enemy, and whether chance has a say."""
    copy = _try(world, lambda copy: copy.take(("play", place, target_of(answer))))
    chance, hits = not copy or copy.chanced, []
    for index, (old, new) in enumerate(zip(world.enemies, (copy or world).enemies, strict=False)):
        damage = max(old.health - new.health, 0)
        absorbed = max(old.block + old.armour - new.block - new.armour, 0)
        if old.health and (damage or absorbed):
            hits.append(
                {"enemy": index, "damage": damage, "absorbed": absorbed, "lethal": not new.health, "chance": chance}
            )
    return {"action": answer, "hits": hits, "chance": chance}


def forecast_enemy_turns(battle: Position) -> Json:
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

        copy.listeners = [note]
        copy.chanced = battle.phase != "play"  # What the player is about to choose may matter.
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
    """Whether drawing the next hand can change anyone's health. If not, the hidden cards leave the forecast certain."""
    effects = (
        effect for pile in (world.draw_pile, world.discard_pile) for c in pile for effect in c.definition.effects
    )
    of_cards = (world.mechanics.effects.get(effect_type) for effect_type in {effect.type for effect in effects})
    scripts = [each.on.get("drawn") for each in of_cards if each]
    scripts += (each.on.get(name) for each in world.statuses_of(world.player) for name in ("card_drawn", "turn_ready"))
    return any(script and script.calls - _HARMLESS for script in scripts)

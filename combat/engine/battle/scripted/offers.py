"""What the player may do with each card, and the name by which an answer means it."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass

from ...protocol import Answer, Refusal
from ..numbers import bounded
from .fighting import status_name
from .rounds import Rounds
from .state import Combatant, Copy


def handles(cards: Sequence[Copy], ids: Container[str]) -> list[str]:
    """A name for each card: its id for the first copy and those like it, then `id#2` for a changed one, and so on."""
    names: dict[tuple[str, int, int], str] = {}
    versions = Counter[str]()
    for card in cards:
        if (card.id, card.cost, card.counter) not in names:
            versions[card.id] += 1
            name = card.id if versions[card.id] == 1 else f"{card.id}#{versions[card.id]}"
            while name != card.id and name in ids:
                name += "#"
            names[card.id, card.cost, card.counter] = name
    return [names[card.id, card.cost, card.counter] for card in cards]


@dataclass(frozen=True)
class Offer:
    """A card in hand, at that place."""

    place: int
    cost: int
    plays: list[Answer]
    #: Why it cannot be played at all.
    refusal: Refusal | None


def offers(world: Rounds) -> dict[str, Offer]:
    """By handle."""
    found = {}
    for place, handle in enumerate(handles(world.hand, world.setup.cards)):
        if handle not in found:
            with world.within(world.hand[place].definition.name):
                found[handle] = _offer(world, place, handle)
    return found


def _offer(world: Rounds, place: int, handle: str) -> Offer:
    card, player = world.hand[place], world.player
    name, cost = card.definition.name, world.cost_of(card)
    if world.has(card, "unplayable"):
        return Offer(place, cost, [], Refusal("unplayable", f"{name} cannot be played."))
    for status in world.statuses_of(player):
        given = {"card": card, "stacks": bounded(player.stacks[status.declared.id])}
        if status.forbids and world.run(status.forbids, player, given):
            return Offer(place, cost, [], Refusal("forbidden", f"{status_name(status)} forbids playing {name}."))
    if cost > player.energy:
        reason = f"{name} costs {cost} energy; you have {player.energy}."
        return Offer(place, cost, [], Refusal("not_enough_energy", reason))
    plays: list[Answer]
    world.spent = cost
    if world.setup.is_aimed(card.definition):
        plays = [("play", handle, world.place_of(aim)) for aim in world.living() if _is_allowed(world, card, aim)]
    else:
        plays = [("play", handle)] if _is_allowed(world, card, None) else []
    world.spent = 0
    return Offer(place, cost, plays, None if plays else Refusal("not_allowed", f"{name}'s requirement is not met."))


def _is_allowed(world: Rounds, card: Copy, aim: Combatant | None) -> bool:
    """Whether each effect's `requires` holds, for at least one of that effect's targets."""
    for effect in card.definition.effects:
        if (scripts := world.mechanics.effects.get(effect.type)) and scripts.requires:
            targets = [world.player] if scripts.helpful else world.targets_of(effect, card, aim)
            givens = (world.given_to(effect, scripts, card, target) for target in targets)
            if not any(world.run(scripts.requires, world.player, given) for given in givens):
                return False
    return True

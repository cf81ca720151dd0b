"""What a card or the enemies' turn will really do, found by playing it on copies of the fighters."""

from collections.abc import Sequence
from copy import copy

from cards.library import CardDefinition, EffectDefinition

from ..protocol import Json
from .effects import attack_strength, play_card, resolve
from .fighters import Fighter


def forecast_card(card: CardDefinition, player: Fighter, enemies: Sequence[Fighter], target: int | None) -> list[Json]:
    """For each enemy that the card hurts at once: the health it loses, and what its block and armour lose."""
    after = [copy(enemy) for enemy in enemies]
    play_card(card, copy(player), after, target)
    hits = (
        {
            "enemy": index,
            "damage": old.health - new.health,
            "absorbed": old.block + old.armour - new.block - new.armour,
            "lethal": old.health > 0 and new.health == 0,
        }
        for index, (old, new) in enumerate(zip(enemies, after, strict=True))
    )
    return [hit for hit in hits if hit["damage"] or hit["absorbed"]]


def forecast_enemies(
    player: Fighter, enemies: Sequence[Fighter], moves: Sequence[EffectDefinition | None]
) -> tuple[list[int | None], int]:
    """If the turn ended now: each move's real size (None where none will be made), and the health that the player
    would lose before acting again, poison included.
    """
    victim = copy(player)
    victim.end_turn()
    sizes: list[int | None] = []
    survivors = 0
    for enemy, move in zip(map(copy, enemies), moves, strict=True):
        enemy.start_turn()
        survivors += enemy.health > 0
        if move is None or not enemy.health:
            sizes.append(None)
            continue
        sizes.append(attack_strength(move.value, enemy, victim) if move.type == "DAMAGE" else move.value)
        resolve(move, enemy, (victim,))
    lost = player.health - victim.health
    if survivors:
        poisoned, _ = victim.start_turn()
        lost += poisoned
    return sizes, lost

"""The enemies that scripts can bring into a fight."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from cards.library.rulebook import Rulebook, rulebook_for
from cards.library.scripts import ScriptError

from .moves import compiled
from .setup import EnemyDefinition, Move


def summoned_by_move(move: Move, rules: Rulebook | None) -> frozenset[str]:
    """The ids that the move's script quotes. A script that does not compile quotes none."""
    with suppress(ScriptError):
        if move.script is not None and (script := compiled(move, rulebook_for(rules)).script):
            return script.enemies
    return frozenset()


def summoned_by_rulebook(rules: Rulebook | None) -> set[str]:
    return {key for script in rulebook_for(rules).mechanics.scripts for key in script.enemies}


def summons_for(
    enemies: Iterable[EnemyDefinition], rules: Rulebook | None, find: Callable[[str], EnemyDefinition | None]
) -> tuple[EnemyDefinition, ...]:
    """Each enemy that these or the rulebook can summon, and those that it can, and so on, in the order of their ids."""

    def named_by(enemy: EnemyDefinition) -> Iterator[str]:
        return (key for move in enemy.moves for key in summoned_by_move(move, rules))

    wanted = [*summoned_by_rulebook(rules), *(key for enemy in enemies for key in named_by(enemy))]
    found: dict[str, EnemyDefinition] = {}
    while wanted:
        if (key := wanted.pop()) not in found and (enemy := find(key)):
            found[key] = replace(enemy, id=key)
            wanted += named_by(enemy)
    return tuple(found[key] for key in sorted(found))

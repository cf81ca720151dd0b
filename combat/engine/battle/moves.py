"""An enemy's move with its scripts compiled."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from cards.library.rulebook import Rulebook
from cards.library.scripts import Script, compile_script

if TYPE_CHECKING:
    from .setup import Move


class MoveScripts(NamedTuple):
    script: Script | None
    when: Script | None
    weight: Script | None


@lru_cache(maxsize=1024)
def compiled(move: "Move", rulebook: Rulebook) -> MoveScripts:
    """Raises ScriptError for a move that was made in code and is outside the language."""
    scopes = rulebook.mechanics.scopes
    parts = ((move.script, scopes.move()), (move.when, scopes.move_choice()), (move.weighing, scopes.move_choice()))
    return MoveScripts(*(None if text is None else compile_script(text, scope) for text, scope in parts))

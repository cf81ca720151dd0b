"""An enemy's move, and its compiled scripts."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from cards.library import EffectDefinition
from cards.library.rulebook import Rulebook
from cards.library.rulebook.script_fields import ScriptText
from cards.library.scripts import Script, compile_script

from .move_effects import rules_for_move


@dataclass(frozen=True, slots=True)
class Move:
    """One effect, or else a name with either several effects or a script."""

    effect: EffectDefinition | None
    weight: int = 1
    name: str = ""
    effects: tuple[EffectDefinition, ...] = ()
    script: ScriptText | None = None
    when: ScriptText | None = None
    #: An expression that stands in for `weight`.
    weighing: ScriptText | None = None

    @property
    def title(self) -> str:
        """What `last` and `intend` call it."""
        return self.effect.type if self.effect else self.name

    @property
    def all_effects(self) -> tuple[EffectDefinition, ...]:
        return (self.effect,) if self.effect else self.effects

    def is_plain(self, rules: Rulebook) -> bool:
        """Whether it is one built-in effect, with no expression."""
        if self.when or self.weighing or not self.effect:
            return False
        return rules_for_move(rules, self.effect.type).is_built_in(self.effect)


class MoveScripts(NamedTuple):
    script: Script | None
    when: Script | None
    weight: Script | None


@lru_cache(maxsize=1024)
def compiled(move: Move, rulebook: Rulebook) -> MoveScripts:
    """Raises ScriptError for a move that was made in code and is outside the language."""
    scopes = rulebook.mechanics.scopes
    parts = ((move.script, scopes.move()), (move.when, scopes.move_choice()), (move.weighing, scopes.move_choice()))
    return MoveScripts(*(None if text is None else compile_script(text, scope) for text, scope in parts))

"""One of an enemy's moves: a single effect, or a name with several effects or a script."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

from django.db import models

from cards.library import EffectDefinition, Problem, Rulebook, limits
from cards.library.effects import EFFECTS
from cards.library.fields import ListOf
from cards.library.rulebook import rulebook_for
from cards.library.rulebook.effect_lists import effect_types_of
from cards.library.rulebook.script_fields import ScriptField, ScriptText
from cards.library.scripts import ScriptError, compile_script
from cards.library.validation import faults
from cards.models.base import within
from cards.models.columns import Constant
from cards.models.rows import choices
from combat.engine.battle import Move
from combat.engine.battle.enemy_files import write_move
from combat.engine.battle.move_effects import rules_for_move
from combat.engine.declarations import NAME, WEIGHT

from .content import CheckedRow, in_bounds
from .documents import effect_of, script_text, spell_move

_EFFECTS = ListOf("effects", noun="effect", most=limits.EFFECTS, may_be_empty=True)


class EnemyMove(CheckedRow):
    declared = (WEIGHT,)
    follows_rulebook = True

    enemy = models.ForeignKey("combat.Enemy", models.CASCADE, related_name="moves")
    # No default: the admin drops a new row whose values all equal their defaults.
    type = Constant(max_length=limits.KEY, choices=choices(EFFECTS), blank=True)
    value = models.IntegerField(null=True, blank=True)
    duration = models.IntegerField(default=0, help_text="In turns.")
    #: The parameters that the rulebook gives its type.
    params = models.JSONField(default=dict, blank=True, editable=False)
    #: A move with a name has no type. It has a script or, without one, its effects as a file lists them.
    name = models.CharField(max_length=limits.NAME, blank=True)
    effects = models.JSONField(default=list, blank=True, editable=False)
    script = models.TextField(blank=True)
    when = models.TextField(blank=True)
    weight = models.IntegerField(default=1, help_text="How likely it is, when moves come at random.")
    #: An expression that stands in for `weight`.
    weighing = models.TextField(blank=True)

    class Meta:
        ordering = ("pk",)
        verbose_name = "move"
        constraints = [
            models.CheckConstraint(name="move_numbers", condition=within("duration", 0) & in_bounds([WEIGHT])),
            models.CheckConstraint(
                name="move_kind",
                condition=(models.Q(name="", value__isnull=False) & ~models.Q(type=""))
                | (models.Q(type="") & ~models.Q(name="")),
            ),
        ]

    def __str__(self) -> str:
        return self.name or str(self.effect)

    @property
    def spelled(self) -> str:
        """All of it, as history shows it."""
        return spell_move(write_move(self.definition, with_weight=True))

    @property
    def effect(self) -> EffectDefinition:
        """That of a move without a name."""
        return effect_of({**self.params, "type": self.type, "value": self.value, "duration": self.duration})

    @property
    def definition(self) -> Move:
        return Move(
            effect=self.effect if self.type or not self.name else None,
            weight=self.weight,
            name=self.name,
            effects=tuple(map(effect_of, self.effects)),
            script=_as_written(self.script),
            when=_as_written(self.when),
            weighing=self.weighing or None,
        )

    @classmethod
    def from_entry(cls, entry: Mapping[str, Any], **others: object) -> Self:
        rest = dict(entry)
        move = cls(script=script_text(rest.pop("script", "")), when=script_text(rest.pop("when", "")), **others)
        weight = rest.pop("weight", 1)
        move.weight, move.weighing = (1, weight) if isinstance(weight, str) else (weight, "")
        if "type" in rest:
            move.type = rest.pop("type")
            move.value = rest.pop("value", None)
            move.duration = rest.pop("duration", 0)
            move.params = rest
        else:
            move.name, move.effects = rest.get("name", ""), rest.get("effects", [])
        return move

    def problems_under(self, rules: Rulebook | None) -> Iterator[Problem]:
        if self.type or not self.name:
            yield from effect_problems(self.effect, rules)
            if self.name or self.effects or self.script:
                yield Problem("a move with a type has no name, effects or script", ("type",))
        else:
            yield from faults(name=NAME.fault(self.name), effects=_EFFECTS.fault(self.effects))
            for index, effect in enumerate(map(effect_of, self.effects)):
                yield from (problem.under("effects", index) for problem in effect_problems(effect, rules))
            if self.effects and self.script:
                yield Problem("a move has either effects or a script", ("script",))
        yield from self.script_problems(rules)

    def script_problems(self, rules: Rulebook | None) -> Iterator[Problem]:
        """What is wrong with its script, its condition and its weight."""
        yield from super().problems_under(rules)
        scopes = rulebook_for(rules).mechanics.scopes
        scripts = (("script", self.script), ("when", self.when), ("weight", self.weighing))
        for key, text in ((key, text) for key, text in scripts if text):
            if problems := ScriptField(key).problems(text):
                yield from problems
                continue
            try:
                compile_script(text, scopes.move() if key == "script" else scopes.move_choice())
            except ScriptError as error:
                yield Problem(str(error), (key,))


def effect_problems(effect: EffectDefinition, rules: Rulebook | None) -> list[Problem]:
    return effect_types_of(rules_for_move(rules, effect.type)).problems(effect)


def _as_written(text: str) -> ScriptText | None:
    """A script as a file has it: one line as text, and several as a list."""
    return tuple(text.split("\n")) if "\n" in text else text or None

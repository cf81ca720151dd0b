"""What a rulebook's declarations come to: a field to read and check values by, and an effect's kind."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Any

from .. import limits
from ..definitions import Format, Target, label
from ..fields import AnyJson, Choice, Field, Flag, Id, ListOf, Number, Schema, Text
from .declarations import EffectDeclaration, FieldDeclaration


class Duration(Enum):
    NEVER = "never"
    ALWAYS = "always"
    OPTIONAL = "optional"


@dataclass(frozen=True, slots=True)
class EffectKind:
    helpful: bool
    #: Its rules text, in the language of `sentences`.
    sentence: str
    #: What its amount is called in written text, as a regular expression: the "damage" of "6 damage".
    nouns: str
    #: Other words that mention it, which its amount may follow: the "hit" of "Hit for 6".
    verbs: str = ""
    duration: Duration = Duration.NEVER
    #: In `EFFECTS`: whether the base format lacks it.
    extended: bool = False
    #: False where the game ignores the value.
    scales: bool = True
    #: The rules text of an effect with an optional duration, when it has one.
    timed_sentence: str = ""
    params: tuple[Field, ...] = ()
    least: int = 1
    most: int = limits.NUMBER

    def duration_in(self, format: Format | None) -> Duration:
        return Duration.NEVER if self.duration is Duration.OPTIONAL and format == Format.BASE else self.duration

    def suits(self, target: str) -> bool:
        return self.helpful == (target == Target.SELF)


@dataclass(frozen=True)
class CardReference(Id):
    """The id of another card. It follows that card when it is renamed."""

    def schema(self) -> Schema:
        return super().schema() | {"description": "Another card's id."}


def field_for(declared: FieldDeclaration, statuses: tuple[str, ...]) -> Field:
    options: dict[str, Any] = {
        "required": declared.required,
        "default": declared.default,
        "private": declared.private,
        "label": declared.label or "",
        "help": declared.help or "",
    }
    match declared.kind:
        case "number":
            least = -limits.NUMBER if declared.min is None else declared.min
            return Number(declared.key, least, limits.NUMBER if declared.max is None else declared.max, **options)
        case "choice":
            return Choice(declared.key, declared.choices, **options)
        case "status":
            return Choice(declared.key, statuses, **options)
        case "list":
            return ListOf(declared.key, declared.choices, **options)
    plain = {"flag": Flag, "text": Text, "card": CardReference, "json": AnyJson}[declared.kind]
    field: Field = plain(declared.key, **options)
    return field


def kind_for(declared: EffectDeclaration, statuses: tuple[str, ...]) -> EffectKind:
    name = label(declared.type)
    return EffectKind(
        helpful=declared.helpful,
        sentence=declared.text or _plain_sentence(declared, timed=declared.duration == "always"),
        timed_sentence=declared.timed_text or ("" if declared.text else _plain_sentence(declared, timed=True)),
        nouns=_any_of(declared.nouns or (name.lower(),)),
        verbs=_any_of(declared.verbs),
        duration=Duration(declared.duration),
        scales=not declared.value.ignored,
        params=tuple(field_for(parameter, statuses) for parameter in declared.params),
        least=declared.value.min,
        most=declared.value.max,
    )


def _plain_sentence(declared: EffectDeclaration, *, timed: bool) -> str:
    """What an effect without a sentence of its own says: `Draw {value}.`"""
    words = [label(declared.type)]
    if not declared.value.ignored:
        words.append("{value}")
    if timed:
        words.append("for {turns}")
    return f"{' '.join(words)}."


def _any_of(words: tuple[str, ...]) -> str:
    return "|".join(map(re.escape, words))

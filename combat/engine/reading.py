"""Reading scenarios and content: the card reader's forgiveness and its value rules, in one step.

A bad value is noted with its place, and a harmless one stands in for it. So a reader is straight-line code, and one
pass finds every problem. Its result must be dropped if there were errors.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cards.library import CardLibrary, CardService, limits
from cards.library.fields import Choice, Field, Flag, Id, Line, ListOf, Number, Text
from cards.library.problems import Level, Location, Problem, refuse_errors, show
from cards.library.repairs import Fields
from cards.library.rulebook import Rulebook
from cards.library.values import REQUIRED, id_fault

from .upgrades import find_card

#: The most cards in a deck or a pile.
PILE = 1_000


@dataclass(frozen=True)
class Source:
    """A JSON value that should be an object, and where it was found."""

    raw: object
    problems: list[Problem]
    library: CardService[Any] = CardLibrary(())  # noqa: RUF009
    path: Location = ()
    #: That of the library's cards. None for either released format.
    rulebook: Rulebook | None = None

    def open(self, *keys: str, others: Level = Level.ERROR) -> "Checked":
        """The object, which may have these keys."""
        return Checked(self, keys, others)


class Checked:
    """One object's values. A key without a default is required."""

    def __init__(self, source: Source, keys: tuple[str, ...], others: Level) -> None:
        if len(source.problems) > limits.ERRORS and source.problems[-1].is_error:
            refuse_errors([Problem("the file has too many problems, so only its start was checked"), *source.problems])
        self.library, self.path, self.rulebook = source.library, source.path, source.rulebook
        if isinstance(source.raw, dict):
            self.fields = Fields(source.raw, keys, source.problems, source.path, others=others)
        else:
            source.problems.append(Problem(f"must be an object, got {show(source.raw)}", source.path))
            self.fields = Fields({}, keys, [])  # That its keys are missing too goes without saying.

    def has(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def refuse(self, message: str, *steps: str | int) -> None:
        self.report([Problem(message, steps)])

    def report(self, problems: Iterable[Problem]) -> None:
        self.fields.problems.extend(problem.under(*self.path) for problem in problems)

    def value(self, field: Field, default: Any = None) -> Any:
        """A declared field's value. A `default` takes the place of the field's own."""
        value = field.read(self.fields)
        default = field.default if default is None else default
        if value is None and default is not None:
            return default
        if fault := field.fault(value):
            self.refuse(fault, field.key)
            return _stand_in(field, default)
        return value

    def values(self, fields: Iterable[Field]) -> dict[str, Any]:
        return {field.key: self.value(field) for field in fields}

    def number(self, key: str, default: int | None = None, least: int = 0, most: int = limits.NUMBER) -> int:
        return int(self.value(Number(key, least, most), default))

    def id(self, key: str = "id", default: str | None = None) -> str:
        return str(self.value(Id(key), default))

    def line(self, key: str, default: str | None = None) -> str:
        return str(self.value(Line(key), default))

    def text(self, key: str) -> str:
        return str(self.value(Text(key), ""))

    def choice(self, key: str, choices: tuple[str, ...], default: str | None = None) -> str:
        return str(self.value(Choice(key, choices), default))

    def flag(self, key: str) -> bool:
        return bool(self.value(Flag(key), False))

    def items(self, key: str, noun: str, most: int, *, empty: bool = True) -> list[Any]:
        return list(self.value(ListOf(key, noun=noun, most=most, may_be_empty=empty), () if empty else None))

    def child(self, key: str) -> Source:
        """A nested object. One that is left out is empty."""
        return self._source(self.fields.get(key) if self.has(key) else {}, key)

    def children(self, key: str, noun: str, most: int, *, empty: bool = True) -> list[Source]:
        return [self._source(raw, key, index) for index, raw in enumerate(self.items(key, noun, most, empty=empty))]

    def _source(self, raw: object, *steps: str | int) -> Source:
        return Source(raw, self.fields.problems, self.library, (*self.path, *steps), self.rulebook)

    def card(self, key: str, *, required: bool = False) -> Any:
        """The definition that an id names, or None."""
        return self._find(self.fields.get(key), key) if required or self.has(key) else None

    def pile(self, key: str, most: int = PILE, *, empty: bool = True) -> tuple[Any, ...]:
        """The definitions that a list of ids names."""
        found = (self._find(raw, key, index) for index, raw in enumerate(self.items(key, "card", most, empty=empty)))
        return tuple(filter(None, found))

    def _find(self, card_id: object, *steps: str | int) -> Any:
        if fault := id_fault(card_id):
            self.refuse(fault if card_id is not None else f"a card's id {REQUIRED}", *steps)
            return None
        card = find_card(self.library, str(card_id))
        if card is None:
            self.refuse(f"there is no card with the id {show(card_id)}", *steps)
        return card


def _stand_in(field: Field, default: Any) -> Any:
    if isinstance(field, Number):
        return default or field.least
    return field.choices[0] if isinstance(field, Choice) else field.empty

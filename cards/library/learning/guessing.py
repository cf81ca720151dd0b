"""Which kind of field holds the values that a file has."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from .. import limits
from ..problems import Problem
from ..repairs import Fields
from ..rulebook import FieldDeclaration
from ..rulebook.kinds import field_for
from .survey import Spellings, Uses

_CONSTANT = re.compile(r"[A-Z][A-Z0-9_]*")
#: Keys that suggest a card. Values alone are not enough: a sound named `strike` must not follow that card's rename.
_ABOUT_A_CARD = re.compile(r"card|token|upgrade|(?:^|[\W_])id$|[a-z]Id$", re.IGNORECASE)
_MOST_CHOICES = 30


def possible_fields(
    key: str, uses: Uses, card_ids: Collection[str], statuses: tuple[str, ...]
) -> list[FieldDeclaration]:
    """Each declaration that takes all of the values, the likeliest first. The last is always `json`."""
    given = [(value, card_id) for value, card_id in zip(uses.values, uses.cards, strict=True) if value is not None]
    values = [value for value, _ in given]
    kinds: list[str] = []
    if values and all(isinstance(value, str) for value in values):
        kinds = ["text", "choice", "card", "status"]
        if all(value in card_ids and value != own for value, own in given) and _ABOUT_A_CARD.search(key):
            kinds.insert(0, "card")
        elif all(map(_CONSTANT.fullmatch, values)) and 1 < len(set(values)) <= _MOST_CHOICES:
            kinds.insert(0, "choice")
    elif values:
        kinds = ["flag", "number", "list"]
    candidates = (_declared(key, kind, values) for kind in dict.fromkeys(kinds))
    fitting = [declared for declared in candidates if declared and keeps_all(declared, values, statuses)]
    return [*fitting, FieldDeclaration(key, "json")]


def _declared(key: str, kind: str, values: list[Any]) -> FieldDeclaration | None:
    if kind != "choice":
        return FieldDeclaration(key, kind)
    choices = _as_choices(values)
    return FieldDeclaration(key, kind, choices=choices) if choices else None


def _as_choices(values: list[Any]) -> tuple[str, ...]:
    """The distinct values, or nothing if they cannot be a rulebook's choices."""
    if not all(isinstance(value, str) and value == value.strip() and 0 < len(value) <= limits.KEY for value in values):
        return ()
    choices = tuple(dict.fromkeys(map(Spellings(()), values)))
    return choices if len(choices) <= limits.CHOICES and all(map(str.isprintable, choices)) else ()


def keeps_all(
    declared: FieldDeclaration, values: list[Any], statuses: tuple[str, ...], *, repairing: bool = False
) -> bool:
    """Whether the field takes every value: as it stands or, with `repairing`, as reading would mend it."""
    field = field_for(declared, statuses)
    for value in {repr(value): value for value in values if value is not None}.values():
        notes: list[Problem] = []
        read = field.read(Fields({field.key: value}, (field.key,), notes))
        if (notes and not repairing) or any(problem.is_error for problem in field.problems(read)):
            return False
    return True


def widened(declared: FieldDeclaration, uses: Uses, cards: int, statuses: tuple[str, ...]) -> FieldDeclaration:
    """The least change to a declaration after which it takes these values. `cards` is how many could have had one."""
    values = [value for value in uses.values if value is not None]
    if declared.required and len(values) < cards:
        declared = replace(declared, required=False)
    if keeps_all(declared, values, statuses, repairing=True):
        return declared
    wider = declared
    if declared.kind == "number" and all(type(value) is int for value in values):
        least = None if declared.min is None else min(declared.min, *values)
        most = None if declared.max is None else max(declared.max, *values)
        wider = replace(declared, min=least, max=most)
    elif declared.choices:
        items = [item for value in values for item in (value if isinstance(value, list) else [value])]
        wider = replace(declared, choices=_as_choices([*declared.choices, *items]) or declared.choices)
    if keeps_all(wider, values, statuses, repairing=True):
        return wider
    return replace(declared, kind="json", choices=(), min=None, max=None)

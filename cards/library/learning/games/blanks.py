"""What a game writes under a key when a card has nothing for it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from ...layouts.exact import is_whole_number, whole
from ...rulebook.layout import Layout
from ...values import is_blank
from ..lessons import FIELD
from .columns import Column
from .meanings import COPY, FLAT, SLOT_TYPE, SLOT_VALUE
from .words import is_in

NO_EFFECT = "none, null, nothing, 0, -, 无"


def blank_of(column: Column, meaning: str, layout: Layout) -> Mapping[str, Any]:
    """What the key holds on a card that has nothing for it, if the game writes it even then."""
    empties = [value for value in column.values if _is_empty(value, meaning)]
    lacking = column.total - len(column.values)
    if meaning == FLAT and not empties and not lacking and column.is_numbers and column.least == -1:
        empties = [value for value in column.values if whole(value) == -1]  # The game has no other way to say none.
    if empties and len(empties) > lacking and meaning != FIELD:
        return {column.key: commonest(empties)}
    if lacking or meaning in ("id", COPY, "name", "cost", "type", "rarity", "target", "upgrade", "lore"):
        return {}
    if meaning == FIELD:
        return _blank_field(column, layout)
    if meaning == "effects":
        return {column.key: {"list": [], "map": {}, "json": "[]"}.get(layout.effect_form, "")}
    return {column.key: 0 if meaning in (FLAT, SLOT_VALUE) else ""}


def _is_empty(value: Any, meaning: str) -> bool:
    if meaning in (FLAT, SLOT_VALUE):
        return is_blank(value) or whole(value) == 0
    if meaning == SLOT_TYPE:
        return is_blank(value) or is_in(NO_EFFECT, value)
    return meaning != "cost" and (is_blank(value) or value in ([], {}, "[]") or (meaning == "upgrade" and not value))


def commonest(values: list[Any]) -> Any:
    """The commonest of the values, with `0.0` as `0`, since a rulebook keeps no spelling of a number."""
    [(spelling, _)] = Counter(map(repr, values)).most_common(1)
    value = next(each for each in values if repr(each) == spelling)
    return whole(value) if is_whole_number(value) else value


def _blank_field(column: Column, layout: Layout) -> Mapping[str, Any]:
    """What a new card gets for a field that every card has: the one text that all share, or else an empty value."""
    if column.total < 2:
        return {}
    if layout.is_csv and (column.is_numbers or column.is_flags):
        return {column.key: 0 if column.is_numbers else False}
    if column.is_text and len(column.distinct) == 1 and column.coverage == 1:
        return {column.key: column.distinct[0]}
    if None in column.values:
        return {column.key: None}
    kinds = {type(value) for value in column.values}
    for kind in (str, int, bool, list, dict):
        if kinds == {kind}:
            return {column.key: kind()}  # Its empty value.
    return {}

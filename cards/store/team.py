"""Sets, notes and Draft on their way to a spreadsheet and back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cards.library.diff import Difference, differences
from cards.library.merge import Merger
from cards.library.problems import Problem
from cards.library.reader import CardFile
from cards.library.sheets.table import SheetFile
from cards.library.team import DEFAULTS, TeamValues
from cards.models import Stored

_ATTRIBUTES = {"set": "card_set", "draft": "draft", "notes": "notes"}


def _values(stored: Stored) -> dict[str, Any]:
    return {key: getattr(stored, name) for key, name in _ATTRIBUTES.items()}


def team_values(cards: Sequence[Stored]) -> TeamValues:
    """Those of the three that some card uses, for every card. Empty if none does."""
    used = {key: name for key, name in _ATTRIBUTES.items() if any(getattr(stored, name) for stored in cards)}
    return {s.card.id: {key: getattr(s, name) for key, name in used.items()} for s in cards} if used else {}


def team_in(file: CardFile[Any]) -> TeamValues:
    """The game's file has none."""
    return file.team.values if isinstance(file, SheetFile) else {}


def with_team_values(
    cards: Sequence[Stored],
    file: TeamValues,
    ids: Mapping[str, str],
    base: TeamValues | None = None,
    merger: Merger | None = None,
) -> list[Stored]:
    """The cards, with what the file has a column for. With a `base`, only what was edited in the file since.

    `ids` has the id that each of the file's cards has among `cards`.
    """
    if not file:
        return list(cards)
    ids_in_file = {ours: theirs for theirs, ours in ids.items()}
    result = []
    for stored in cards:
        card_id = ids_in_file.get(stored.card.id, "")
        values = dict(file.get(card_id, {}))
        if base is not None and merger and stored.pk:
            was, now = {**DEFAULTS, **base.get(card_id, {})}, _values(stored)
            values = {
                key: merger.merge(stored.card.id, was[key], now[key], value, (key,)) for key, value in values.items()
            }
        result.append(replace(stored, **{_ATTRIBUTES[key]: value for key, value in values.items()}))
    return result


def team_differences(old: TeamValues, new: TeamValues) -> dict[str, list[Difference]]:
    found = {
        card_id: differences(*({**DEFAULTS, **side.get(card_id, {})} for side in (old, new)))
        for card_id in {**old, **new}
    }
    return {card_id: some for card_id, some in found.items() if some}


def foreign_team_edits(file: TeamValues, base: TeamValues, ours: TeamValues) -> Iterator[Problem]:
    """What was done to the file's columns since `base` that our cards lack."""
    for card_id, values in file.items():
        was, now = ({**DEFAULTS, **side.get(card_id, {})} for side in (base, ours))
        edited = {key: value for key, value in values.items() if value not in (was[key], now[key])}
        if found := differences({key: was[key] for key in edited}, edited):
            yield Problem(f"was changed in the file: {', '.join(map(str, found))}", owner=f"card {card_id}")

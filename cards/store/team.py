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


def _row(team: TeamValues, card_id: str) -> dict[str, Any]:
    """The card's set, Draft mark and notes, with the default for each that `team` lacks."""
    return {**DEFAULTS, **team.get(card_id, {})}


def team_values(cards: Sequence[Stored]) -> TeamValues:
    """Each card's set, Draft mark and notes, by id. Any of the three that no card uses is left out."""
    used = {key: name for key, name in _ATTRIBUTES.items() if any(getattr(stored, name) for stored in cards)}
    if not used:
        return {}
    return {stored.card.id: {key: getattr(stored, name) for key, name in used.items()} for stored in cards}


def team_in(file: CardFile[Any]) -> TeamValues:
    """The sets, Draft marks and notes in a spreadsheet. The game's file has none."""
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
            was, now = _row(base, card_id), _values(stored)
            values = {
                key: merger.merge(stored.card.id, was[key], now[key], value, (key,)) for key, value in values.items()
            }
        result.append(replace(stored, **{_ATTRIBUTES[key]: value for key, value in values.items()}))
    return result


def team_differences(old: TeamValues, new: TeamValues) -> dict[str, list[Difference]]:
    by_card = {}
    for card_id in {**old, **new}:
        if found := differences(_row(old, card_id), _row(new, card_id)):
            by_card[card_id] = found
    return by_card


def foreign_team_edits(file: TeamValues, base: TeamValues, ours: TeamValues) -> Iterator[Problem]:
    """What was done to the file's columns since `base` that our cards lack."""
    for card_id, values in file.items():
        was, now = _row(base, card_id), _row(ours, card_id)
        edited = {key: value for key, value in values.items() if value not in (was[key], now[key])}
        if found := differences({key: was[key] for key in edited}, edited):
            yield Problem(f"was changed in the file: {', '.join(map(str, found))}", owner=f"card {card_id}")

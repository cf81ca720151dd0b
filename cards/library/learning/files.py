"""Reading a file of battle cards by the rulebook that it needs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..containers import is_sheet, is_workbook, read_file, refuse_unsupported_suffix
from ..definitions import CardDefinition
from ..layouts.documents import refuse_resource_file
from ..layouts.exact import Json
from ..layouts.files import is_game_file
from ..problems import CardLoadError, Level, Problem
from ..progress import Track, untracked
from ..reading.card_file import CardFile
from ..reading.json_cards import json_entries, read_entries
from ..rulebook import Rulebook, Rules
from ..shapes import BATTLE, Shape
from ..sheets.table import SheetFile
from .games.finding import is_near_ours
from .games.learner import learn_game_file
from .learner import learn
from .lessons import Corrections, Learnt, Lesson, Topic, Undecided
from .namesakes import with_namesakes
from .survey import objects_in


def unlearnt(
    name: str, data: bytes, rulebook: Rulebook, *, encoding: str | None = None, partial: bool = False
) -> Learnt | None:
    """What learning would make of a file that was refused, or None if it would not help."""
    try:
        file, learnt = read_learning(name, data, rulebook, encoding=encoding, partial=partial)
    except Undecided as open_question:
        return Learnt(rulebook, open_question.lessons, is_new_game=True) if open_question.lessons else None
    except CardLoadError:
        return None
    if learnt.has_new_names or (learnt.lessons and not any(p.is_error for p in file.problems(learnt.rulebook))):
        return learnt
    return None


def read_learning(
    name: str,
    data: bytes,
    rulebook: Rulebook,
    track: Track = untracked,
    *,
    encoding: str | None = None,
    partial: bool = False,
    corrections: Corrections | None = None,
) -> tuple[CardFile[CardDefinition], Learnt]:
    """The file, read by what was learnt from it. Raises CardLoadError if that makes no valid rulebook.

    A spreadsheet teaches types, rarities and effect types, and never a column.
    """
    corrections = corrections or Corrections()
    refuse_resource_file(data)
    refuse_unsupported_suffix(name)
    if not partial and is_of_another_game(name, data, rulebook, encoding):
        return learn_game_file(name, data, rulebook, track, encoding=encoding, corrections=corrections)
    if is_sheet(name):
        learnt = learn(_sheet_entries(name, data, rulebook, encoding, partial), rulebook, corrections)
        learnt = with_namesakes(learnt, corrections)
        learnt.refuse_invalid_rulebook()
        lessons = tuple(replace(lesson, known=()) for lesson in learnt.lessons)  # A misspelling is mended in the sheet.
        file = read_file(name, data, BATTLE, encoding=encoding, partial=partial, rulebook=learnt.rulebook)
        return file, replace(learnt, lessons=lessons)
    entries, notes = json_entries(data, encoding)
    learnt = learn(entries, rulebook, corrections)
    misspelt = _misspelt(learnt, corrections)
    if misspelt:
        for lesson, meant in _parameters_first(misspelt):
            _respell(entries, lesson, meant)
            message = f"read {lesson.name} as {meant}. The file still has to be mended, or the game may refuse it"
            notes.append(Problem(message, level=Level.WARNING, code="misspelt"))
        learnt = replace(learn(entries, rulebook, corrections), misspelt=tuple(misspelt))
    learnt = with_namesakes(learnt, corrections)
    learnt.refuse_invalid_rulebook()
    file = read_entries(entries, BATTLE, track, rulebook=learnt.rulebook)
    file.notes += notes
    return file, learnt


def is_of_another_game(name: str, data: bytes, rulebook: Rulebook, encoding: str | None = None) -> bool:
    """Whether the file goes by a layout: the rulebook's, or one that is still to be learnt."""
    if is_workbook(name):
        return False
    return is_game_file(name, rulebook, data) or not is_near_ours(name, data, encoding)


def read_any_version(name: str, data: bytes, shape: Shape[Any], rulebook: Rules, encoding: str | None) -> CardFile[Any]:
    """A file to compare with, which may have what a game's own rulebook lacks now."""
    if shape is not BATTLE or not isinstance(rulebook, Rulebook) or rulebook.is_format:
        return read_file(name, data, shape, encoding=encoding)
    file, _ = read_learning(name, data, rulebook, encoding=encoding)
    return file


def _sheet_entries(name: str, data: bytes, rulebook: Rulebook, encoding: str | None, partial: bool) -> list[object]:
    file = read_file(name, data, BATTLE, encoding=encoding, partial=partial, rulebook=rulebook)
    assert isinstance(file, SheetFile)
    entries = [file.json_of(cells, []) for cells in file.rows]
    if partial:  # What its upgrades and fields lack is only left as it is.
        whole = ("id", "type", "rarity", "target", "cost", "effects")
        entries = [{key: entry[key] for key in whole if key in entry} for entry in entries]
    return list(entries)


def _misspelt(learnt: Learnt, corrections: Corrections) -> list[tuple[Lesson, str]]:
    """Each lesson that a person says is about a misspelling, with the name that was meant."""
    answers = [(lesson, corrections.meant.get(lesson.key, "")) for lesson in learnt.lessons]
    return [(lesson, meant) for lesson, meant in answers if meant in lesson.known]


def _parameters_first(misspelt: list[tuple[Lesson, str]]) -> list[tuple[Lesson, str]]:
    """The order to respell in: a parameter is found by its effect type's name, which may be respelt too."""
    parameters = [(lesson, meant) for lesson, meant in misspelt if lesson.topic is Topic.PARAMETER]
    return parameters + [pair for pair in misspelt if pair not in parameters]


def _respell(entries: Sequence[object], lesson: Lesson, meant: str) -> None:
    """Puts the name that was meant in place of a misspelt one, throughout the cards' JSON."""
    cards = list(objects_in(list(entries)))
    sides = [*cards, *objects_in([card.get("upgrade") for card in cards])]
    effects = [effect for side in sides for effect in objects_in(side.get("effects"))]
    match lesson.topic:
        case Topic.FIELD:
            _rename_key(sides, lesson.name, meant)
        case Topic.PARAMETER:
            _rename_key([effect for effect in effects if effect.get("type") == lesson.of], lesson.name, meant)
        case Topic.EFFECT:
            _rename_value(effects, "type", lesson.name, meant)
        case Topic.TYPE:
            _rename_value(sides, "type", lesson.name, meant)
        case Topic.RARITY:
            _rename_value(sides, "rarity", lesson.name, meant)


def _rename_value(owners: list[Json], key: str, wrong: str, meant: str) -> None:
    for owner in owners:
        if isinstance(owner.get(key), str) and owner[key].casefold() == wrong.casefold():
            owner[key] = meant


def _rename_key(owners: list[Json], wrong: str, meant: str) -> None:
    for owner in owners:
        for key in [key for key in owner if key.casefold() == wrong.casefold()]:
            if meant in owner:
                place = f"card {owner['id']}" if isinstance(owner.get("id"), str) else ""
                raise CardLoadError([Problem(f"{key} cannot stand for {meant}, as both are there", owner=place)])
            owner[meant] = owner.pop(key)

"""Guesses what each key of a game's effects means."""

from dataclasses import replace

from ...layouts.exact import is_whole, whole
from ...rulebook.layout import EFFECT_PARTS, Layout
from ..lessons import FIELD, Topic
from .columns import Column
from .meanings import EFFECT_MEANINGS, Columns, Match, corrected, with_best_matches
from .questions import Questions, choice
from .words import WORDS, effect_meant, rank_in, target_meant


def effect_meanings(columns: Columns, layout: Layout, questions: Questions) -> dict[str, str]:
    """The one of EFFECT_MEANINGS that each key of the effects has, guessed or corrected. Records a lesson for each."""
    settled = dict.fromkeys(layout.effect_order, FIELD) | {key: part for part, key in layout.effect_keys.items()}
    options = {}
    matches = []
    for key, column in columns.items():
        parts = [part for part in EFFECT_PARTS if _fits_effect(column, part)]
        options[key] = [*parts, FIELD]
        matches += [Match(_effect_score(column, part), key, part) for part in parts]
    guessed = dict.fromkeys(columns, FIELD) | with_best_matches(settled, matches)
    meanings = corrected(guessed, options, questions, of="effect")
    for key, column in columns.items():
        offered = {each: EFFECT_MEANINGS[each] for each in (*options[key], meanings[key])}
        lesson = replace(choice(Topic.KEY, key, meanings[key], offered), samples=column.samples, of="effect")
        questions.record(lesson, is_settled=settled.get(key) == meanings[key])
    return meanings


def _fits_effect(column: Column, part: str) -> bool:
    if part == "value":
        return column.share(is_whole) > 0
    if part == "duration":
        return column.is_numbers and column.every(lambda value: whole(value) >= 0)
    return column.is_constants


def _effect_score(column: Column, part: str) -> float:
    rank = rank_in(WORDS["effect_parts"][part], column.key)
    by_name = 0 if rank is None else 3 - rank / 20
    if part == "target":
        by_values = column.share(target_meant) if column.is_text else 0
        needed = 0 if by_name else 0.9
        return by_name + by_values if by_values > needed else 0
    if part == "type":
        familiar = column.share(effect_meant)
        is_likely = by_name or (column.coverage > 0.9 and column.is_text)
        return (by_name + familiar + 1) * column.coverage if is_likely else 0
    if part == "value":
        return (by_name + 1) * column.coverage if by_name or column.coverage > 0.5 else 0
    return by_name

"""Guesses which of a game's flags, lists and costs stand for keywords such as `exhaust`."""

import re
from collections.abc import Iterator, Sequence

from ...layouts.exact import Json
from ...rulebook import FieldDeclaration, Rulebook
from ...rulebook.declarations import PARAMETER
from .words import WORDS, group_of, is_in, mentions


def keywords_for(rulebook: Rulebook, cards: Sequence[Json]) -> dict[str, str]:
    """The script of each keyword that the game plainly has, by that keyword."""
    tests: dict[str, list[str]] = {keyword: [] for keyword in WORDS["keywords"]}
    for field in rulebook.whole.fields:
        if re.fullmatch(PARAMETER, field.key):  # A script can name no other.
            for keyword, test in _tests_of_field(field, cards):
                tests[keyword].append(test)
    for cost, keyword in _costs_as_keywords(rulebook, cards):
        tests[keyword].append(f"card.cost == {cost}")
    if "POWER" in rulebook.types:
        tests["vanish"] = ["card.type == 'POWER'"]
    return {keyword: " or ".join(found) for keyword, found in tests.items() if found}


def is_playable_flag(field: FieldDeclaration) -> bool:
    return field.kind == "flag" and is_in("playable, is playable, can play", field.key)


def _tests_of_field(field: FieldDeclaration, cards: Sequence[Json]) -> Iterator[tuple[str, str]]:
    """Each keyword that the field can stand for, with the expression that tells whether a card has it."""
    if field.kind == "flag" and (keyword := group_of(WORDS["keywords"], field.key)):
        yield keyword, f"card.{field.key}"
    elif is_playable_flag(field):
        yield "unplayable", f"not card.{field.key}"
    elif field.kind == "list" and mentions("keywords, keyword, tags, flags", field.key):
        lists = [card[field.key] for card in cards if isinstance(card.get(field.key), list)]
        items = {item for listed in lists for item in listed if isinstance(item, str)}
        for item in sorted(items):
            if item.isalpha() and (keyword := group_of(WORDS["keywords"], item)):
                yield keyword, f"'{item}' in card.{field.key}"


def _costs_as_keywords(rulebook: Rulebook, cards: Sequence[Json]) -> Iterator[tuple[int, str]]:
    """Each cost that stands for a keyword, with that keyword.

    Games write "X" or -1 for all the energy, and "-" or -2 for a card that cannot be played.
    """
    special = rulebook.layout.spelling["cost"].all if rulebook.layout else {}
    for cost, (written, *_) in special.items():
        if str(written).upper() == "X":
            yield int(cost), "all_energy"
        elif is_in("-, —, unplayable", written):
            yield int(cost), "unplayable"
    if "-1" not in special and any(card["cost"] == -1 and card["effects"] for card in cards):
        yield -1, "all_energy"
    if "-2" not in special and any(card["cost"] == -2 for card in cards):
        yield -2, "unplayable"

"""Guesses what each key of a game's cards means."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from ... import advice
from ...layouts.exact import is_whole, whole
from ...problems import CardLoadError, listing, show
from ...rulebook.layout import PARTS
from ..lessons import FIELD, Lesson, Topic, Undecided, lesson_key
from .columns import Column
from .meanings import (
    COPY,
    FLAT,
    MEANINGS,
    SLOT_TYPE,
    SLOT_VALUE,
    UPGRADED,
    Columns,
    Match,
    corrected,
    possible_meanings,
    with_best_matches,
)
from .questions import Questions, choice
from .upgrade_keys import holds_changes, is_partial_card, upgraded_or_field
from .words import WORDS, effect_meant, group_of, is_in, mentions, rank_in, target_meant, upgraded_key, words_of

#: A key that has such a word is about something else, whatever its other words.
_ABOUT_SOMETHING_ELSE = (
    "upgrade, upgraded, plus, shop, gold, price, sound, sfx, vfx, anim, is, need, needs, requires, has"
)
#: By part, the words that suggest it wherever they stand in a key.
_ONE_WORD = {
    "id": "id",
    "name": "name, title",
    "description": "desc, description, text",
    "cost": "cost",
    "type": "type",
    "rarity": "rarity",
    "target": "target",
    "effects": "effects",
    "texturePath": "art, artwork, image, img, texture, sprite, icon, portrait, picture, illustration",
}
_POSITIONAL = re.compile(r"(param|parameter|arg|value|val|参数)\d+")
_SLOT_TYPE = re.compile(r"(?:effect|action|efeito|efecto|效果)(\d*)(?:type|id|kind|name|类型)?(\d*)")
_SLOT_VALUE = re.compile(r"(?:effect|action|效果)?(\d*)(?:value|amount|val|magnitude|valor|数值|值)(\d*)")


def card_meanings(
    columns: Columns, map_keys: list[str] | None, settled: Mapping[str, str], questions: Questions
) -> dict[str, str]:
    """The one of MEANINGS that each key has, guessed or corrected. Records a lesson for each.

    `map_keys` are the ids of cards in a map. `settled` has the meanings that the layout already gives.
    """
    options = {key: possible_meanings(column, is_map=map_keys is not None) for key, column in columns.items()}
    for key in columns:
        if upgraded_key(key, columns):
            options[key].insert(-1, UPGRADED)
    if questions.corrections.insists:
        _refuse_unfit_answers(columns, options, questions)
    guessed = _guessed(columns, settled, options)
    meanings = corrected(guessed | dict(settled), options, questions)
    if map_keys is None and "id" not in meanings.values():
        meanings[_fallback_id(columns, meanings)] = "id"
    ids = map_keys or [str(value) for key in columns if meanings[key] == "id" for value in columns[key].values]
    for key, column in columns.items():
        if [str(value) for value in column.values] == ids and meanings[key] != "id":
            options[key].insert(0, COPY)
            answer = questions.answer(Topic.KEY, key)
            is_new_field = meanings[key] == FIELD and key not in settled and len(ids) > 1
            if answer == COPY or (is_new_field and not answer):
                meanings[key] = COPY
        questions.record(_key_lesson(column, options[key], meanings), is_settled=settled.get(key) == meanings[key])
    return meanings


def _key_lesson(column: Column, options: list[str], meanings: Mapping[str, str]) -> Lesson:
    meaning = meanings[column.key]
    offered = {each: MEANINGS[each] for each in (*options, meaning)}
    caveat = _caveat(column, meanings) if meaning == FIELD else ""
    offered[FIELD] += caveat
    return replace(choice(Topic.KEY, column.key, meaning, offered), samples=column.samples, has_caveat=bool(caveat))


def _caveat(column: Column, meanings: Mapping[str, str]) -> str:
    """The words to add when a key that is called `id` or `cost` is read as only a field."""
    if column.repeats and rank_in(WORDS["parts"]["id"], column.key) == 0:
        return f", and not the id, as it repeats: {', '.join(listing(column.repeats, 5))}"
    if "cost" not in meanings.values() and rank_in(WORDS["parts"]["cost"], column.key) == 0:
        return ", and not the cost, so every card is free in a fight"
    return ""


def _refuse_unfit_answers(columns: Columns, options: Mapping[str, list[str]], questions: Questions) -> None:
    asked = {lesson_key(Topic.PLACE, ""), *(lesson_key(Topic.KEY, key) for key in columns)}
    if not asked.issuperset(questions.corrections.guesses):
        raise CardLoadError(f"--read names a key that no card has. They have {', '.join(listing(list(columns), 30))}")
    for key, column in columns.items():
        answer = questions.answer(Topic.KEY, key)
        if answer not in ("", COPY, *options[key]):
            why = _why_no_id(column) if answer == "id" else f"it has values such as {', '.join(column.samples)}"
            raise CardLoadError(f"{key} cannot be read as {answer}: {why}. It can be {', '.join(options[key])}")


def _guessed(columns: Columns, settled: Mapping[str, str], options: Mapping[str, list[str]]) -> dict[str, str]:
    """A meaning for every key. One such as `upgradedDamage` is judged last, by what `damage` turned out to be."""
    namesakes = {key: own for key in columns if key not in settled and (own := upgraded_key(key, columns))}
    plain = {key: column for key, column in columns.items() if key not in namesakes}
    meanings = _guessed_plain(plain, settled, options)
    upgraded = {key: upgraded_or_field(columns[key], columns[own], meanings) for key, own in namesakes.items()}
    return meanings | upgraded


def _guessed_plain(columns: Columns, settled: Mapping[str, str], options: Mapping[str, list[str]]) -> dict[str, str]:
    slots = _slots({key: column for key, column in columns.items() if key not in settled})
    named_effects = [key for key in columns if key not in slots and is_in(WORDS["parts"]["effects"], key)]
    if "effects" in settled.values() or any("effects" in options[key] for key in named_effects):
        slots = {}
    has_slots = bool(slots) or SLOT_TYPE in settled.values()
    matches = [
        Match(_score(column, part, columns, is_new_layout=not settled), key, part)
        for key, column in columns.items()
        for part in options[key]
        if part in PARTS and not (part == "effects" and has_slots)
    ]
    meanings = with_best_matches(slots | dict(settled), matches)

    numbers = [key for key in columns if key not in meanings and FLAT in options[key]]
    meanings |= {key: FLAT for key in numbers if effect_meant(key) and not key.endswith("+")}
    if not {"effects", FLAT, SLOT_TYPE} & set(meanings.values()):
        meanings |= {key: FLAT for key in numbers if _POSITIONAL.fullmatch("".join(words_of(key)))}

    for key, column in columns.items():
        is_new_upgrade = meanings.get(key) == "upgrade" and key not in settled
        if is_new_upgrade and (not is_partial_card(column, meanings) or holds_changes(column, columns, meanings)):
            meanings[key] = FIELD
    return dict.fromkeys(columns, FIELD) | meanings


def _score(column: Column, part: str, columns: Columns, *, is_new_layout: bool) -> float:
    """How well the key would do as that part of a card, or 0.

    A key that is called so scores highest, then one with that word in it, and then one that only has such values.
    """
    key, by_values = column.key, column.looks_like(part, columns)
    if part == "target" and not column.share(target_meant) and not column.is_numbers:
        return 0
    if part in ("type", "rarity") and column.every(lambda value: isinstance(value, bool)):
        return 0
    if (rank := rank_in(WORDS["parts"][part], key)) is not None:
        is_rare_cost = part == "cost" and rank > 0 and column.coverage < 0.5
        return 0 if is_rare_cost else 3 - min(rank, 20) / 40 + by_values
    if not is_new_layout or (mentions(_ABOUT_SOMETHING_ELSE, key) and part != "upgrade"):
        return 0
    is_something_else = any(group_of(WORDS["parts"], word) not in (None, part, "name") for word in words_of(key))
    if part in _ONE_WORD and mentions(_ONE_WORD[part], key) and (by_values or not is_something_else):
        is_of_something_else = part in ("type", "id") and not by_values
        return 0 if is_of_something_else or column.coverage < 0.3 else 1.5 + by_values / 2
    if part == "cost" and (mentions(WORDS["no_cost"], key) or any(mentions(n, key) for n in WORDS["effects"].values())):
        return 0
    if part == "id" and (key != next(iter(columns)) or group_of(WORDS["parts"], key)):
        return 0
    return by_values if by_values >= 0.6 else 0


def _slots(columns: Columns) -> dict[str, str]:
    """SLOT_TYPE and SLOT_VALUE for each pair of keys such as `Effect 1` and `Value 1`."""

    def numbered(pattern: re.Pattern[str], fits: Callable[[Column], bool]) -> dict[str, str]:
        matches = {key: pattern.fullmatch("".join(words_of(key))) for key, column in columns.items() if fits(column)}
        return {found[1] + found[2]: key for key, found in matches.items() if found}

    types = numbered(_SLOT_TYPE, lambda column: _is_names(column) or not column.filled)
    values = numbered(_SLOT_VALUE, lambda column: column.share(is_whole) > 0.5 or not column.filled)
    pairs = [(types[number], values[number]) for number in types if number in values]
    return {kind: SLOT_TYPE for kind, _ in pairs} | {value: SLOT_VALUE for _, value in pairs}


def _is_names(column: Column) -> bool:
    return column.is_constants and column.every(lambda value: str(value).count(" ") < 3 and type(value) is not bool)


def _fallback_id(columns: Columns, meanings: Mapping[str, str]) -> str:
    """The key to take for the id: the name if no two are the same, or else another that tells the cards apart.

    Raises Undecided if there is none.
    """
    unique = [key for key, column in columns.items() if column.fits("id")]
    names = [key for key in unique if meanings[key] == "name"]
    others = [key for key in unique if meanings[key] == FIELD and columns[key].looks_like("id", columns)]
    if chosen := names or [key for key in others if mentions("id, key, code, slug, name", key)]:
        return chosen[0]
    wanted = [column for key, column in columns.items() if is_in(WORDS["parts"]["id"], key) or meanings[key] == "name"]
    reasons = "; ".join(map(_why_no_id, wanted)) or f"the keys are {', '.join(listing(list(columns), 12))}"
    hint = advice.CHOOSE_ID(example=unique[0]) if unique else "Give each card an id of its own"
    options = {"": "Not the id", "id": MEANINGS["id"]}
    lessons = (replace(choice(Topic.KEY, key, "", options), samples=columns[key].samples) for key in unique)
    raise Undecided(f"found no key that tells the cards apart: {reasons}. {hint}", lessons)


def _why_no_id(column: Column) -> str:
    if column.repeats:
        return f"{column.key} repeats {', '.join(listing([show(whole(each)) for each in column.repeats], 20))}"
    if column.coverage < 1:
        first = f"card {column.leading + 1:,} of {column.total:,}"
        return f"{column.key} is missing from {column.total - len(column.filled):,} of them, first from {first}"
    return f"{column.key} has values that cannot be ids, such as {column.samples[0]}"

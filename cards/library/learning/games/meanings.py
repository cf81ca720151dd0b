"""What each key of a game's cards means, and each key of their effects."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from statistics import mean
from typing import NamedTuple

from ... import advice
from ...layouts.exact import is_whole, whole
from ...problems import CardLoadError, listing, show
from ...rulebook.layout import EFFECT_PARTS, PARTS, Layout
from ..lessons import FIELD, Lesson, Topic, Undecided, lesson_key
from .columns import Column, columns_of
from .questions import Questions, choice
from .words import WORDS, effect_meant, group_of, is_in, mentions, rank_in, target_meant, upgraded_key, words_of

FLAT, COPY, SLOT_TYPE, SLOT_VALUE = "effect", "id-copy", "effect-type", "effect-value"
UPGRADED = "upgraded"
MEANINGS = {
    "id": "The id",
    "name": "The name",
    "description": "The rules text",
    "lore": "The lore",
    "cost": "The cost",
    "type": "The type",
    "rarity": "The rarity",
    "target": "The target",
    "effects": "The effects",
    "texturePath": "The picture",
    "upgrade": "The upgrade",
    UPGRADED: "Its namesake, once upgraded",
    COPY: "The id again",
    FLAT: "An effect, with this value",
    SLOT_TYPE: "One effect's type",
    SLOT_VALUE: "One effect's value",
    FIELD: "A field of its own",
}
EFFECT_MEANINGS = {
    "type": "The effect's type",
    "value": "Its value",
    "duration": "Its duration",
    "target": "Its target",
    FIELD: "A parameter",
}
#: A key that has such a word is about something else, whatever its other words.
_ABOUT_SOMETHING_ELSE = (
    "upgrade, upgraded, plus, shop, gold, price, sound, sfx, vfx, anim, is, need, needs, requires, has"
)
#: A key of an upgrade that has such a word holds what is added to a value.
_CHANGES = "bonus, delta, increase, extra, add, reduction, change, modifier, mod"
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
Columns = Mapping[str, Column]


def settled_meanings(layout: Layout) -> dict[str, str]:
    """The meaning that the layout gives to each key that it knows."""
    meanings = dict.fromkeys(layout.order, FIELD) | {key: part for part, key in layout.keys.items()}
    groups = {
        UPGRADED: layout.upgrade_keys.values(),
        COPY: layout.id_copies,
        FLAT: layout.flat_effects.values(),
        SLOT_TYPE: layout.slot_types,
        SLOT_VALUE: layout.slot_values,
    }
    return meanings | {key: meaning for meaning, keys in groups.items() for key in keys}


def card_meanings(
    columns: Columns, map_keys: list[str] | None, settled: Mapping[str, str], questions: Questions
) -> dict[str, str]:
    """The one of MEANINGS that each key has, guessed or corrected. Records a lesson for each.

    `map_keys` are the ids of cards in a map. `settled` has the meanings that the layout already gives.
    """
    options = {key: _options(column, is_map=map_keys is not None) for key, column in columns.items()}
    for key in columns:
        if upgraded_key(key, columns):
            options[key].insert(-1, UPGRADED)
    if questions.corrections.insists:
        _refuse_unfit_answers(columns, options, questions)
    guessed = _guessed(columns, settled, options)
    meanings = _corrected(guessed | dict(settled), options, questions)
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


def _options(column: Column, *, is_map: bool) -> list[str]:
    """The meanings that the key's values allow. The last is always FIELD."""
    options = [part for part in PARTS if column.fits(part) and not (is_map and part == "id")]
    if column.is_numbers:
        options += [FLAT, SLOT_VALUE]
    if column.is_constants:
        options.append(SLOT_TYPE)
    return [*options, FIELD]


def _corrected(
    guessed: Mapping[str, str], options: Mapping[str, list[str]], questions: Questions, of: str = ""
) -> dict[str, str]:
    """The meanings after a person's answers. A part that is given to one key is taken from the key that had it."""
    meanings = dict(guessed)
    for key in options:
        answer = questions.answer(Topic.KEY, key, of)
        if answer == guessed[key] or answer not in options[key]:
            continue
        if answer in (*PARTS, *EFFECT_PARTS):
            meanings |= {other: FIELD for other, meaning in meanings.items() if meaning == answer}
        meanings[key] = answer
    return meanings


class _Match(NamedTuple):
    """How well a key would do as a part of the card or of an effect. 0 rules it out."""

    score: float
    key: str
    part: str


def _with_best_matches(settled: Mapping[str, str], matches: Iterable[_Match]) -> dict[str, str]:
    """The settled meanings, with each other part given to its best key, the surest match first."""
    meanings = dict(settled)
    for score, key, part in sorted(matches, key=lambda match: -match.score):
        if score > 0 and key not in meanings and part not in meanings.values():
            meanings[key] = part
    return meanings


def _guessed(columns: Columns, settled: Mapping[str, str], options: Mapping[str, list[str]]) -> dict[str, str]:
    """A meaning for every key. One such as `upgradedDamage` is judged last, by what `damage` turned out to be."""
    namesakes = {key: own for key in columns if key not in settled and (own := upgraded_key(key, columns))}
    plain = {key: column for key, column in columns.items() if key not in namesakes}
    meanings = _guessed_plain(plain, settled, options)
    upgraded = {key: _upgraded_or_field(columns[key], columns[own], meanings) for key, own in namesakes.items()}
    return meanings | upgraded


def _guessed_plain(columns: Columns, settled: Mapping[str, str], options: Mapping[str, list[str]]) -> dict[str, str]:
    slots = _slots({key: column for key, column in columns.items() if key not in settled})
    named_effects = [key for key in columns if key not in slots and is_in(WORDS["parts"]["effects"], key)]
    if "effects" in settled.values() or any("effects" in options[key] for key in named_effects):
        slots = {}
    has_slots = bool(slots) or SLOT_TYPE in settled.values()
    matches = [
        _Match(_score(column, part, columns, is_new_layout=not settled), key, part)
        for key, column in columns.items()
        for part in options[key]
        if part in PARTS and not (part == "effects" and has_slots)
    ]
    meanings = _with_best_matches(slots | dict(settled), matches)

    numbers = [key for key in columns if key not in meanings and FLAT in options[key]]
    meanings |= {key: FLAT for key in numbers if effect_meant(key) and not key.endswith("+")}
    if not {"effects", FLAT, SLOT_TYPE} & set(meanings.values()):
        meanings |= {key: FLAT for key in numbers if _POSITIONAL.fullmatch("".join(words_of(key)))}

    for key, column in columns.items():
        is_new_upgrade = meanings.get(key) == "upgrade" and key not in settled
        if is_new_upgrade and (not _is_partial_card(column, meanings) or _holds_changes(column, columns, meanings)):
            meanings[key] = FIELD
    return dict.fromkeys(columns, FIELD) | meanings


def _upgraded_or_field(upgraded: Column, own: Column, meanings: Mapping[str, str]) -> str:
    """UPGRADED if the key holds the upgraded values of its namesake `own`, and else FIELD."""
    meaning = meanings.get(own.key, FIELD)
    if "upgrade" in meanings.values() or meaning not in ("name", "description", "cost", "effects", FLAT, SLOT_VALUE):
        return FIELD
    return UPGRADED if _could_replace(upgraded, own, meaning) else FIELD


def _could_replace(upgraded: Column, own: Column, meaning: str) -> bool:
    if meaning in (FLAT, SLOT_VALUE):
        if not (upgraded.is_numbers and own.is_numbers):
            return False
        before = [whole(value) for value in own.filled if whole(value)]
        after = [whole(value) for value in upgraded.filled if whole(value)]
        # Numbers that are smaller than the card's own are added to them, and so are not the upgraded values.
        return not after or not before or mean(after) > mean(before)
    if not upgraded.fits(meaning):
        return False
    if meaning == "effects":
        return upgraded.effect_form == own.effect_form
    if meaning == "cost":
        return upgraded.every(lambda cost: cost in own.distinct or str(cost).isdecimal())
    return True


def _is_partial_card(upgrades: Column, meanings: Mapping[str, str]) -> bool:
    """Whether its keys hold what the card's do. `"damage": "+3"` does not: that is a change, and no value."""
    for key, column in columns_of(value for value in upgrades.filled if isinstance(value, dict)).items():
        meaning = meanings.get(key, FIELD)
        if not column.filled or meaning in ("id", "upgrade", FIELD):
            continue
        if column.share(lambda value: isinstance(value, str) and re.fullmatch(r"\+\d+", value)):
            return False
        is_special_cost = meaning == "cost" and column.is_constants and not column.share(lambda value: value is True)
        if not (is_special_cost or meaning in (*_options(column, is_map=True), SLOT_VALUE)):
            return False
    return True


def _holds_changes(upgrades: Column, columns: Columns, meanings: Mapping[str, str]) -> bool:
    """Whether its numbers are added to the card's, as `"damageBonus": 3` is, or `"damage": 3` where cards have 6."""
    held = columns_of(value for value in upgrades.filled if isinstance(value, dict))
    has_effects = any(meanings.get(key) in ("effects", FLAT, SLOT_VALUE) for key in held)
    for key, column in held.items():
        if not column.is_numbers:
            continue
        own, meaning = columns.get(key), meanings.get(key)
        is_helpful_amount = effect_meant(key) in ("DAMAGE", "BLOCK")
        if own is None:
            is_change = not has_effects and (
                mentions(_CHANGES, key) or (is_helpful_amount and FLAT not in meanings.values())
            )
        elif meaning == "cost":
            is_change = column.least < 0 and not own.share(lambda cost: is_whole(cost) and whole(cost) < 0)
        else:
            is_change = meaning == FLAT and is_helpful_amount and _is_below(column, own)
        if is_change:
            return True
    return False


def _is_below(upgraded: Column, own: Column) -> bool:
    """Whether its numbers are smaller than the cards' own, both on average and at the least."""
    before = [whole(value) for value in own.filled if whole(value) > 0]
    after = [whole(value) for value in upgraded.filled if whole(value) > 0]
    return bool(before and after) and mean(after) < mean(before) and min(after) <= min(before)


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
        return f"{column.key} is missing from {column.total - len(column.filled):,} of them"
    return f"{column.key} has values that cannot be ids, such as {column.samples[0]}"


def effect_meanings(columns: Columns, layout: Layout, questions: Questions) -> dict[str, str]:
    """The one of EFFECT_MEANINGS that each key of the effects has, guessed or corrected. Records a lesson for each."""
    settled = dict.fromkeys(layout.effect_order, FIELD) | {key: part for part, key in layout.effect_keys.items()}
    options = {}
    matches = []
    for key, column in columns.items():
        parts = [part for part in EFFECT_PARTS if _fits_effect(column, part)]
        options[key] = [*parts, FIELD]
        matches += [_Match(_effect_score(column, part), key, part) for part in parts]
    guessed = dict.fromkeys(columns, FIELD) | _with_best_matches(settled, matches)
    meanings = _corrected(guessed, options, questions, of="effect")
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

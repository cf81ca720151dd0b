"""Whether a file is another game's, and where in it the cards are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import PurePath
from typing import Any

from ... import advice, limits
from ...decoding import decode, encoding_of
from ...jsonfile import parse_json
from ...layouts.csv_files import Row, rows_of
from ...layouts.documents import ONE_FILE
from ...layouts.exact import Json, is_whole
from ...layouts.json_files import entries_in, place_name
from ...problems import CardLoadError, count, listing, show
from ...reader import read_entries
from ...rulebook.layout import Layout
from ...shapes import BATTLE, SHAPES
from ..lessons import Topic, Undecided
from .columns import columns_of
from .questions import Questions, choice
from .words import WORDS, group_of, is_in, mentions, words_of

_OUR_KEYS = {"id", "name", "description", "cost", "type", "rarity", "target", "effects", "texturepath"}
_CARDS = "card, cards, cartas, cartes, karten, carte, карты, 卡牌, 卡片, カード, 카드"
_NO_CARDS = (
    "enemies, monsters, bosses, relics, potions, decks, encounters, events, levels, characters, players, heroes, "
    "statuses, buffs, users, scenarios, settings, achievements, items"
)
#: How much each part says that objects are cards, as enemies and relics have names and texts too.
_TELLING = {"cost": 3, "effects": 2, "type": 1, "rarity": 1, "target": 1, "upgrade": 1, "name": 1, "description": 1}
_LOOKED_AT, _DEEPEST, _HEADING_WITHIN = 200, 6, 10


def is_csv(name: str, text: str) -> bool:
    suffix = PurePath(name).suffix.lower()
    return suffix == ".csv" or (suffix != ".json" and not text.lstrip().startswith(("[", "{", "/")))


def is_near_ours(name: str, data: bytes, encoding: str | None) -> bool:
    """Whether it is in one of our formats, but for some new or misspelt keys. So is a file that cannot be parsed."""
    text = decode(data, encoding)[0]
    if is_csv(name, text):
        start = re.sub(r"[ _]", "", text[:20_000].casefold())
        return not text.strip() or any("texturepath" in line and "effects" in line for line in start.splitlines()[:50])
    value = parse_json(data, encoding)[0]
    held = (
        next((item for key, item in value.items() if key.lower() == "cards"), None) if isinstance(value, dict) else None
    )
    if not isinstance(held, list):
        return False
    cards = [card for card in held[:_LOOKED_AT] if isinstance(card, dict)]
    return 2 * sum(map(_is_like_ours, cards)) >= len(cards) or _is_another_ruleset(cards)


def _is_like_ours(card: Json) -> bool:
    keys = {key.casefold(): value for key, value in card.items()}
    effects = keys["effects"] if isinstance(keys.get("effects"), list) else []
    are_ours = all("type" in map(str.casefold, each) for each in effects if isinstance(each, dict))
    return are_ours and "texturepath" in keys and len(_OUR_KEYS & keys.keys()) >= len(_OUR_KEYS) - 2


def _is_another_ruleset(cards: list[Json]) -> bool:
    for shape in (shape for shape in SHAPES.values() if shape is not BATTLE):
        with suppress(CardLoadError):
            if not any(problem.is_error for problem in read_entries(cards, shape).problems(None)):
                return True
    return False


def find_cards(name: str, data: bytes, encoding: str | None, questions: Questions) -> Layout:
    """A layout that says just where the cards are."""
    text, found = decode(data, encoding)[0], encoding_of(data, encoding)
    layout = _table(text) if is_csv(name, text) else _place(parse_json(data, encoding)[0], questions)
    return replace(layout, encoding=found)


@dataclass(frozen=True)
class _Candidate:
    path: tuple[str, ...]
    container: str
    cards: list[Json]

    @cached_property
    def keys(self) -> list[str]:
        return list(columns_of(self.cards[:_LOOKED_AT]))

    @cached_property
    def likeness(self) -> int:
        parts = {group_of(WORDS["parts"], key) for key in self.keys}
        if any(group_of(WORDS["effects"], key) in ("DAMAGE", "BLOCK") for key in self.keys):
            parts.add("effects")
        columns = columns_of(self.cards[:_LOOKED_AT])
        for part in ("type", "rarity"):
            if any(column.fits(part) and column.looks_like(part, columns) > 0.6 for column in columns.values()):
                parts.add(part)
        return sum(weight for part, weight in _TELLING.items() if part in parts)

    def __str__(self) -> str:
        held = f"a {self.container} of {count(len(self.cards), 'object')}"
        return f"{place_name(self.path)}, {held} with {', '.join(listing(self.keys, 6))}"


def _candidates(value: Any, path: tuple[str, ...] = ()) -> Iterator[_Candidate]:
    if not isinstance(value, dict | list) or len(path) > _DEEPEST:
        return
    entries = entries_in(value)
    cards = [entry.card for entry in entries if entry.card is not None]
    found = _Candidate(path, "list" if isinstance(value, list) else "map", cards)
    is_mostly_objects = bool(cards) and (isinstance(value, list) or 2 * len(cards) > len(entries))
    if is_mostly_objects and _are_alike(cards) and not _are_groups(found):
        yield found
        return
    for step, item in islice(value.items() if isinstance(value, dict) else enumerate(value), _LOOKED_AT):
        yield from _candidates(item, (*path, str(step)))


def _are_alike(objects: list[Json]) -> bool:
    """Whether they share a key with a plain value, as records do and the sections of a file do not."""
    columns = columns_of(objects[:_LOOKED_AT]).values()
    plain = [column for column in columns if column.every(lambda value: not isinstance(value, dict | list))]
    return any(2 * len(column.values) > column.total for column in plain)


def _are_groups(found: _Candidate) -> bool:
    """Whether the objects only hold the cards, as sheets or classes do."""
    inner = (each for card in found.cards[:20] for item in card.values() for each in _candidates(item, found.path))
    return found.likeness < 3 and any(each.likeness >= 4 for each in inner)


def _place(value: Any, questions: Questions) -> Layout:
    found = {place_name(each.path): each for each in islice(_candidates(value), limits.CHOICES)}
    if isinstance(value, dict) and _Candidate((), "list", [value]).likeness >= 4 and _is_one_card(value, found):
        raise CardLoadError(f"this file holds a single card, and a file for each card cannot be read. {ONE_FILE}")
    if not found:
        keys = f" with the keys {', '.join(listing(list(value), 8))}" if isinstance(value, dict) and value else ""
        raise CardLoadError(
            f"found no list of cards: the file is {show(value)}{keys}, and holds no list or map of objects. "
            f"Choose the file that has the cards. {ONE_FILE}"
        )
    options = {name: str(each) for name, each in found.items()}
    worded = {name: f"At {text}" for name, text in options.items()}
    answer = questions.answer(Topic.PLACE, "")
    if answer not in found and not questions.corrections.insists:
        answer = ""
    likeliest = [found[answer]] if answer in found else _likeliest(list(found.values()))
    if len(likeliest) != 1 or (answer and answer not in found):
        start = "cannot tell which list holds the cards" if likeliest else "found no list that looks like cards"
        start = f"there are no cards at {show(answer)}" if answer else start
        listed = "; ".join(listing(list(options.values()), 10))
        example = (likeliest or list(found.values()))[0].path
        message = f"{start}. Found {listed}. {advice.CHOOSE_CARDS(example=place_name(example))}"
        raise Undecided(message, [choice(Topic.PLACE, "", "", {"": "Choose…"} | worded)])
    chosen = likeliest[0]
    questions.note(Topic.PLACE, "", place_name(chosen.path), worded)
    return Layout(chosen.container, chosen.path)


def _is_one_card(value: Json, found: dict[str, _Candidate]) -> bool:
    has_cards = any(mentions(_CARDS, name) and each.likeness >= 4 for name, each in found.items())
    return not has_cards and any(not isinstance(item, dict | list) for item in value.values())


def _likeliest(found: list[_Candidate]) -> list[_Candidate]:
    found = [each for each in found if not each.path or not is_in(_NO_CARDS, each.path[-1])]
    best = max((each.likeness for each in found), default=0)
    if best < 2 and not any(mentions(_CARDS, place_name(each.path)) for each in found):
        return [each for each in found if len(found) == 1 and len(each.keys) > (3 if each.path else 2)]
    close = [each for each in found if each.likeness >= best - 2]
    named = [each for each in close if each.path and "".join(words_of(each.path[-1])) in _CARDS.split(", ")]
    return named or [each for each in close if mentions(_CARDS, place_name(each.path))] or close


def _table(text: str) -> Layout:
    tops = {}
    for delimiter in ",;\t|":
        rows: list[Row] = []
        with suppress(CardLoadError):
            rows += islice(rows_of(text, delimiter), _LOOKED_AT)
        tops[delimiter] = rows
    delimiter = max(tops, key=lambda each: max(map(_as_heading, tops[each][:_HEADING_WITHIN]), default=(0, 0)))
    rows = tops[delimiter] if tops[delimiter][1:] else list(islice(rows_of(text, delimiter), _LOOKED_AT))
    wide = [index for index, row in enumerate(rows[:_HEADING_WITHIN]) if row.filled > 1]
    if not wide or not any(row.filled > 1 for row in rows[wide[0] + 1 :]):
        raise CardLoadError("found no list of cards: a CSV needs a row of headings, and then a row for each card")
    heading = max(wide, key=lambda index: _as_heading(rows[index]))
    if any(map(is_whole, rows[heading].cells)):
        raise CardLoadError(f"found no headings: row {heading + 1} has numbers, and a CSV must name its columns")
    return Layout("csv", delimiter=delimiter, heading_row=heading + 1, rows_under_heading=_notes(rows[heading + 1 :]))


def _as_heading(row: Row) -> tuple[int, int]:
    if row.filled < 2 or any(map(is_whole, row.cells)):
        return 0, row.filled > 1
    return len({group_of(WORDS["parts"], cell) for cell in row.cells} - {None}), row.filled


def _notes(rows: list[Row]) -> int:
    """How many of the first rows describe the columns, as `int,string,int` does: they have no number, and cards do."""
    has_number = [any(map(is_whole, row.cells)) for row in rows]
    first = has_number.index(True) if True in has_number else 0
    later = [row for row in rows[first:] if row.filled > 1]
    is_always = all(any(map(is_whole, row.cells)) for row in later if not row.is_remark)
    numbers = max((sum(map(is_whole, row.cells)) for row in later), default=0)
    return first if is_always and numbers > 1 and first <= 4 and any(row.filled > 1 for row in rows[:first]) else 0

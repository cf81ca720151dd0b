"""Whether a file is another game's, and where in it the cards are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile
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
from ...reading.json_cards import read_entries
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
_PART_WEIGHTS = {
    "cost": 3,
    "effects": 2,
    "type": 1,
    "rarity": 1,
    "target": 1,
    "upgrade": 1,
    "name": 1,
    "description": 1,
}
#: How many cards or rows are sampled, and how deep in a JSON file the cards are looked for.
_LOOKED_AT, _DEEPEST = 200, 6
_HEADING_WITHIN, _MOST_ROWS_UNDER_HEADING = 10, 4


def is_csv(name: str, text: str) -> bool:
    suffix = PurePath(name).suffix.lower()
    return suffix == ".csv" or (suffix != ".json" and not text.lstrip().startswith(("[", "{", "/")))


def is_near_ours(name: str, data: bytes, encoding: str | None) -> bool:
    """Whether it is in one of our formats, but for some new or misspelt keys. So is a file that cannot be parsed."""
    text, _ = decode(data, encoding)
    if is_csv(name, text):
        start = re.sub(r"[ _]", "", text[:20_000].casefold())
        return not text.strip() or any("texturepath" in line and "effects" in line for line in start.splitlines()[:50])
    value, _ = parse_json(data, encoding)
    if not isinstance(value, dict):
        return False
    held = next((item for key, item in value.items() if key.lower() == "cards"), None)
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
    for shape in SHAPES.values():
        if shape is BATTLE:
            continue
        with suppress(CardLoadError):
            if not any(problem.is_error for problem in read_entries(cards, shape).problems(None)):
                return True
    return False


def find_cards(name: str, data: bytes, encoding: str | None, questions: Questions) -> Layout:
    """A layout that says just where the cards are."""
    text, _ = decode(data, encoding)
    if is_csv(name, text):
        layout = _csv_layout(text)
    else:
        value, _ = parse_json(data, encoding)
        layout = _json_layout(value, questions)
    return replace(layout, encoding=encoding_of(data, encoding))


@dataclass(frozen=True)
class _Candidate:
    """A list or a map of objects in a JSON file, which may be its cards."""

    path: tuple[str, ...]
    container: str
    cards: list[Json]

    @cached_property
    def keys(self) -> list[str]:
        return list(columns_of(self.cards[:_LOOKED_AT]))

    @cached_property
    def score(self) -> int:
        """How much the objects look like cards: the sum of the weights of the parts that they have."""
        parts = {group_of(WORDS["parts"], key) for key in self.keys}
        if any(group_of(WORDS["effects"], key) in ("DAMAGE", "BLOCK") for key in self.keys):
            parts.add("effects")
        columns = columns_of(self.cards[:_LOOKED_AT])
        for part in ("type", "rarity"):
            if any(column.fits(part) and column.looks_like(part, columns) > 0.6 for column in columns.values()):
                parts.add(part)
        return sum(weight for part, weight in _PART_WEIGHTS.items() if part in parts)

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
    return found.score < 3 and any(each.score >= 4 for each in inner)


def _json_layout(value: Any, questions: Questions) -> Layout:
    found = {place_name(each.path): each for each in islice(_candidates(value), limits.CHOICES)}
    if isinstance(value, dict) and _Candidate((), "list", [value]).score >= 4 and _is_one_card(value, found):
        raise CardLoadError(f"this file holds a single card, and a file for each card cannot be read. {ONE_FILE}")
    if not found:
        keys = f" with the keys {', '.join(listing(list(value), 8))}" if isinstance(value, dict) and value else ""
        raise CardLoadError(
            f"found no list of cards: the file is {show(value)}{keys}, and holds no list or map of objects. "
            f"Choose the file that has the cards. {ONE_FILE}"
        )
    options = {name: f"At {each}" for name, each in found.items()}
    answer = questions.answer(Topic.PLACE, "")
    likeliest = [found[answer]] if answer in found else _likeliest(list(found.values()))
    if answer and answer not in found and questions.corrections.insists:
        trouble = f"there are no cards at {show(answer)}"
    elif len(likeliest) > 1:
        trouble = "cannot tell which list holds the cards"
    elif not likeliest:
        trouble = "found no list that looks like cards"
    else:
        [chosen] = likeliest
        questions.record(choice(Topic.PLACE, "", place_name(chosen.path), options))
        return Layout(chosen.container, chosen.path)
    listed = "; ".join(listing(list(found.values()), 10))
    example = place_name(likeliest[0].path) if likeliest else next(iter(found))
    message = f"{trouble}. Found {listed}. {advice.CHOOSE_CARDS(example=example)}"
    raise Undecided(message, [choice(Topic.PLACE, "", "", {"": "Choose…"} | options)])


def _is_one_card(value: Json, found: dict[str, _Candidate]) -> bool:
    has_cards = any(mentions(_CARDS, name) and each.score >= 4 for name, each in found.items())
    return not has_cards and any(not isinstance(item, dict | list) for item in value.values())


def _likeliest(found: list[_Candidate]) -> list[_Candidate]:
    """The candidates that could be the cards, by their keys and by the name that they stand under."""
    found = [each for each in found if not each.path or not is_in(_NO_CARDS, each.path[-1])]
    best = max((each.score for each in found), default=0)
    if best < 2 and not any(mentions(_CARDS, place_name(each.path)) for each in found):
        if len(found) != 1:
            return []
        [only] = found
        fewest_keys = 4 if only.path else 3
        return found if len(only.keys) >= fewest_keys else []
    close = [each for each in found if each.score >= best - 2]
    named = [each for each in close if each.path and "".join(words_of(each.path[-1])) in _CARDS.split(", ")]
    return named or [each for each in close if mentions(_CARDS, place_name(each.path))] or close


def _csv_layout(text: str) -> Layout:
    tops = {}
    for delimiter in ",;\t|":
        rows: list[Row] = []
        with suppress(CardLoadError):
            rows += islice(rows_of(text, delimiter), _LOOKED_AT)
        tops[delimiter] = rows
    scores = {each: max(map(_heading_score, top[:_HEADING_WITHIN]), default=(0, 0)) for each, top in tops.items()}
    delimiter = max(scores, key=scores.__getitem__)
    rows = tops[delimiter]
    if len(rows) < 2:  # Read it again, this time to raise whatever stopped the reading.
        rows = list(islice(rows_of(text, delimiter), _LOOKED_AT))
    wide = [index for index, row in enumerate(rows[:_HEADING_WITHIN]) if row.filled > 1]
    if not wide or not any(row.filled > 1 for row in rows[wide[0] + 1 :]):
        raise CardLoadError("found no list of cards: a CSV needs a row of headings, and then a row for each card")
    heading = max(wide, key=lambda index: _heading_score(rows[index]))
    if _numbers_in(rows[heading]):
        raise CardLoadError(f"found no headings: row {heading + 1} has numbers, and a CSV must name its columns")
    under_heading = _rows_under_heading(rows[heading + 1 :])
    return Layout("csv", delimiter=delimiter, heading_row=heading + 1, rows_under_heading=under_heading)


def _heading_score(row: Row) -> tuple[int, int]:
    """How much the row looks like headings: how many parts of a card it names, and then how many cells it fills."""
    if row.filled < 2:
        return 0, 0
    if _numbers_in(row):
        return 0, 1
    return len({group_of(WORDS["parts"], cell) for cell in row.cells} - {None}), row.filled


def _rows_under_heading(rows: list[Row]) -> int:
    """How many of the first rows describe the columns, as `int,string,int` does: they have no number, and cards do."""
    first = next((index for index, row in enumerate(rows) if _numbers_in(row)), 0)
    later = [row for row in rows[first:] if row.filled > 1]
    all_have_numbers = all(_numbers_in(row) for row in later if not row.is_remark)
    most_numbers = max(map(_numbers_in, later), default=0)
    if not all_have_numbers or most_numbers < 2 or first > _MOST_ROWS_UNDER_HEADING:
        return 0
    number_columns = {index for row in later for index, cell in enumerate(row.cells) if is_whole(cell)}
    describing = list(takewhile(lambda row: not _is_card_without_numbers(row, number_columns), rows[:first]))
    return len(describing) if any(row.filled > 1 for row in describing) else 0


def _numbers_in(row: Row) -> int:
    return sum(map(is_whole, row.cells))


def _is_card_without_numbers(row: Row, number_columns: set[int]) -> bool:
    """Whether it has only blanks or special costs where other rows have numbers, as a curse may."""
    cells = [cell.strip().upper() for index, cell in enumerate(row.cells) if index in number_columns]
    return row.filled > 1 and not row.is_remark and all(cell in ("", "X", "-", "—") for cell in cells)

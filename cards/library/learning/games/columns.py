"""The values that one key has throughout a file, and what they could be."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from ... import limits
from ...layouts.effects import unpacked
from ...layouts.exact import Json, as_line, is_whole, is_whole_number, one_line, whole
from ...problems import shorten
from ...values import id_fault, is_blank, line_fault, path_fault, text_fault
from .words import WORDS, effect_meant, group_of, is_in, mentions, target_meant

_PICTURE = re.compile(r"\.(png|jpe?g|webp|svg|gif|bmp|tga|tres)$", re.IGNORECASE)
_ART_PREFIX = re.compile(r"res://|[A-Za-z]:/|/|(\.\./)+")
_ABOUT_A_CARD = "upgrade, upgrades, upgraded, card, token, evolves, transform"
#: The words for yes and no in a CSV, each with the flag that it stands for.
TRUTHS = {"true": "true", "yes": "true", "false": "false", "no": "false"}
_SAMPLES = 4
_MOST_SPECIAL_COSTS = 8


class _Separators(NamedTuple):
    """The signs of effects as text: between two effects, and within one, before its value."""

    between: str
    within: str


_SEPARATORS = [_Separators(*pair) for pair in product(("; ", ";", "|", ", ", ","), (":", "=", " ", ","))]


@dataclass
class Column:
    """One key of a file's cards or effects, with all its values."""

    key: str
    #: One for each object that has the key.
    values: list[Any]
    #: How many objects could have had it.
    total: int
    #: How many objects come before the first that lacks the key, or has it blank.
    leading: int = 0

    @cached_property
    def filled(self) -> list[Any]:
        return [value for value in self.values if not is_blank(value)]

    @cached_property
    def counts(self) -> list[tuple[Any, int]]:
        """Each value that is not blank and how often it comes, the commonest first."""
        by_text = {repr(value): value for value in self.filled}
        return [(by_text[text], times) for text, times in Counter(map(repr, self.filled)).most_common()]

    @cached_property
    def distinct(self) -> list[Any]:
        return [value for value, _ in self.counts]

    @property
    def samples(self) -> tuple[str, ...]:
        return tuple(shorten(one_line(value), 70) for value in self.distinct[:_SAMPLES] or self.values[:1])

    @property
    def coverage(self) -> float:
        """The share of the objects that have a value here, from 0 to 1."""
        return len(self.filled) / max(1, self.total)

    def share(self, test: Callable[[Any], object]) -> float:
        """The share of its values that pass the test, from 0 to 1. Blank ones do not count."""
        return sum(times for value, times in self.counts if test(value)) / max(1, len(self.filled))

    def every(self, test: Callable[[Any], object]) -> bool:
        """Whether it has values, and all but the blank ones pass the test."""
        return bool(self.filled) and all(map(test, self.distinct))

    @property
    def is_text(self) -> bool:
        return self.every(lambda value: isinstance(value, str))

    @property
    def is_numbers(self) -> bool:
        return self.every(lambda value: is_whole(value) and abs(whole(value)) <= limits.NUMBER)

    @property
    def is_flags(self) -> bool:
        """Whether a CSV's column holds yes or no."""
        return self.every(lambda value: str(value).strip().casefold() in TRUTHS)

    @property
    def least(self) -> int:
        """The smallest value of a column of numbers."""
        return int(min(map(whole, self.distinct)))

    @property
    def is_constants(self) -> bool:
        """Whether its values are few and short enough to be a rulebook's names."""
        is_short = self.every(lambda value: isinstance(value, str | int) and len(str(value)) <= limits.KEY // 2)
        return is_short and len(self.distinct) <= limits.CHOICES // 2

    @property
    def could_be_ids(self) -> bool:
        return self.coverage == 1 and self.every(lambda value: is_whole_number(value) or not id_fault(as_line(value)))

    @cached_property
    def repeats(self) -> list[str]:
        return [text for text, times in Counter(str(as_line(value)) for value in self.filled).items() if times > 1]

    @cached_property
    def art_prefix(self) -> str:
        """What every path starts with that ours may not, such as `res://`, or an empty text."""
        matches = [_ART_PREFIX.match(str(value)) for value in self.distinct]
        starts = {found[0] if found else "" for found in matches}
        return starts.pop() if len(starts) == 1 else ""

    @cached_property
    def effect_form(self) -> tuple[str, tuple[str, ...]] | None:
        """How it holds effects, if it does, and the separators of effects as text."""
        if self.every(lambda value: isinstance(value, list)):
            return ("list", ()) if self.every(_is_objects) else None
        if self.every(lambda value: isinstance(value, dict)):
            return ("map", ()) if self.every(lambda value: all(map(is_whole, value.values()))) else None
        if not self.is_text:
            return None
        if self.every(lambda value: _is_objects(unpacked(value, "json", ()))):
            return "json", ()
        separators = self._separators()
        return ("text", tuple(separators)) if separators else None

    def _separators(self) -> _Separators | None:
        """The signs with which every text reads as effects, if there are any."""
        fitting = [each for each in _SEPARATORS if each.between.strip() != each.within and self._reads_with(each)]
        for separators in fitting:
            if any(separators.between in text for text in self.distinct):
                return separators
        # No card has two effects, so any sign between them fits. The first has a space, which a game may not expect.
        if len(fitting) > 1:
            return fitting[1]
        return fitting[0] if fitting else None

    def _reads_with(self, separators: _Separators) -> bool:
        has_value = False
        for text in self.distinct:
            for effect in unpacked(text, "text", separators):
                if not re.fullmatch(r"\w+", effect["type"]) or not is_whole(effect.get("value", 0)):
                    return False
                has_value = has_value or "value" in effect
        return has_value

    def fits(self, part: str) -> bool:
        """Whether every value could be that part of a card."""
        match part:
            case "id":
                return self.could_be_ids and not self.repeats
            case "name":
                return self.every(lambda value: not line_fault(as_line(value)))
            case "description" | "lore":
                return all(value is None or not text_fault(value, blank=True) for value in self.values)
            case "cost":
                special = [value for value in self.distinct if not is_whole(value) or abs(whole(value)) > limits.NUMBER]
                are_marks = all(isinstance(value, str) and len(value) <= 12 for value in special)
                return are_marks and len(special) <= _MOST_SPECIAL_COSTS and self.share(is_whole) >= 0.3
            case "type" | "rarity" | "target":
                return self.is_constants
            case "effects":
                return self.effect_form is not None
            case "texturePath":
                paths = (str(value).removeprefix(self.art_prefix).replace("\\", "/") for value in self.distinct)
                return (self.is_text or not self.filled) and not any(map(path_fault, paths))
        objects = [value for value in self.distinct if value not in (False, [])]
        return bool(objects) and all(isinstance(value, dict) for value in objects)

    def links_to(self, ids: Collection[str]) -> bool:
        """Whether it names another card wherever it names anything, as `upgradeId` does."""
        linked = [str(value) for value in self.distinct if str(value) in ids or not is_no_link(value)]
        return (
            bool(linked)
            and mentions(_ABOUT_A_CARD, self.key)
            and all(each in ids for each in linked)
            and self._is_link_key
        )

    @property
    def _is_link_key(self) -> bool:
        """Small numbers are some card's id by chance, as in `upgradeCost`, so those need a key that says id."""
        return not self.is_numbers or mentions("id, to, into", self.key)

    def looks_like(self, part: str, others: Mapping[str, "Column"]) -> float:
        """How far its values alone speak for that part, from 0 to 1. They must fit it."""
        match part:
            case "id":
                return 0.9 if self.every(lambda value: re.fullmatch(r"[a-z0-9_.:-]+|\w*[\d_]\w*", str(value))) else 0
            case "name":
                is_varied = len(self.distinct) >= 0.7 * self.total and not self.share(_PICTURE.search)
                return self.share(lambda value: len(value) <= 32 and _is_a_name(value)) * 0.8 if is_varied else 0
            case "description":
                return self.share(_is_a_sentence) if self.coverage > 0.5 else 0
            case "cost":
                is_varied = len(self.distinct) > 1 and bool(self.repeats) and self.coverage > 0.9
                if not (is_varied and self.every(_is_a_usual_cost)):
                    return 0
                return 0.9 if self.share(lambda value: value in ("X", "x")) else 0.7
            case "type" | "rarity":
                groups = WORDS["types" if part == "type" else "rarities"]
                return self.share(lambda value: group_of(groups, value) is not None)
            case "target":
                is_words = self.is_text and self.every(_is_a_word) and bool(self.repeats)
                has_enemy = self.share(lambda value: target_meant(value) not in (None, "SELF"))
                return self.share(target_meant) * 0.9 if is_words and has_enemy and len(self.distinct) < 10 else 0
            case "effects":
                return self._like_effects() if self.coverage > 0.5 else 0
            case "texturePath":
                return self.share(_PICTURE.search)
            case "upgrade":
                return self.share(lambda value: isinstance(value, dict) and value and others.keys() >= value.keys())
        return 0

    def _like_effects(self) -> float:
        assert self.effect_form
        listed = [effect for value in self.distinct for effect in unpacked(value, *self.effect_form)]
        models = {effect_meant(each) for effect in listed for each in effect.values()}
        if not models.isdisjoint(("DAMAGE", "BLOCK")):
            return 1
        has_type = any(is_in(WORDS["effect_parts"]["type"], key) for effect in listed for key in effect)
        return 0.7 if has_type and self.effect_form[0] in ("list", "json") else 0


def is_no_link(value: object) -> bool:
    """Whether it is one of the values by which games say that a key names no card."""
    return is_blank(value) or str(value) in ("0", "-1")


def _is_objects(value: object) -> bool:
    return isinstance(value, list) and len(value) <= limits.EFFECTS and all(isinstance(each, dict) for each in value)


def _is_a_usual_cost(value: object) -> bool:
    return value in ("X", "x") or (is_whole(value) and -2 <= whole(value) <= 5)


def _is_a_word(text: str) -> bool:
    return len(text) <= 24 and text.casefold() not in ("true", "false")


def _is_a_name(text: str) -> bool:
    return not re.search(r"[_/。.]|^\d+$|^[a-z]", text)


def _is_a_sentence(text: str) -> bool:
    return text.count(" ") >= 3 or bool(re.search(r"[。，！]|\w \w.*[.!]$", text))


def columns_of(objects: Iterable[Json]) -> dict[str, Column]:
    values = defaultdict(list)
    leading: dict[str, int] = defaultdict(int)
    total = 0
    for each in objects:
        for key, value in each.items():
            values[key].append(value)
            if leading[key] == total and not is_blank(value):
                leading[key] += 1
        total += 1
    return {key: Column(key, held, total, leading[key]) for key, held in values.items()}


def merged_order(known: Iterable[str], objects: Iterable[Json]) -> tuple[str, ...]:
    """One order of all the keys, in which a new key comes after the one that it first followed."""
    order = list(known)
    for keys, _ in Counter(tuple(each) for each in objects).most_common():
        place = 0
        for key in keys:
            if key not in order and len(order) < limits.CHOICES:
                order.insert(place, key)
            if key in order:
                place = order.index(key) + 1
    return tuple(order)

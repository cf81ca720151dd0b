"""How a card's text fits the box on its face. Lengths are hundredths of the face's width, as in face.css."""

import ast
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from .definitions import CardDefinition, label
from .fields import Flag, ListOf
from .problems import Level, Problem
from .rulebook import Rulebook
from .scripts.compiler import parse, source_text
from .shapes import Definition

FULL_SIZE = 7.0
#: The last is 5.7 points on a printed card.
_SIZES = (FULL_SIZE, 6.5, 6.0, 5.5, 5.0, 4.5, 4.0, 3.6, 3.2)
_LINE_HEIGHT, _PARAGRAPH_GAP = 1.25, 1.5
_WIDTH, _HEIGHT = 83.0, 38.0
#: Rather than let the text get smaller than `_SMALL`, the picture gives up as much as half of its height.
_SMALL, _MOST_HEIGHT = 5.0, 63.0
#: Text this short, on one line, needs no measuring.
_SURELY_FITS = 200

#: The room for the name, which is bold and so wider than `_width` says.
_NAME_WIDTH, _BOLD = 71.0, 1.15


class _NameStyle(NamedTuple):
    css_classes: str
    size: float
    lines: int
    most_letters: int

    def fits(self, name: str) -> bool:
        return len(name) <= self.most_letters and _line_count(name, _NAME_WIDTH / self.size / _BOLD) <= self.lines


_NAME_STYLES = (
    _NameStyle("", 8.2, 2, 16),
    _NameStyle("face-long", 6.6, 2, 30),
    _NameStyle("face-long face-longer", 5.2, 3, 60),
    _NameStyle("face-long face-longest", 4.0, 4, 120),
)
_NAME_SURELY_FITS = 30

_ABILITY_TEXT = {
    "MORALE": "Morale: +1 to the other units in its row.",
    "BOND": "Bond: multiplied by the Bond cards of its name in its row.",
    "FROST": "Melee units on both sides drop to strength 1.",
    "FOG": "Ranged units on both sides drop to strength 1.",
    "RAIN": "Siege units on both sides drop to strength 1.",
    "CLEAR": "Clears the weather.",
}


def paragraphs(card: Definition) -> list[str]:
    """What the box holds: the rule of a Gwent card's ability, and the description."""
    rule = _ABILITY_TEXT.get(getattr(card, "ability", None) or "")
    return [text for text in (rule, card.description) if text]


def marks(card: CardDefinition, rulebook: Rulebook) -> list[str]:
    """The names of the card's set flags, and the items of its lists. Private fields are left out."""
    found = []
    given = card.fields.given
    for field in rulebook.fields:
        value = field.default if given.get(field.key) is None else given[field.key]
        if field.private or not value:
            continue
        if isinstance(field, Flag):
            found.append(field.title)
        elif isinstance(field, ListOf) and isinstance(value, tuple | list):
            found += (label(item) if item.isupper() else item for item in map(str, value) if item.strip())
    return found


def shown_cost(card: CardDefinition, rulebook: Rulebook) -> int | str:
    """The cost, or "X" where the `all_energy` keyword simply names that cost, or a field that the card has set."""
    tests = _tests_for_all_energy(rulebook)
    if not tests:
        return card.cost
    if f"card.cost == {card.cost}" in tests:
        return "X"
    given = card.fields.given
    for key, (_, default) in rulebook.mechanics.fields.items():
        if f"card.{key}" in tests and given.get(key, default):
            return "X"
    return card.cost


@lru_cache(maxsize=32)
def _tests_for_all_energy(rulebook: Rulebook) -> frozenset[str]:
    """The conditions that the keyword's script joins with `or`, each as Python would spell it."""
    if "all_energy" not in rulebook.mechanics.keywords:
        return frozenset()
    text = source_text(rulebook.whole.keywords["all_energy"], rulebook.mechanics.scopes.keyword())
    match parse(text):
        case [ast.Expr(ast.BoolOp(ast.Or(), tests))]:
            return frozenset(map(ast.unparse, tests))
        case statements:
            return frozenset(map(ast.unparse, statements))


def text_size(texts: Sequence[str]) -> float:
    """The largest font size at which these paragraphs fit, or the smallest if they never do."""
    for size in _SIZES:
        if _height(texts, size) <= (_HEIGHT if size > _SMALL else _MOST_HEIGHT):
            return size
    return _SIZES[-1]


def name_classes(name: str) -> str:
    """The CSS classes of the largest style in which the name fits, or of the smallest if it never does."""
    return next((style for style in _NAME_STYLES if style.fits(name)), _NAME_STYLES[-1]).css_classes


def fit_warnings(card: Definition) -> Iterator[Problem]:
    """A warning for each name or description, the upgrade's included, that the face cuts off."""
    upgrade = getattr(card, "upgrade", None)
    for path, name in ((("name",), card.name), (("upgrade", "name"), upgrade.name if upgrade else None)):
        if name and len(name) > _NAME_SURELY_FITS and not _NAME_STYLES[-1].fits(name):
            yield Problem("is too long for the card's face, and is cut off: shorten it", path, Level.WARNING, "fit")
    sides: list[tuple[tuple[str, ...], list[str]]] = [((), paragraphs(card))]
    if upgrade and upgrade.description:
        sides.append((("upgrade",), [upgrade.description]))
    for prefix, texts in sides:
        if all(len(text) <= _SURELY_FITS and "\n" not in text for text in texts):
            continue
        if _height(texts, _SIZES[-1]) > _MOST_HEIGHT:
            message = "is too long for the card's face, and is cut off in print: shorten it, or use fewer lines"
            yield Problem(message, (*prefix, "description"), Level.WARNING, "fit")


def _height(texts: Sequence[str], size: float) -> float:
    lines = sum(_line_count(line, _WIDTH / size) for text in texts for line in text.removesuffix("\n").split("\n"))
    return lines * size * _LINE_HEIGHT + (len(texts) - 1) * _PARAGRAPH_GAP


def _line_count(line: str, room: float) -> int:
    """How many lines the text takes, when each is `room` ems wide."""
    lines, used = 1, 0.0
    for word in re.findall(r"[^ \t]+", line):
        width = sum(map(_width, word))
        if used and used + width > room:
            lines, used = lines + 1, 0.0
        if width > room:
            broken = ceil(width / (room - 0.5)) - 1  # Half a letter is left over on each line.
            lines += broken
            width -= broken * (room - 0.5)
        used += width + _width(" ")
    return lines


def _width(letter: str) -> float:
    """In ems, about as in DejaVu Sans, which is the widest of the usual system fonts."""
    if letter in " .,:;!'|ijlIJ":
        return 0.32
    if letter in "ftr()-":
        return 0.4
    if letter in "mwMW%@—…жмфшщыюЖМФШЩЫЮ" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if unicodedata.combining(letter):
        return 0.0
    return 0.74 if letter.isupper() else 0.63

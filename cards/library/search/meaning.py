"""Which cards a query stands for."""

import operator
import re
from collections.abc import Callable, Set
from difflib import get_close_matches
from typing import Any

from ..fields import Flag, Unreadable
from ..problems import listing, show
from ..values import half_width
from .catalogue import Catalogue
from .keys import HAS, IS, Key, Kind
from .letters import plain
from .syntax import AllOf, AnyOf, Not, Query, QueryError, Term, Word, parse

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    ":": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_EQUALITIES = (":", "=", "!=")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)")


def find(query: str, catalogue: Catalogue) -> Set[int]:
    """The primary keys of the cards that match. Raises QueryError."""
    return _Search(query, catalogue).matches(parse(query))


class _Search:
    def __init__(self, text: str, catalogue: Catalogue) -> None:
        self.text, self.catalogue, self.keys = text, catalogue, catalogue.keys

    def matches(self, query: Query) -> Set[int]:
        match query:
            case Word():
                return self.catalogue.holding(query.text)
            case Not():
                return self.catalogue.everything - self.matches(query.part)
            case AllOf():
                return self.catalogue.everything.intersection(*map(self.matches, query.parts))
            case AnyOf():
                return set().union(*map(self.matches, query.parts))
        try:
            return self.term(query)
        except QueryError:
            # An id such as `base:strike`, or the words `Choose one: draw`, are no mistake on a card that has them.
            if as_typed := self.as_text(query):
                return as_typed
            raise

    def as_text(self, term: Term) -> Set[int]:
        if not term.value.text and self.keys.get(term.key.text):
            return set()
        return self.catalogue.holding(self.text[term.key.start : term.value.end].strip())

    def term(self, term: Term) -> Set[int]:
        name, sign = term.key.text, term.operator
        if not name:
            raise sign.mistake(f"{show(sign.text)} needs a key before it")
        key = self.keys.get(name)
        if not key and name.casefold() not in (IS, HAS):
            raise term.key.mistake(f"there is no key {show(name)}. {_hint(name, [*self.names(), IS, HAS])}")
        if term.value.start == term.value.end:
            raise QueryError(f"{show(name + sign.text)} needs a value after it", term.key.start, sign.end)
        if key and key.kind is Kind.NUMBER:
            return self.number(key, term)
        if sign.text not in _EQUALITIES:
            if not (key and key.ordered):
                raise sign.mistake(f"{name} has no order, so it takes only :, = and !=")
            return self.ranked(key, term)
        found = self.equal(key, term) if key else self.named(term)
        return self.catalogue.everything - found if sign.text == "!=" else found

    def names(self, *kinds: Kind) -> list[str]:
        return [key.name for key in self.keys if not kinds or key.kind in kinds]

    def named(self, term: Term) -> Set[int]:
        """The cards that match `is:`, which takes a key that is yes or no, or `has:`, which takes any."""
        kinds = (Kind.FLAG,) if term.key.text.casefold() == IS else ()
        key = self.keys.get(term.value.text)
        if not key or (kinds and key.kind not in kinds):
            wanted = "yes-or-no key" if kinds else "key"
            hint = _hint(term.value.text, self.names(*kinds))
            raise term.value.mistake(f"there is no {wanted} {show(term.value.text)}. {hint}")
        if key.effect:  # The sum may be 0 on a card that has the effect.
            return {entry.pk for entry in self.catalogue.entries if key.effect_values(entry.card)}
        return self.catalogue.where(key, bool)

    def number(self, key: Key, term: Term) -> Set[int]:
        compare = _COMPARISONS[term.operator.text]
        text = half_width(key.in_digits(term.value.text))
        if _NUMBER.fullmatch(text):
            number = float(text)
            return self.catalogue.where(key, lambda value: compare(value, number))
        other = self.keys.get(text)
        if not other or other.kind is not Kind.NUMBER:
            raise term.value.mistake(f"{term.key.text} needs a number, got {show(term.value.text)}")
        others = {pk: value for value, pks in self.catalogue.index(other).items() for pk in pks}
        index = self.catalogue.index(key)
        return {pk for value, pks in index.items() for pk in pks if pk in others and compare(value, others[pk])}

    def equal(self, key: Key, term: Term) -> Set[int]:
        if key.kind is Kind.CHOICE:
            return self.catalogue.where(key, set(self.chosen(key, term)).__contains__)
        if key.kind is Kind.FLAG:
            try:
                truth = Flag(key.name).from_cell(term.value.text)
            except Unreadable as error:
                raise term.value.mistake(f"{term.key.text} {error}") from error
            return self.catalogue.where(key, lambda value: value == truth)
        if not (wanted := plain(term.value.text)):
            return self.catalogue.everything - self.catalogue.where(key, bool)
        if term.operator.text == ":":
            return self.catalogue.where(key, lambda text: wanted in text)
        return set(self.catalogue.index(key).get(wanted, ()))

    def ranked(self, key: Key, term: Term) -> Set[int]:
        chosen, order = self.chosen(key, term), list(key.choices)
        if len(chosen) > 1:
            raise term.value.mistake(f"{show(term.value.text)} could be {' or '.join(listing(chosen, 5)).lower()}")
        compare, place = _COMPARISONS[term.operator.text], order.index(chosen[0])
        return self.catalogue.where(key, lambda value: value in order and compare(order.index(value), place))

    def chosen(self, key: Key, term: Term) -> list[str]:
        """The choices that the value names. Failing that, but for `=` and `!=`, those that begin with it."""
        wanted = loosely(term.value.text)
        spellings = {choice: (loosely(choice), loosely(name)) for choice, name in key.choices.items()}
        found = [choice for choice, names in spellings.items() if wanted in names]
        listed = [choice for choice in key.choices if choice not in key.unlisted]
        if wanted and not found and term.operator.text not in ("=", "!="):
            found = [choice for choice in listed if any(name.startswith(wanted) for name in spellings[choice])]
        if not found:
            hint = _hint(term.value.text, [choice.lower() for choice in listed])
            raise term.value.mistake(f"{term.key.text} has no value {show(term.value.text)}. {hint}")
        return found


def loosely(choice: str) -> str:
    """The choice in a form that `SINGLE_ENEMY`, `Single enemy` and `single-enemy` share."""
    return re.sub(r"[\s_-]+", " ", plain(choice)).strip()


def _hint(word: str, known: list[str]) -> str:
    by_spelling = {name.casefold(): name for name in known}
    word = word[:100].casefold()
    nearest = get_close_matches(word, by_spelling, n=1) or [name for name in by_spelling if name.startswith(word)]
    if nearest and word:
        return f"Did you mean {by_spelling[nearest[0]]}?"
    if not known:
        return "There is none to choose from"
    return f"Use one of {', '.join(listing(list(by_spelling.values()), 20))}"

"""Reads a query into a tree. Which keys there are, and what they mean, is left to `meaning`."""

import re
from dataclasses import dataclass

from ..problems import Problem, Refused

#: In characters, in words and terms, and in brackets or minus signs inside one another.
LONGEST, MOST_PARTS, DEEPEST = 1000, 100, 20

#: Phones and word processors curl quotes.
_QUOTES = '"“”„'
_QUOTED = re.compile(rf"[{_QUOTES}]((?:[^{_QUOTES}\\]|\\.)*+)[{_QUOTES}]", re.DOTALL)
_OPERATOR = re.compile(r"\s*+(!=|<=|>=|[<>=])|(:)")
_NAME = re.compile(r"(?:(?!!=)[^\s()<>=:])*+")
_VALUE = re.compile(r"[^\s()]*+")
_SPACE = re.compile(r"\s*+")
_JOINER = re.compile(r"(or|and)(?![^\s()])", re.IGNORECASE)
#: A minus sign before a digit belongs to a number, as in "-1 Strength".
_MINUS = re.compile(r"-(?=[^\s\d)])")
#: Before a bracket or a term it stands for a minus. Before a word it is a word, as in "does not help".
_NOT = re.compile(rf"not(?=\s*\(|\s+(?![{_QUOTES}])[^\s()<>=:]++(?:{_OPERATOR.pattern}))", re.IGNORECASE)


class QueryError(Refused):
    """A mistake in a query. `start` and `end` are its place, as a slice."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__([Problem(message, owner=f"position {start + 1}")])
        self.message, self.start, self.end = message, start, end


@dataclass(frozen=True)
class Word:
    """A bare word or a quoted phrase, and its place in the query."""

    text: str
    start: int
    end: int

    def mistake(self, message: str) -> QueryError:
        return QueryError(message, self.start, self.end)


@dataclass(frozen=True)
class Term:
    """Such as `cost>=2`. A key or a value that is missing takes up no characters."""

    key: Word
    operator: Word
    value: Word


@dataclass(frozen=True)
class Not:
    part: "Query"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Query", ...]


Query = Word | Term | Not | AllOf | AnyOf


def parse(text: str) -> Query:
    """The query's tree. Raises QueryError."""
    if len(text) > LONGEST:
        raise QueryError(f"a query can have at most {LONGEST:,} characters", LONGEST, len(text))
    if not text.strip():
        return AllOf(())
    if _JOINER.fullmatch(text.strip()):
        return Word(text.strip(), 0, len(text))
    return _Parser(text).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.parts = text, 0, 0

    def whole(self) -> Query:
        query = self.alternatives(depth=0)
        if self.next_character():
            raise self.mistake("this bracket was never opened")
        return query

    def alternatives(self, depth: int) -> Query:
        parts = [self.sequence(depth)]
        while self.take_joiner("or"):
            parts.append(self.sequence(depth))
        return AnyOf(tuple(parts)) if len(parts) > 1 else parts[0]

    def sequence(self, depth: int) -> Query:
        parts = [self.part(depth)]
        while self.next_character() not in ("", ")") and self.next_joiner() != "or":
            self.take_joiner("and")
            parts.append(self.part(depth))
        return AllOf(tuple(parts)) if len(parts) > 1 else parts[0]

    def part(self, depth: int) -> Query:
        character, start = self.next_character(), self.at
        if depth > DEEPEST:
            raise self.mistake(f"a query can be at most {DEEPEST} brackets deep")
        if character in ("", ")"):
            raise self.mistake("something to search for is missing here")
        if joiner := self.next_joiner():
            raise self.joiner_mistake(joiner, start)
        if negation := _MINUS.match(self.text, start) or _NOT.match(self.text, start):
            self.at = negation.end()
            return Not(self.part(depth + 1))
        if character != "(":
            return self.word_or_term()
        self.at += 1
        inner = self.alternatives(depth + 1)
        if not self.next_character():
            raise QueryError("this bracket is never closed", start, start + 1)
        self.at += 1
        return inner

    def word_or_term(self) -> Word | Term:
        self.parts += 1
        if self.parts > MOST_PARTS:
            raise self.mistake(f"a query can have at most {MOST_PARTS} words and terms")
        word = self.word(_NAME)
        if not (found := _OPERATOR.match(self.text, self.at)):
            return word
        group = 1 if found[1] else 2  # A comparison, which may follow a space, or a colon, which may not.
        operator = Word(found[group], *found.span(group))
        self.at = operator.end
        if self.next_joiner() and self.at > operator.end:  # As in `cost> or`.
            return Term(word, operator, Word("", self.at, self.at))
        return Term(word, operator, self.word(_VALUE))

    def word(self, bare: re.Pattern[str]) -> Word:
        start = self.at
        if self.text.startswith(tuple(_QUOTES), start):
            if not (quoted := _QUOTED.match(self.text, start)):
                raise self.mistake("this quotation mark is never closed")
            self.at = quoted.end()
            return Word(re.sub(rf"\\([\\{_QUOTES}])", r"\1", quoted[1]), start, self.at)
        self.skip(bare)
        return Word(self.text[start : self.at], start, self.at)

    def skip(self, pattern: re.Pattern[str]) -> None:
        if found := pattern.match(self.text, self.at):
            self.at = found.end()

    def next_character(self) -> str:
        """What comes after any spaces, which are passed over. Blank at the end."""
        self.skip(_SPACE)
        return self.text[self.at : self.at + 1]

    def next_joiner(self) -> str:
        self.skip(_SPACE)
        found = _JOINER.match(self.text, self.at)
        return found[1].lower() if found else ""

    def take_joiner(self, joiner: str) -> bool:
        if self.next_joiner() != joiner:
            return False
        start = self.at
        self.at += len(joiner)
        if self.next_character() in ("", ")"):
            raise self.joiner_mistake(joiner, start)
        return True

    def joiner_mistake(self, joiner: str, start: int) -> QueryError:
        message = f'"{joiner}" needs something on each side. To search for the word itself, put it in quotes'
        return QueryError(message, start, start + len(joiner))

    def mistake(self, message: str) -> QueryError:
        return QueryError(message, self.at, min(self.at + 1, len(self.text)))

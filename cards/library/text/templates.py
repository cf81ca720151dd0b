"""A rulebook's own sentences as patterns, which find them in written text whatever stands in their slots."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from ..effects import EffectKind
from ..fields import Choice, Number
from ..rulebook import Rulebook
from ..rulebook.sentences import Slot, pieces
from .claims import NUMBER_WORDS
from .slots import TO, WHOSE, worded
from .vocabulary import vocabulary_for

ARTICLES = ("a", "an")
NUMBER = rf"-?[0-9]{{1,10}}|(?a:{'|'.join((*NUMBER_WORDS, *ARTICLES))})"
_ANY_WORDS = r"[^.!?\n]{0,60}"
#: Each slot that takes any words multiplies the time that a search can take.
_MOST_FREE_SLOTS = 2
_WORDS_BY_SLOT = {"to": tuple(TO.values()), "whose": tuple(WHOSE.values())}
_STOPS = ".!。 \n"


@dataclass(frozen=True)
class Template:
    """One of an effect type's sentences, as a pattern with a group for each slot."""

    type: str
    sentence: str
    slots: tuple[Slot, ...]
    pattern: re.Pattern[str]
    #: For each group that stands for a choice or a status, the words that it can be, in lower case.
    choices: Mapping[int, frozenset[str]]

    def clauses_in(self, text: str) -> Iterator[re.Match[str]]:
        return filter(self.is_promise, self.pattern.finditer(text))

    def is_promise(self, match: re.Match[str]) -> bool:
        """Whether the match orders this effect. "Gain 2 gold" does not order "Gain {value} {status}"."""
        is_known = all(_starts_with_any(match[group], words) for group, words in self.choices.items())
        return is_known and starts_clause(match)


def _starts_with_any(written: str, words: frozenset[str]) -> bool:
    return any(f"{written.casefold()} ".startswith((f"{each} ", f"{each},")) for each in words)


def starts_clause(match: re.Match[str]) -> bool:
    """Whether it stands as an order. "Whenever you draw 2 cards" promises nothing."""
    return bool(re.search(r"(?:\A|[.!?。\n,;]|\band|\bthen)\s*\Z", match.string[: match.start()][-20:], re.IGNORECASE))


@lru_cache(maxsize=32)
def templates(rulebook: Rulebook) -> tuple[Template, ...]:
    """The declared sentences that can be searched for, the longest first."""
    declared = vocabulary_for(rulebook).declared
    found = [
        template
        for name, kind in rulebook.effects.items()
        for sentence in (kind.sentence, kind.timed_sentence)
        if name in declared and (template := _template(name, kind, sentence, rulebook))
    ]
    return tuple(sorted(found, key=lambda template: -len(template.sentence)))


def _template(name: str, kind: EffectKind, sentence: str, rulebook: Rulebook) -> Template | None:
    parts = pieces(sentence.rstrip(_STOPS).lstrip())
    slots = tuple(part for part in parts if isinstance(part, Slot))
    has_words = any(character.isalpha() for part in parts if isinstance(part, str) for character in part)
    if not has_words or [_slot_pattern(slot, kind) for slot in slots].count(_ANY_WORDS) > _MOST_FREE_SLOTS:
        return None
    body = "".join(re.escape(part) if isinstance(part, str) else f"({_slot_pattern(part, kind)})" for part in parts)
    pattern = re.compile(rf"(?<![a-z0-9]){body}(?![a-z0-9])", re.IGNORECASE)
    choices = {
        group: frozenset(str(worded(field, choice, rulebook)).casefold() for choice in field.choices)
        for group, slot in enumerate(slots, 1)
        for field in kind.params
        if isinstance(field, Choice) and slot == Slot(field.key)
    }
    return Template(name, sentence, slots, pattern, choices)


def _slot_pattern(slot: Slot, kind: EffectKind) -> str:
    built_in = "" if any(each.key == slot.name for each in kind.params) else slot.name
    words = slot.words or _WORDS_BY_SLOT.get(built_in)
    if words:
        return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    if built_in == "turns":
        return rf"(?:{NUMBER}) turns?"
    numbers = ("value", "duration", *(each.key for each in kind.params if isinstance(each, Number)))
    return NUMBER if slot.name in numbers else _ANY_WORDS

"""Finds what English text says about effects: which it mentions, and with which amounts and durations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..effects import EFFECTS

_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER = re.compile(rf"(?<![\w.,/])(?:[0-9]{{1,10}}|(?a:{'|'.join(_WORDS)}))\b(?!%|[.,/][0-9])", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=[^\s.!?\"'”’)]))++(?:[.!?]++[\"'”’)]*+)?")
_TURNS = re.compile(r"(?: more| full| whole)?[ -](?:turn|round)s?\b", re.IGNORECASE)
# Words that may stand between a number and what it counts, or between that and the number.
_FILLER_AFTER = r"(?:[ -](?!(?:and|then|to|for|on|at|in|or|times|enem\w+|foes?|cards?|targets?)\b)[a-z]+){0,2}?[ -]"
_FILLER_BEFORE = r"(?: (?!(?:and|then|or)\b)[a-z']+){0,4}?(?::| by| for| of| to)? [+x×]?"
_COUNTS_OTHERS = re.compile(r" (?:times|enem\w+|foes?|cards?|targets?|random|of (?:the|your|them))\b", re.IGNORECASE)
_IS = re.compile(r" (?:is|was|are|were)\b(?![^.!?]*[0-9])", re.IGNORECASE)
_RULES_VERB = re.compile(
    r"\W*(?:then |also )?(?:deal|gain|apply|heal|restore|recover|remove|reduce|inflict|cleanse|give|grant|make)\b",
    re.IGNORECASE,
)


def _patterns(template: str) -> dict[str, re.Pattern[str]]:
    return {
        name: re.compile(
            template.format(nouns=kind.nouns, words=f"{kind.nouns}|{kind.verbs}".strip("|")), re.IGNORECASE
        )
        for name, kind in EFFECTS.items()
    }


def _literal(pattern: str) -> str:
    return pattern.replace("{", "{{").replace("}", "}}")


_MENTION = _patterns(r"\b(?:{words})\b")
_NOUN_FOLLOWS = _patterns(_literal(_FILLER_AFTER) + r"(?:{nouns})\b")
_WORD_PRECEDES = _patterns(r"\b(?:{words})\b" + _literal(_FILLER_BEFORE) + r"\Z")


@dataclass(frozen=True, slots=True)
class Claim:
    """A number in the text."""

    number: int
    start: int
    end: int
    #: The effect types that it could be about. Empty for a number about nothing that we know.
    types: frozenset[str]
    #: All that its sentence mentions: "Prevent 5 damage" is about BLOCK, if the card has that and no damage.
    context: frozenset[str]
    is_duration: bool
    #: In digits, or in a sentence that starts like a rule. Flavour text spells its numbers out.
    is_plain: bool


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    claims: tuple[Claim, ...]
    mentions: frozenset[str]

    @property
    def is_rules(self) -> bool:
        numbered = any(claim.types and claim.is_plain for claim in self.claims)
        verb = _RULES_VERB.match(self.text)
        return numbered or bool(verb and _mentioned(self.text[verb.end() :]))


@lru_cache(maxsize=20_000)
def sentences(text: str) -> tuple[Sentence, ...]:
    found = []
    for match in _SENTENCE.finditer(text):
        mentions = _mentioned(match[0])
        found.append(Sentence(match[0], tuple(_claims(match[0], match.start(), mentions)), mentions))
    return tuple(found)


def _mentioned(text: str) -> frozenset[str]:
    return frozenset(name for name, pattern in _MENTION.items() if pattern.search(text))


def mentions_apart(text: str, name: str, others: set[str]) -> bool:
    """Whether it is mentioned in words that are not those of other effects, nor the subject of "Poison is…"."""
    for other in others:
        text = _MENTION[other].sub("", text)
    return any(not _IS.match(text, found.end()) for found in _MENTION[name].finditer(text))


def _claims(sentence: str, offset: int, mentions: frozenset[str]) -> Iterator[Claim]:
    since = 0  # A duration covers the effects named since the one before it.
    for found in _NUMBER.finditer(sentence):
        digits = found[0].isdigit()
        number = int(found[0]) if digits else _WORDS.index(found[0].lower()) + 1
        before, after = sentence[max(0, found.start() - 60) : found.start()], sentence[found.end() : found.end() + 60]
        if is_duration := bool(_TURNS.match(after)):
            types = _mentioned(sentence[since : found.start()]) or mentions
            since = found.end()
        elif _COUNTS_OTHERS.match(after):
            types = frozenset()
        else:
            types = _nearest(_NOUN_FOLLOWS, mentions, after)
            if not types and (digits or not after[1:2].isalpha()):  # Not the "two" of "in two blows".
                types = _nearest(_WORD_PRECEDES, mentions, before)
        ruled = digits or bool(_RULES_VERB.match(sentence))
        yield Claim(number, offset + found.start(), offset + found.end(), types, mentions, is_duration, ruled)


def _nearest(patterns: dict[str, re.Pattern[str]], among: frozenset[str], text: str) -> frozenset[str]:
    """The types whose words stand closest to the number."""
    lengths = {}
    for name in among:
        if found := (patterns[name].match if patterns is _NOUN_FOLLOWS else patterns[name].search)(text):
            lengths[name] = len(found[0])
    return frozenset(name for name, length in lengths.items() if length == min(lengths.values()))

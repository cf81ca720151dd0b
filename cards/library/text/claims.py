"""Finds what English text says about effects: which it mentions, and with which amounts and durations."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from .vocabulary import BUILT_IN, Vocabulary

NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER = re.compile(rf"(?<![\w.,/])(?:[0-9]{{1,10}}|(?a:{'|'.join(NUMBER_WORDS)}))\b(?!%|[.,/][0-9])", re.IGNORECASE)
_SENTENCE = re.compile(r"(?:[^.!?\n]|[.!?](?=[^\s.!?\"'”’)]))++(?:[.!?]++[\"'”’)]*+)?")
_TURNS = re.compile(r"(?: more| full| whole)?[ -](?:turn|round)s?\b", re.IGNORECASE)
_COUNTS_OTHERS = re.compile(r" (?:times|enem\w+|foes?|cards?|targets?|random|of (?:the|your|them))\b", re.IGNORECASE)
_IS = re.compile(r" (?:is|was|are|were)\b(?![^.!?]*[0-9])", re.IGNORECASE)
_RULES_VERB = re.compile(
    r"\W*(?:then |also )?(?:deal|gain|apply|heal|restore|recover|remove|reduce|inflict|cleanse|give|grant|make)\b",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r"[,;:]|\b(?:and|then)\b", re.IGNORECASE)
_ENEMY = re.compile(r"\b(?:enem(?:y|ies)|foes?|targets?)\b", re.IGNORECASE)
#: All that a plain rule holds besides its verb, its numbers and the words for effects.
_SMALL_WORDS = re.compile(
    r"\b(?:an?|the|all|each|every|single|random|your|yourself|it|them|enem(?:y|ies)|foes?|targets?|s|to|on|from|for|by"
    r"|of|at|also|start|next|rest|fight|combat|turns?|rounds?|stacks?|effects?|times|twice|thrice)\b",
    re.IGNORECASE,
)
_MULTIPLES = {"twice": 2, "thrice": 3}
_REPEAT = re.compile(
    rf"\b(?:(?P<count>[0-9]{{1,10}}|(?a:{'|'.join(NUMBER_WORDS)})) times?|(?a:twice|thrice))\b"
    r"(?! (?:as|the|your|its|that|more|an?|per|each)\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Claim:
    """A number in the text."""

    number: int
    start: int
    end: int
    #: The effect types that it could be about. Empty for a number about nothing that we know.
    types: frozenset[str] = frozenset()
    #: All that its sentence mentions: "Prevent 5 damage" is about BLOCK, if the card has that and no damage.
    context: frozenset[str] = frozenset()
    is_duration: bool = False
    #: In digits, or in a sentence that starts like a rule. Flavour text spells its numbers out.
    is_plain: bool = True
    #: The "twice" or "3 times" that goes with an amount.
    repeat: "Repeat | None" = None

    @property
    def times(self) -> int:
        return self.repeat.number if self.repeat else 1


@dataclass(frozen=True, slots=True)
class Repeat(Claim):
    """Words that say how often something is done."""


@dataclass(frozen=True, slots=True)
class Order:
    """A clause that is a rule and nothing else, such as "apply Feeble for 1 turn". It promises an effect."""

    text: str
    mentions: frozenset[str]
    amounts: tuple[Claim, ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    claims: tuple[Claim, ...]
    mentions: frozenset[str]
    orders: tuple[Order, ...] = ()
    words: Vocabulary = BUILT_IN
    #: Where it starts in the whole text.
    start: int = 0

    def overlaps(self, spans: Iterable[tuple[int, int]]) -> bool:
        return any(start < self.start + len(self.text) and self.start < end for start, end in spans)

    @property
    def is_rules(self) -> bool:
        numbered = any(claim.types and claim.is_plain for claim in self.claims)
        verb = _RULES_VERB.match(self.text)
        return numbered or bool(verb and self.words.mentioned(self.text[verb.end() :]))


@lru_cache(maxsize=20_000)
def sentences(text: str, words: Vocabulary = BUILT_IN) -> tuple[Sentence, ...]:
    found = []
    for match in _SENTENCE.finditer(text):
        mentions = words.mentioned(match[0])
        clauses = _clauses(match[0], match.start())
        claims = _with_repeats(list(_claims(match[0], match.start(), mentions, words)), clauses)
        orders = tuple(_orders(clauses, claims, words))
        found.append(Sentence(match[0], tuple(claims), mentions, orders, words, match.start()))
    return tuple(found)


def _clauses(sentence: str, offset: int) -> dict[range, str]:
    """The sentence's clauses, by where they stand in the whole text."""
    breaks = list(_CLAUSE_BREAK.finditer(sentence))
    starts = [0, *(found.end() for found in breaks)]
    ends = [*(found.start() for found in breaks), len(sentence)]
    return {
        range(offset + start, offset + end): sentence[start:end]
        for start, end in zip(starts, ends, strict=True)
        if sentence[start:end].strip()
    }


def _amounts_in(span: range, claims: list[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim.start in span and claim.types and not claim.is_duration]


def _with_repeats(claims: list[Claim], clauses: dict[range, str]) -> list[Claim]:
    """The claims, with each "3 times" joined to the amount that it repeats."""
    amounts: list[Claim] = []
    for span, clause in clauses.items():
        found = _REPEAT.search(clause)
        if not found or found[0] != clause.strip(" .!"):  # On its own it belongs to the clause before.
            amounts = _amounts_in(span, claims)
        if found and len(amounts) == 1:
            number = number_in(found["count"]) if found["count"] else _MULTIPLES[found[0].lower()]
            repeat = Repeat(number, span.start + found.start(), span.start + found.end())
            claims = [
                replace(claim, repeat=repeat) if claim is amounts[0] else claim
                for claim in claims
                if claim.start != repeat.start
            ]
    return claims


def _orders(clauses: dict[range, str], claims: list[Claim], words: Vocabulary) -> Iterator[Order]:
    """The clauses up to the first that holds other words: what follows "ignoring Block" promises nothing."""
    is_rule = False
    for span, clause in clauses.items():
        verb = _RULES_VERB.match(clause)
        rest = clause[verb.end() :] if verb else clause
        if re.search(r"\w", _SMALL_WORDS.sub("", _NUMBER.sub("", without_effect_words(rest, words)))):
            return
        amounts = tuple(_amounts_in(span, claims))
        # A bare "Strike!" is flavour.
        is_rule = is_rule or bool(verb or _NUMBER.search(clause) or _ENEMY.search(clause))
        if is_rule and words.mentioned(rest):
            yield Order(clause, words.mentioned(clause), amounts)


def number_in(written: str) -> int:
    return int(written) if written[-1].isdigit() else NUMBER_WORDS.index(written.lower()) + 1


def without_effect_words(text: str, words: Vocabulary = BUILT_IN) -> str:
    for pattern in words.mention.values():
        text = pattern.sub("", text)
    return text


def mentions_apart(text: str, name: str, others: set[str], words: Vocabulary = BUILT_IN) -> bool:
    """Whether it is mentioned in words that are not those of other effects, nor the subject of "Poison is…"."""
    for other in others:
        text = words.mention[other].sub("", text)
    return any(not _IS.match(text, found.end()) for found in words.mention[name].finditer(text))


def _claims(sentence: str, offset: int, mentions: frozenset[str], words: Vocabulary) -> Iterator[Claim]:
    since = 0  # A duration covers the effects named since the one before it.
    for found in _NUMBER.finditer(sentence):
        digits = found[0].isdigit()
        number = number_in(found[0])
        before = sentence[max(0, found.start() - 60) : found.start()]
        after = sentence[found.end() : found.end() + 60]
        is_duration = bool(_TURNS.match(after))
        if is_duration:
            types = words.mentioned(sentence[since : found.start()]) or mentions
            since = found.end()
        elif _COUNTS_OTHERS.match(after):
            types = _nearest(words.noun_follows, mentions & words.declared, after, at_start=True)
        else:
            types = _nearest(words.noun_follows, mentions, after, at_start=True)
            if not types and (digits or not after[1:2].isalpha()):  # Not the "two" of "in two blows".
                types = _nearest(words.word_precedes, mentions, before, at_start=False)
        is_plain = digits or bool(_RULES_VERB.match(sentence))
        yield Claim(number, offset + found.start(), offset + found.end(), types, mentions, is_duration, is_plain)


def _nearest(
    patterns: dict[str, re.Pattern[str]], among: frozenset[str], text: str, *, at_start: bool
) -> frozenset[str]:
    """The types whose words stand closest to the number."""
    lengths = {}
    for name in among:
        found = patterns[name].match(text) if at_start else patterns[name].search(text)
        if found:
            lengths[name] = len(found[0])
    return frozenset(name for name, length in lengths.items() if length == min(lengths.values()))

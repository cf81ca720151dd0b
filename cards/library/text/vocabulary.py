"""The words by which written text names a rulebook's effect types."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from ..effects import EFFECTS, EffectKind
from ..rulebook import Rulebook, Rules, rulebook_for
from ..rulebook.sentences import fill

# Words that may stand between a number and what it counts, or between that and the number.
_FILLER_AFTER = r"(?:[ -](?!(?:and|then|to|for|on|at|in|or|times|enem\w+|foes?|cards?|targets?)\b)[a-z]+){0,2}?[ -]"
_FILLER_BEFORE = r"(?: (?!(?:and|then|or)\b)[a-z']+){0,4}?(?::| by| for| of| to)? [+x×]?"
_COUNTED = re.compile(r"\b[12] (?!(?:and|then|to|for|of|on|at|in|from|times?|turns?)\b)([^\W\d]+)")


class Vocabulary:
    """For each effect type, the patterns that find it in a text."""

    def __init__(self, kinds: Mapping[str, EffectKind]) -> None:
        self.kinds = kinds
        #: The types that the released formats lack, or word otherwise.
        self.declared = frozenset(name for name, kind in kinds.items() if not _is_built_in(name, kind))
        words = {name: f"{kind.nouns}|{kind.verbs}".strip("|") for name, kind in kinds.items()}
        self.mention = {name: _pattern(rf"\b(?:{words[name]})\b") for name in kinds}
        self.noun_follows = {name: _pattern(rf"{_FILLER_AFTER}(?:{kind.nouns})\b") for name, kind in kinds.items()}
        self.word_precedes = {name: _pattern(rf"\b(?:{words[name]})\b{_FILLER_BEFORE}\Z") for name in kinds}

    def mentioned(self, text: str) -> frozenset[str]:
        return frozenset(name for name, pattern in self.mention.items() if pattern.search(text))


@lru_cache(maxsize=4096)
def _pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.IGNORECASE)


def _is_built_in(name: str, kind: EffectKind) -> bool:
    known = EFFECTS.get(name)
    if known is None or kind.params or kind.sentence != known.sentence:
        return False
    return kind.timed_sentence in ("", known.timed_sentence)


BUILT_IN = Vocabulary(EFFECTS)


def vocabulary_for(rules: Rules, present: frozenset[str] = frozenset()) -> Vocabulary:
    """The rulebook's words. The `present` types also go by what their sentence counts.

    "Cards" means DRAW on a card that draws, but would be a poor reason to miss DRAW on any other.
    """
    rulebook = rulebook_for(rules)
    return BUILT_IN if rules is None or rulebook.is_format else _vocabulary(rulebook, present)


@lru_cache(maxsize=1024)
def _vocabulary(rulebook: Rulebook, present: frozenset[str]) -> Vocabulary:
    kinds = rulebook.effects
    return Vocabulary({name: _with_counted(kind) if name in present else kind for name, kind in kinds.items()})


def _with_counted(kind: EffectKind) -> EffectKind:
    blanks = dict.fromkeys(("duration", "turns", "to", "whose", *(field.key for field in kind.params)), "")
    counted = [word for value in (1, 2) for word in _COUNTED.findall(fill(kind.sentence, blanks | {"value": value}))]
    return replace(kind, nouns="|".join([kind.nouns, *map(re.escape, counted)]))

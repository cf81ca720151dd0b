"""Compares whom the text aims at with the card's target."""

import re

from ..definitions import Effects, Target
from ..rulebook import Rules
from .claims import Sentence, sentences
from .language import reads_as_english
from .mismatch import Mismatch
from .slots import aim_of
from .vocabulary import BUILT_IN, vocabulary_for
from .writing import sentence_for

_ALL = r"(?:all (?:the )?(?:enemies|foes)|(?:every|each) (?:enemy|foe))\b"
_ONE = (
    r"(?:(?:one|1|an?|a single|a random|the|target) (?:enemy|foe)|the target)"
    r"(?=['’]s|\W*+$|[,;:]| (?:for|and|then) )"  # Not "the enemy line".
)
#: For each target, its name and the words that contradict it. A card for yourself may well speak of enemies.
_CONTRADICTIONS: dict[str, tuple[str, str]] = {
    Target.SINGLE_ENEMY: ("one enemy", _ALL),
    Target.ALL_ENEMIES: ("all enemies", _ONE),
}


def check_target(text: str, target: str, effects: Effects = (), rulebook: Rules = None) -> Mismatch | None:
    """The first place where a rule names another target than the card's, or than that of all its effects."""
    vocabulary = vocabulary_for(rulebook)
    if vocabulary is not BUILT_IN:
        for written in sorted((sentence_for(effect, target, rulebook) for effect in effects), key=len, reverse=True):
            text = text.replace(written, "", 1)
        aims = {aim_of(effect, target, rulebook) for effect in effects} - {Target.SELF}
        if len(aims) > 1 or any(effect.params.given.get("target") == Target.SELF for effect in effects):
            return None
        target = aims.pop() if aims else target
    if target not in _CONTRADICTIONS or not reads_as_english(text, vocabulary):
        return None
    name, others = _CONTRADICTIONS[target]
    for sentence in sentences(text, vocabulary):
        if (sentence.is_rules or sentence.orders) and (words := _aimed_at(sentence, others)):
            return Mismatch(f"the text says “{words}”, but the target is {name}")
    return None


def _aimed_at(sentence: Sentence, whom: str) -> str:
    """The words that aim the sentence at `whom`, or aim harm at yourself. Empty if there are none."""
    if found := re.search(rf"\bto {whom}", sentence.text, re.IGNORECASE):
        return found[0]
    for order in sentence.orders:
        is_harmful = not any(sentence.words.kinds[name].helpful for name in order.mentions)
        pattern = rf"\b(?:{whom}|to yourself)" if is_harmful else rf"\b{whom}"
        if found := re.search(pattern, order.text, re.IGNORECASE):
            return found[0]
    return ""

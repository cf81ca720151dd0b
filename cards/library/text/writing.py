"""Writes rules sentences from effects."""

import re

from ..definitions import EffectDefinition, Effects, Target
from ..effects import EFFECTS
from ..problems import count
from .claims import sentences

_TO: dict[str, str] = {Target.SELF: " to yourself", Target.ALL_ENEMIES: " to all enemies"}
_WHOSE: dict[str, str] = {Target.SELF: "your", Target.ALL_ENEMIES: "every enemy's"}
_ENDS_FOR = re.compile(r"\bfor ([0-9]+)[.!]?\s*\Z")


def sentence_for(effect: EffectDefinition, target: str) -> str:
    kind = EFFECTS[effect.type]
    template = kind.timed_sentence if effect.duration and kind.timed_sentence else kind.sentence
    return template.format(
        value=effect.value,
        turns=count(effect.duration, "turn").replace(",", ""),
        to=_TO.get(target, ""),
        whose=_WHOSE.get(target, "the enemy's"),
    )


def rewrite_text(text: str, effects: Effects, target: str) -> str:
    """The text with new rules sentences where its first old one stood, or at its end. Flavour stays as it is."""
    rules = " ".join(sentence_for(effect, target) for effect in effects)
    found = sentences(text)
    # "Stab for 4." has no word that we know, but nothing else states that amount.
    stated = {claim.number for sentence in found for claim in sentence.claims if claim.types}
    unstated = {str(effect.value) for effect in effects if effect.value not in stated and EFFECTS[effect.type].scales}
    old = [s.text for s in found if s.is_rules or unstated.intersection(_ENDS_FOR.findall(s.text))]
    if not old:
        return f"{text.rstrip()} {rules}".strip()
    before, _, after = text.partition(old[0].strip())
    lead_in, colon, _ = old[0].strip().partition(": ")
    if colon and not any(sentence.claims or sentence.mentions for sentence in sentences(lead_in)):
        before += lead_in + colon
    for sentence in old[1:]:
        after = re.sub(rf"\n{re.escape(sentence)}$|{re.escape(sentence)}", "", after, count=1, flags=re.MULTILINE)
    return f"{before}{rules}{after}".strip()

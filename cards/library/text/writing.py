"""Writes rules sentences from effects."""

from ..definitions import EffectDefinition, Effects, Target
from ..effects import EFFECTS
from ..problems import count
from .claims import sentences

_TO: dict[str, str] = {Target.SELF: " to yourself", Target.ALL_ENEMIES: " to all enemies"}
_WHOSE: dict[str, str] = {Target.SELF: "your", Target.ALL_ENEMIES: "every enemy's"}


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
    old = [sentence.text for sentence in sentences(text) if sentence.is_rules]
    if not old:
        return f"{text.rstrip()} {rules}".strip()
    before, _, after = text.partition(old[0].strip())
    for sentence in old[1:]:
        after = after.replace(sentence, "", 1)
    return f"{before}{rules}{after}".strip()

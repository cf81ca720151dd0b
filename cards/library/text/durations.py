"""Compares the turns that English text gives with how long the effects last."""

from collections.abc import Iterator, Sequence

from ..definitions import EffectDefinition, Effects
from ..effects import Duration, EffectKind
from ..problems import count
from .claims import Claim, Sentence
from .mismatch import Mismatch
from .vocabulary import BUILT_IN, Vocabulary


def check_durations(
    sentences: Sequence[Sentence], effects: Effects, words: Vocabulary = BUILT_IN
) -> Iterator[Mismatch]:
    """Each duration that is wrong, and each that is left out."""
    claims = [claim for sentence in sentences for claim in sentence.claims]
    durations = [claim for claim in claims if claim.is_duration]
    timed = [effect for effect in effects if effect.duration]
    present = {effect.type for effect in effects}
    promised = {name for sentence in sentences for order in sentence.orders for name in order.mentions}
    for claim in durations:
        lacks_the_effect = claim.types & promised and not claim.types & present  # Which is reported as such.
        if claim.is_plain and not lacks_the_effect and (mismatch := _duration_mismatch(claim, durations, timed)):
            yield mismatch
    mentions = {name for sentence in sentences for name in sentence.mentions}
    for effect in dict.fromkeys(timed):
        if effect.type in mentions and _is_left_out(effect, words.kinds[effect.type], claims):
            verb = "is spread over" if words.kinds[effect.type].duration is Duration.OPTIONAL else "lasts"
            yield Mismatch(f"the text does not say that {effect.type} {verb} {count(effect.duration, 'turn')}")


def _duration_mismatch(claim: Claim, durations: list[Claim], timed: list[EffectDefinition]) -> Mismatch | None:
    """What is wrong with this one of the text's `durations`, or None. `timed` are the effects that have one."""
    about = [effect for effect in timed if effect.type in claim.types] or timed
    others = [other for other in durations if other is not claim]
    alike = [other for other in durations if other.types == claim.types]
    if len(alike) == len(about) > 1 and all(claim.types == {effect.type} for effect in about):
        if sorted(other.number for other in alike) == sorted(effect.duration for effect in about):
            return None
        # One effect given several times: each duration is about the one in its place.
        about, others = [about[alike.index(claim)]], []
    stated_elsewhere = {(name, other.number) for other in others for name in other.types}
    agreeing = {effect.type for effect in about if effect.duration == claim.number}
    wrong = [e for e in about if e.type not in agreeing and (e.type, e.duration) not in stated_elsewhere]
    says = f"the text says {count(claim.number, 'turn')}"
    if agreeing and not claim.types:
        return None
    if wrong:
        clear = not agreeing and len({effect.duration for effect in wrong}) == 1
        message = f"{says}, but {wrong[0].type} lasts {wrong[0].duration}"
        return Mismatch(message, claim, wrong[0].duration if clear else None)
    if claim.types and not agreeing and (claim.number > 1 or timed):
        return Mismatch(f"{says}, but no effect lasts that long")
    return None


def _is_left_out(effect: EffectDefinition, kind: EffectKind, claims: list[Claim]) -> bool:
    """Whether no number in the text can be the effect's duration, although a reader would expect one."""
    for claim in claims:
        is_about_it = effect.type in claim.types or not claim.types
        if claim.is_duration and (is_about_it or (effect.type in claim.context and claim.number == effect.duration)):
            return False
        if claim.number == effect.duration and (not claim.types or (is_about_it and not kind.scales)):
            return False  # "Apply 2 Vulnerable."
        if is_about_it and claim.repeat and claim.times == effect.duration:
            return False
    if kind.duration is Duration.OPTIONAL:
        return True
    # "Poison the enemy" gives no numbers at all, which is a style. One turn goes without saying.
    has_amount = any(effect.type in claim.types for claim in claims)
    return effect.duration > 1 and (has_amount or not kind.scales)

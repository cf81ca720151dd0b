"""Compares written rules text with the effects. It warns only where the text clearly says something else."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..definitions import EffectDefinition, Effects
from ..effects import EFFECTS, Duration
from ..problems import count
from .claims import Claim, mentions_apart, sentences


@dataclass(frozen=True, slots=True)
class Mismatch:
    message: str
    #: The wrong number, and the right one where it is clear which is meant.
    claim: Claim | None = None
    right: int | None = None


@lru_cache(maxsize=20_000)
def check_text(text: str, effects: Effects) -> tuple[Mismatch, ...]:
    if not text.strip() or not effects:
        return ()
    found = sentences(text)
    claims = [claim for sentence in found for claim in sentence.claims]
    amounts = [claim for claim in claims if claim.types and not claim.is_duration]
    durations = [claim for claim in claims if claim.is_duration]
    stray_numbers = {claim.number for claim in claims if not claim.types}
    mentions = {name for sentence in found for name in sentence.mentions}

    unstated = list(effects)
    mismatches = list(_check_amounts(amounts, effects, unstated, has_durations=bool(durations)))
    stated = {effect.type for effect in effects if effect not in unstated}
    for effect in unstated:
        stated_otherwise = any(effect.type in claim.types and claim.is_plain for claim in amounts)
        repeats = effects.count(effect) > unstated.count(effect)
        if (
            effect.value in stray_numbers
            or repeats
            or (stray_numbers and not mentions and not EFFECTS[effect.type].scales)
        ):
            continue
        overlooked = stated_otherwise or not mentions_apart(text, effect.type, stated - {effect.type})
        if effect.type not in mentions or (overlooked and EFFECTS[effect.type].scales):
            mismatches.append(Mismatch(f"the text does not mention {effect}"))
    return (*mismatches, *_check_durations(durations, effects, mentions))


def _check_amounts(
    claims: list[Claim], effects: Effects, unstated: list[EffectDefinition], *, has_durations: bool
) -> Iterator[Mismatch]:
    """Pairs amounts with effects, and takes each effect that it pairs out of `unstated`."""
    wrong = []
    for claim in claims:
        candidates = [effect for effect in unstated if effect.type in claim.types]
        if fitting := [effect for effect in candidates if claim.number in _readings(effect, has_durations)]:
            unstated.remove(fitting[0])
        else:
            wrong.append(claim)
    for claim in wrong:
        about = [effect for effect in effects if effect.type in claim.types]
        candidates = [effect for effect in unstated if effect.type in claim.types]
        rivals = sum(bool(other.types & claim.types) for other in wrong)
        if len(about) > 1 and candidates == about and claim.number == sum(effect.value for effect in about):
            unstated[:] = [effect for effect in unstated if effect not in about]
        elif not about and (meant := [e for e in unstated if e.type in claim.context and e.value == claim.number]):
            unstated.remove(meant[0])
        elif not claim.is_plain:
            continue
        elif candidates:
            unstated.remove(effect := candidates[0])
            clear = len({candidate.value for candidate in candidates}) == 1 and rivals <= len(candidates)
            message = f"the text says {claim.number}, but {effect.type} is {effect.value}"
            yield Mismatch(message, claim, effect.value if clear else None)
        elif not about:
            yield Mismatch(f"the text says {claim.number} {min(claim.types)}, but the card has no such effect")
        elif all(claim.number not in (effect.value, effect.value * effect.duration) for effect in about):
            yield Mismatch(f"the text says {claim.number}, but no {about[0].type} effect has that value")


def _readings(effect: EffectDefinition, has_durations: bool) -> tuple[int, ...]:
    """Where the value means nothing, "2 Vulnerable" is a common way to write the duration."""
    return (effect.value,) if EFFECTS[effect.type].scales or has_durations else (effect.value, effect.duration)


def _check_durations(claims: list[Claim], effects: Effects, mentions: set[str]) -> Iterator[Mismatch]:
    timed = [effect for effect in effects if effect.duration]
    for claim in claims:
        about = [effect for effect in timed if effect.type in claim.types] or timed
        stated_elsewhere = {(name, other.number) for other in claims if other is not claim for name in other.types}
        agreeing = {effect.type for effect in about if effect.duration == claim.number}
        wrong = [e for e in about if e.type not in agreeing and (e.type, e.duration) not in stated_elsewhere]
        if not claim.is_plain or (agreeing and not claim.types):
            continue
        says = f"the text says {count(claim.number, 'turn')}"
        if wrong:
            clear = not agreeing and len({effect.duration for effect in wrong}) == 1
            message = f"{says}, but {wrong[0].type} lasts {wrong[0].duration}"
            yield Mismatch(message, claim, wrong[0].duration if clear else None)
        elif claim.types and not agreeing and (claim.number > 1 or timed):
            yield Mismatch(f"{says}, but no effect lasts that long")
    for effect in timed:
        if not claims and EFFECTS[effect.type].duration is Duration.OPTIONAL and effect.type in mentions:
            yield Mismatch(f"the text does not say that {effect.type} is spread over {count(effect.duration, 'turn')}")


def correct_text(text: str, effects: Effects) -> str:
    """The text with each wrong number replaced, where it is clear which is meant."""
    fixes = [(m.claim, m.right) for m in check_text(text, effects) if m.claim and m.right is not None]
    for claim, right in sorted(fixes, key=lambda fix: -fix[0].start):
        rest = text[claim.end :]
        if claim.is_duration:
            rest = re.sub(r"\A( (?:turn|round))s?\b", r"\1" if right == 1 else r"\1s", rest)
        text = f"{text[: claim.start]}{right}{rest}"
    return text


def follow_effects(text: str, old: Effects, new: Effects) -> str:
    """The text after the effects' values changed from `old` to `new`: each stated amount follows its own effect."""
    unstated, edits = list(zip(old, new, strict=True)), []
    for claim in (claim for sentence in sentences(text) for claim in sentence.claims):
        stated = [pair for pair in unstated if pair[0].type in claim.types and pair[0].value == claim.number]
        if stated and claim.is_plain and not claim.is_duration:
            unstated.remove(stated[0])
            edits.append((claim, stated[0][1].value))
    for claim, value in reversed(edits):
        if value != claim.number:
            text = f"{text[: claim.start]}{value}{text[claim.end :]}"
    return text

"""Compares written rules text with the effects. It warns only where the text clearly says something else."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ..definitions import TARGETS, EffectDefinition, Effects
from ..rulebook import Rulebook, Rules, rulebook_for
from .claims import Claim, Order, Repeat, mentions_apart, sentences
from .declared import followed, read_declared
from .durations import check_durations
from .language import reads_as_english
from .mismatch import Mismatch, Replacement
from .numbers import check_numbers
from .parameters import check_parameters, numbers_of
from .templates import templates
from .vocabulary import BUILT_IN, Vocabulary, vocabulary_for
from .writing import rules_for

#: Ways to say that something happens more than once, without a count that we can read.
_AGAIN = re.compile(r"\b(?:again|repeat\w*|twice|thrice|times|double|triple|both)\b|[x×] ?[0-9]|[0-9] ?[x×]", re.I)


@lru_cache(maxsize=20_000)
def check_text(text: str, effects: Effects, rulebook: Rules = None) -> tuple[Mismatch, ...]:
    """Where the text and the effects disagree. Effects of a type that the rulebook lacks are passed over."""
    words = vocabulary_for(rulebook)
    effects = tuple(effect for effect in effects if effect.type in words.kinds)
    if not text.strip() or not effects:
        return ()
    if words is BUILT_IN:
        return _check_prose(text, effects, None, words)
    if _is_as_written(text, effects, rulebook_for(rulebook)):
        return ()
    reading = read_declared(text, effects, rulebook_for(rulebook))
    # Prose has words for the sign: "Lose 2 Strength".
    unstated = tuple(replace(effect, value=abs(effect.value)) for effect in reading.unstated)
    present = frozenset(effect.type for effect in unstated)
    words = vocabulary_for(rulebook, present & words.declared)
    settled = frozenset(effect.type for effect in effects) - present
    return (*reading.mismatches, *_check_prose(reading.rest, unstated, rulebook, words, settled))


def _is_as_written(text: str, effects: Effects, rulebook: Rulebook) -> bool:
    """Whether the text is the one that would be written from the effects, with only flavour around it."""
    for target in TARGETS:
        if (rules := rules_for(effects, target, rulebook)) in text:
            rest = text.replace(rules, " ", 1)
            has_rules = any(s.is_rules or s.orders for s in sentences(rest, vocabulary_for(rulebook)))
            is_declared = any(any(template.clauses_in(rest)) for template in templates(rulebook))
            if not (has_rules or is_declared or re.search(r"\d", rest)):
                return True
    return False


def _check_prose(
    text: str, effects: Effects, rulebook: Rules, words: Vocabulary, settled: frozenset[str] = frozenset()
) -> tuple[Mismatch, ...]:
    """The mismatches in text of any wording. It may speak of the `settled` types, which were stated elsewhere."""
    if not reads_as_english(text, words):
        return tuple(check_numbers(text, effects, rulebook))
    found = sentences(text, words)
    every_claim = [claim for sentence in found for claim in sentence.claims]
    parameters = {number for effect in effects for number in numbers_of(effect, rulebook).values()}
    parameters -= {effect.value for effect in effects}
    claims = [claim for claim in every_claim if claim.number not in parameters and not claim.types & settled]
    orders = [order for sentence in found for order in sentence.orders if not order.mentions & settled]
    amounts = [claim for claim in claims if claim.types and not claim.is_duration]
    stray_numbers = {claim.number for claim in claims if not claim.types}
    mentions = {name for sentence in found for name in sentence.mentions}

    unstated = list(effects)
    has_durations = any(claim.is_duration for claim in claims)
    mismatches = list(_check_amounts(text, amounts, effects, unstated, words, has_durations=has_durations))
    if not mismatches:
        countable = tuple(effect for effect in effects if not numbers_of(effect, rulebook))
        mismatches += _check_counts(text, claims, orders, countable)
    mismatches += _check_promises(orders, effects)
    stated = {effect.type for effect in effects if effect not in unstated}
    for effect in unstated:
        scales = words.kinds[effect.type].scales
        is_a_repeat = effects.count(effect) > unstated.count(effect)
        may_be_a_stray_number = effect.value in stray_numbers or (stray_numbers and not mentions and not scales)
        if is_a_repeat or may_be_a_stray_number:
            continue
        stated_otherwise = any(effect.type in claim.types and claim.is_plain for claim in amounts)
        overlooked = stated_otherwise or not mentions_apart(text, effect.type, stated - {effect.type}, words)
        if effect.type not in mentions or (overlooked and scales):
            mismatches.append(Mismatch(f"the text does not mention {effect}"))
    return (*mismatches, *check_durations(found, effects, words), *check_parameters(every_claim, effects, rulebook))


def _check_amounts(
    text: str,
    claims: list[Claim],
    effects: Effects,
    unstated: list[EffectDefinition],
    words: Vocabulary,
    *,
    has_durations: bool,
) -> Iterator[Mismatch]:
    """Pairs amounts with effects, and takes each effect that it pairs out of `unstated`."""
    by_types: dict[frozenset[str], list[Claim]] = defaultdict(list)
    for claim in claims:
        by_types[claim.types].append(claim)
    wrong = []
    # "4 piercing damage" chooses before "4 damage", which could be either kind.
    for types in sorted(by_types, key=len):
        alike = by_types[types]
        candidates = [effect for effect in unstated if effect.type in types]
        if _pair_in_order(alike, candidates, words):
            for claim, effect in zip(alike, candidates, strict=True):
                unstated.remove(effect)
                if claim.number != effect.value:
                    yield Mismatch(
                        f"the text says {claim.number}, but {effect.type} is {effect.value}", claim, effect.value
                    )
            continue
        for claim in alike:
            fitting = [e for e in unstated if e.type in types and claim.number in _readings(e, words, has_durations)]
            if fitting:
                unstated.remove(fitting[0])
            else:
                wrong.append(claim)
    for claim in wrong:
        about = [effect for effect in effects if effect.type in claim.types]
        candidates = [effect for effect in unstated if effect.type in claim.types]
        meant = [e for e in unstated if e.type in claim.context and e.value == claim.number]
        rivals = sum(bool(other.types & claim.types) for other in wrong)
        if len(about) > 1 and candidates == about and claim.number == sum(effect.value for effect in about):
            unstated[:] = [effect for effect in unstated if effect not in about]
        elif not about and meant and mentions_apart(text, meant[0].type, set(claim.types), words):
            unstated.remove(meant[0])
        elif not claim.is_plain:
            continue
        elif candidates:
            effect = candidates[0]
            unstated.remove(effect)
            clear = len({candidate.value for candidate in candidates}) == 1 and rivals <= len(candidates)
            message = f"the text says {claim.number}, but {effect.type} is {effect.value}"
            yield Mismatch(message, claim, effect.value if clear else None)
        elif not about:
            yield Mismatch(f"the text says {claim.number} {min(claim.types)}, but the card has no such effect")
        elif all(claim.number not in (effect.value, effect.value * effect.duration) for effect in about):
            yield Mismatch(f"the text says {claim.number}, but no {about[0].type} effect has that value")


def _readings(effect: EffectDefinition, words: Vocabulary, has_durations: bool) -> tuple[int, ...]:
    """The numbers that may be written for the effect.

    Where the value means nothing, "2 Vulnerable" is a common way to write the duration.
    """
    return (effect.value,) if words.kinds[effect.type].scales or has_durations else (effect.value, effect.duration)


def _pair_in_order(claims: list[Claim], effects: list[EffectDefinition], words: Vocabulary) -> bool:
    """Whether the first amount is about the first effect and so on, as nothing else tells two hits apart."""
    return (
        len(claims) == len(effects) > 1
        and all(claim.is_plain and not claim.repeat for claim in claims)
        and all(words.kinds[effect.type].scales for effect in effects)
        and sorted(claim.number for claim in claims) != sorted(effect.value for effect in effects)
    )


def _check_counts(text: str, claims: list[Claim], orders: list[Order], effects: Effects) -> Iterator[Mismatch]:
    """Each amount that the text gives more or less often than the card does."""
    ordered = {claim for order in orders for claim in order.amounts}
    amounts = [claim for claim in claims if claim.types and claim.is_plain and not claim.is_duration]
    stray_numbers = {claim.number for claim in claims if not claim.types}
    counted: set[Claim] = set()
    for first in amounts:
        if first in counted:
            continue
        alike = [claim for claim in amounts if claim.number == first.number and claim.types & first.types]
        counted.update(alike)
        types = {name for claim in alike for name in claim.types}
        of_these_types = [effect for effect in effects if effect.type in types]
        matching = [effect for effect in of_these_types if effect.value == first.number]
        repeats = [claim.repeat for claim in alike if claim.repeat]
        # Outside a plain rule, an amount may only be referring to one given before.
        at_least = sum(claim.times for claim in alike if claim.repeat or claim in ordered)
        at_most = sum(claim.times for claim in alike)
        if not matching or at_least <= len(matching) <= at_most:
            continue
        if any(repeat.number == effect.duration for repeat in repeats for effect in matching):
            continue  # "3 times" can be a way to write three turns.
        if len(matching) > at_most and not repeats and (len(matching) in stray_numbers or _AGAIN.search(text)):
            continue
        often = f"{_times(at_most)}, but the card has it {_times(len(matching))}"
        message = f"the text gives {first.number} {matching[0].type} {often}"
        if repeats and len(alike) == 1 and of_these_types == matching:
            yield Mismatch(message, repeats[0], len(matching))
        else:
            yield Mismatch(message)


def _check_promises(orders: list[Order], effects: Effects) -> Iterator[Mismatch]:
    """Each effect that the text orders without an amount, and that the card lacks."""
    for types, promised in Counter(order.mentions for order in orders if not order.amounts).items():
        present = [effect for effect in effects if effect.type in types]
        if not present:
            yield Mismatch(f"the text promises {min(types)}, but the card has no such effect")
        elif len(present) < promised:
            often = f"{_times(promised)}, but the card has it {_times(len(present))}"
            yield Mismatch(f"the text gives {present[0].type} {often}")


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def correct_text(text: str, effects: Effects, rulebook: Rules = None) -> str:
    """The text with each wrong number replaced, where it is clear which is meant."""
    fixes: list[Replacement] = []
    for mismatch in check_text(text, effects, rulebook):
        fixes += mismatch.replacements
        if mismatch.claim and mismatch.right is not None:
            fixes.append(_corrected(text, mismatch.claim, mismatch.right))
    return _replaced(text, fixes)


def _corrected(text: str, claim: Claim, right: int) -> Replacement:
    if isinstance(claim, Repeat):
        before = text[: claim.start]
        if right == 1 and before.strip():
            return Replacement(len(before.rstrip(", ")), claim.end, "")
        return Replacement(claim.start, claim.end, _times(right))
    if claim.is_duration and (unit := re.match(r"( (?:turn|round))s?\b", text[claim.end :])):
        plural = "" if right == 1 else "s"
        return Replacement(claim.start, claim.end + unit.end(), f"{right}{unit[1]}{plural}")
    return Replacement(claim.start, claim.end, str(right))


def _replaced(text: str, replacements: list[Replacement]) -> str:
    for each in sorted({each.start: each for each in replacements}.values(), reverse=True):
        text = text[: each.start] + each.words + text[each.end :]
    return text


def follow_effects(text: str, old: Effects, new: Effects, rulebook: Rules = None) -> str:
    """The text after the effects' values changed from `old` to `new`: each stated amount follows its own effect."""
    changes, rest = followed(text, old, new, rulebook_for(rulebook))
    words = vocabulary_for(rulebook, vocabulary_for(rulebook).declared & {effect.type for effect in old})
    unstated = list(zip(old, new, strict=True))
    for claim in (claim for sentence in sentences(rest, words) for claim in sentence.claims):
        if not claim.is_plain or claim.is_duration:
            continue
        for before, after in unstated:
            if before.type in claim.types and before.value == claim.number:
                unstated.remove((before, after))
                if after.value != claim.number:
                    changes.append(Replacement(claim.start, claim.end, str(after.value)))
                break
    return _replaced(text, changes)

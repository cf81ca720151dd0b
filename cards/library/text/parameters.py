"""Compares the numbers in free prose with the parameters that an effect's sentence would state."""

from collections.abc import Iterator, Sequence

from ..definitions import EffectDefinition, Effects
from ..rulebook import Rules
from ..rulebook.sentences import Slot, pieces
from .claims import Claim
from .mismatch import Mismatch
from .slots import kind_of, slot_values, template_of


def numbers_of(effect: EffectDefinition, rules: Rules) -> dict[str, int]:
    """The effect's parameters that are numbers, by key."""
    if not (params := kind_of(effect, rules).params):
        return {}
    values = slot_values(effect, "", rules)
    return {each.key: abs(value) for each in params if type(value := values[each.key]) is int}


def check_parameters(claims: Sequence[Claim], effects: Effects, rules: Rules) -> Iterator[Mismatch]:
    """Each such number that the text lacks. A 0 or a 1 goes without saying, unless the text has another."""
    claims = [*claims, *(claim.repeat for claim in claims if claim.repeat)]
    written = {claim.number for claim in claims}
    known = {number for e in effects for number in (e.value, e.duration, *numbers_of(e, rules).values())}
    unexplained = [claim for claim in claims if claim.is_plain and not claim.types and claim.number not in known]
    lacking = [
        (f"{effect.type}'s {key} is {number}", number)
        for effect in dict.fromkeys(effects)
        for key, number in numbers_of(effect, rules).items()
        if number not in written and Slot(key) in pieces(template_of(effect, rules))
    ]
    for fact, number in lacking:
        if len(unexplained) == len(lacking) == 1:
            yield Mismatch(f"the text says {unexplained[0].number}, but {fact}", unexplained[0], number)
        elif written and number > 1:
            yield Mismatch(f"the text does not say that {fact}")

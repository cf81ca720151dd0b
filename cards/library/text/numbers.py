"""Checks text in any language, by its digits alone."""

import re
from collections import Counter
from collections.abc import Iterator

from ..definitions import Effects
from ..rulebook import Rules
from .claims import Claim
from .mismatch import Mismatch
from .parameters import numbers_of
from .slots import kind_of

_DIGITS = re.compile(r"(?<!\d)(?<!\d[.,/])\d{1,10}(?!\d|\s?[%％]|[.,/]\d)")


def check_numbers(text: str, effects: Effects, rulebook: Rules = None) -> Iterator[Mismatch]:
    """Each amount or duration that the text lacks. Text without digits may spell them out, and so passes."""
    claims = [Claim(int(found[0]), found.start(), found.end()) for found in _DIGITS.finditer(text)]
    if not claims:
        return
    written = {claim.number for claim in claims}
    totals = Counter[str]()
    for effect in effects:
        totals[effect.type] += effect.value
    # A text may add up one type's values, or say how often an effect is repeated.
    explained = {*totals.values(), *Counter(effects).values()}
    for effect in effects:
        explained |= {effect.value, effect.duration, effect.value * effect.duration}
        explained.update(numbers_of(effect, rulebook).values())
    unexplained = [claim for claim in claims if claim.number not in explained]

    distinct = list(dict.fromkeys(effects))
    amounts = [e for e in distinct if kind_of(e, rulebook).scales and not written & {e.value, totals[e.type]}]
    durations = [e for e in distinct if e.duration and e.duration not in written]
    lacking = [(f"{effect.type} is {effect.value}", effect.value) for effect in amounts]
    lacking += [(f"{effect.type} lasts {effect.duration}", effect.duration) for effect in durations]
    if unexplained:
        claim = unexplained[0]
        for fact, right in lacking:
            if len(unexplained) == len(lacking) == 1:  # So it is clear which number stands for which.
                yield Mismatch(f"the text says {claim.number}, but {fact}", claim, right)
            else:
                yield Mismatch(f"the text has no {right}, but {fact}", claim)
    else:
        # Most languages write a single thing with an article, or with nothing.
        yield from (Mismatch(f"the text does not mention {effect}") for effect in amounts if effect.value != 1)

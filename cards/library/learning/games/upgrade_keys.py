"""Whether a key holds a card's upgraded values, or only something that looks like them."""

import re
from collections.abc import Mapping
from statistics import mean

from ...layouts.exact import is_whole, whole
from ..lessons import FIELD
from .columns import Column, columns_of
from .meanings import FLAT, SLOT_VALUE, UPGRADED, Columns, possible_meanings
from .words import effect_meant, mentions

#: A key of an upgrade that has such a word holds what is added to a value.
_CHANGES = "bonus, delta, increase, extra, add, reduction, change, modifier, mod"


def upgraded_or_field(upgraded: Column, own: Column, meanings: Mapping[str, str]) -> str:
    """UPGRADED if the key holds the upgraded values of its namesake `own`, and else FIELD."""
    meaning = meanings.get(own.key, FIELD)
    if "upgrade" in meanings.values() or meaning not in ("name", "description", "cost", "effects", FLAT, SLOT_VALUE):
        return FIELD
    return UPGRADED if _could_replace(upgraded, own, meaning) else FIELD


def _could_replace(upgraded: Column, own: Column, meaning: str) -> bool:
    if meaning in (FLAT, SLOT_VALUE):
        if not (upgraded.is_numbers and own.is_numbers):
            return False
        before = [whole(value) for value in own.filled if whole(value)]
        after = [whole(value) for value in upgraded.filled if whole(value)]
        # Numbers that are smaller than the card's own are added to them, and so are not the upgraded values.
        return not after or not before or mean(after) > mean(before)
    if not upgraded.fits(meaning):
        return False
    if meaning == "effects":
        return upgraded.effect_form == own.effect_form
    if meaning == "cost":
        return upgraded.every(lambda cost: cost in own.distinct or str(cost).isdecimal())
    return True


def is_partial_card(upgrades: Column, meanings: Mapping[str, str]) -> bool:
    """Whether its keys hold what the card's do. `"damage": "+3"` does not: that is a change, and no value."""
    for key, column in columns_of(value for value in upgrades.filled if isinstance(value, dict)).items():
        meaning = meanings.get(key, FIELD)
        if not column.filled or meaning in ("id", "upgrade", FIELD):
            continue
        if column.share(lambda value: isinstance(value, str) and re.fullmatch(r"\+\d+", value)):
            return False
        is_special_cost = meaning == "cost" and column.is_constants and not column.share(lambda value: value is True)
        if not (is_special_cost or meaning in (*possible_meanings(column, is_map=True), SLOT_VALUE)):
            return False
    return True


def holds_changes(upgrades: Column, columns: Columns, meanings: Mapping[str, str]) -> bool:
    """Whether its numbers are added to the card's, as `"damageBonus": 3` is, or `"damage": 3` where cards have 6."""
    held = columns_of(value for value in upgrades.filled if isinstance(value, dict))
    has_effects = any(meanings.get(key) in ("effects", FLAT, SLOT_VALUE) for key in held)
    for key, column in held.items():
        if not column.is_numbers:
            continue
        own, meaning = columns.get(key), meanings.get(key)
        is_helpful_amount = effect_meant(key) in ("DAMAGE", "BLOCK")
        if own is None:
            is_change = not has_effects and (
                mentions(_CHANGES, key) or (is_helpful_amount and FLAT not in meanings.values())
            )
        elif meaning == "cost":
            is_change = column.least < 0 and not own.share(lambda cost: is_whole(cost) and whole(cost) < 0)
        else:
            is_change = meaning == FLAT and is_helpful_amount and _is_below(column, own)
        if is_change:
            return True
    return False


def _is_below(upgraded: Column, own: Column) -> bool:
    """Whether its numbers are smaller than the cards' own, both on average and at the least."""
    before = [whole(value) for value in own.filled if whole(value) > 0]
    after = [whole(value) for value in upgraded.filled if whole(value) > 0]
    return bool(before and after) and mean(after) < mean(before) and min(after) <= min(before)

"""A rulebook that can read a file from before a change to the rulebook, from after it, or from half way."""

from dataclasses import replace

from .declarations import FieldDeclaration
from .rulebook import Rulebook
from .sections import EFFECTS, FIELDS, RARITIES, STATUSES, TYPES


def bridge(new: Rulebook, old: Rulebook) -> Rulebook:
    """The new rulebook with every name of the old one, and with no field or parameter required."""
    effects = EFFECTS.known(old) | EFFECTS.known(new)
    for earlier in old.whole.effects:
        effects[earlier.type] = replace(
            effects[earlier.type], params=_either_keys(effects[earlier.type].params, earlier.params)
        )
    return new.changed(
        types=tuple(TYPES.known(new) | TYPES.known(old)),
        rarities=tuple(RARITIES.known(new) | RARITIES.known(old)),
        statuses=tuple((STATUSES.known(old) | STATUSES.known(new)).values()),
        fields=_either_keys(tuple(FIELDS.known(new).values()), old.whole.fields),
        effects=tuple(effects.values()),
    )


def without_bridge(learnt: Rulebook, bridged: Rulebook, new: Rulebook) -> Rulebook:
    """The rulebook `new`, with what `learnt` has added to or changed in its bridge."""
    if learnt == bridged:
        return new
    for section in (FIELDS, TYPES, RARITIES, EFFECTS, STATUSES):
        lent = section.known(bridged)
        changed = {name: item for name, item in section.known(learnt).items() if lent.get(name) != item}
        learnt = section.holding(learnt, list((section.known(new) | changed).values()))
    return learnt


def _either_keys(new: tuple[FieldDeclaration, ...], old: tuple[FieldDeclaration, ...]) -> tuple[FieldDeclaration, ...]:
    """The fields or parameters of both versions, with the choices of both, and none of them required."""
    keys = {declared.key: declared for declared in (*old, *new)}
    for earlier in old:
        if earlier.choices and (choices := keys[earlier.key].choices):
            keys[earlier.key] = replace(keys[earlier.key], choices=tuple(dict.fromkeys((*choices, *earlier.choices))))
    return tuple(replace(declared, required=False) for declared in keys.values())

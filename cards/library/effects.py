"""The effect types of the two released formats. A library's own are in its rulebook."""

from dataclasses import replace

from .definitions import Format
from .rulebook import Duration, EffectKind, Rules, rulebook_for

__all__ = ["EFFECTS", "Duration", "EffectKind", "effect_types"]

EFFECTS: dict[str, EffectKind] = {
    name: replace(kind, extended=name not in rulebook_for(Format.BASE).effects)
    for name, kind in rulebook_for(Format.EXTENDED).effects.items()
}


def effect_types(format: Rules = None) -> tuple[str, ...]:
    """The types that a format or a rulebook allows; without one, those of either format."""
    return tuple(rulebook_for(format).effects)

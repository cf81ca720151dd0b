"""Keeps the game's own spelling of something that gets another name in the rulebook."""

from dataclasses import replace

from ..frozen import Values
from ..rulebook import Rulebook
from ..rulebook.refitting import Renames
from ..rulebook.sections import SECTIONS

_GROUPS = {"types": "type", "rarities": "rarity", "effects": "effect", "statuses": "status", "fields": "field"}


def with_spellings_kept(new: Rulebook, old: Rulebook, renames: Renames) -> Rulebook:
    """The new rulebook, whose layout writes each renamed thing as it did before: the game knows no other word."""
    layout = new.layout
    if not layout or layout != old.layout:
        return new
    spellings = layout.spellings.to_json()
    flat = layout.flat_effects.to_json()
    value_keys = layout.value_keys.to_json()
    for term, name in renames.items():
        if not name or term.group not in _GROUPS or name in SECTIONS[term.group].known(old):
            continue
        table = spellings.setdefault(_GROUPS[term.group], {})
        if term.group == "fields" and term.name in layout.order:
            table.setdefault(term.name, term.name)
        tables = [table, flat, value_keys] if term.group == "effects" else [table]
        for each in tables:
            if term.name in each:
                each[name] = each.pop(term.name)
    spellings = {group: table for group, table in spellings.items() if table}
    layout = replace(layout, spellings=Values(spellings), flat_effects=Values(flat), value_keys=Values(value_keys))
    return new.changed(layout=layout)

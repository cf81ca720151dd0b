"""Keeps the game's own spelling of something that gets another name in the rulebook."""

from dataclasses import replace

from ..frozen import Values, thawed
from ..rulebook import Rulebook
from ..rulebook.refitting import Renames
from ..rulebook.sections import SECTIONS

_GROUPS = {"types": "type", "rarities": "rarity", "effects": "effect", "statuses": "status", "fields": "field"}


def with_spellings_kept(new: Rulebook, old: Rulebook, renames: Renames) -> Rulebook:
    """The new rulebook, whose layout writes each renamed thing as it did before: the game knows no other word."""
    if not (layout := new.layout) or layout != old.layout:
        return new
    spellings, flat, value_keys = map(thawed, (layout.spellings, layout.flat_effects, layout.value_keys))
    for term, name in renames.items():
        if not name or term.group not in _GROUPS or name in SECTIONS[term.group].known(old):
            continue
        table = spellings.setdefault(_GROUPS[term.group], {})
        if term.group == "fields" and term.name in layout.order:
            table.setdefault(term.name, term.name)
        for each in (table, flat, value_keys) if term.group == "effects" else (table,):
            if term.name in each:
                each[name] = each.pop(term.name)
    spellings = {group: table for group, table in spellings.items() if table}
    tables = {"spellings": Values(spellings), "flat_effects": Values(flat), "value_keys": Values(value_keys)}
    return new.changed(layout=replace(layout, **tables))  # type: ignore[arg-type]

"""What a cell shows, in the words that can be typed back into it."""

from ..fields import ListOf
from ..search import Entry, Key, Kind
from ..search.catalogue import values_in


def cell_text(key: Key, entry: Entry) -> str:
    """The text of the card's cell. A card that has an effect twice shows both values, as `3 + 3`."""
    if key.effect:
        return " + ".join(map(str, key.effect_values(entry.card)))
    value = key.read(entry)
    if value is None or value == ():
        return ""
    if key.kind is Kind.FLAG:
        return "yes" if value else "no"
    if isinstance(key.declared, ListOf):
        return str(key.declared.to_cell(list(value)))
    return "; ".join(key.choices.get(each) or key.words.get(each) or str(each) for each in values_in(value))


def is_editable(key: Key, entry: Entry) -> bool:
    """Whether the cell can be typed over.

    An id is changed in the card's form, which tells what depends on it, and an upgrade is added there.
    """
    if key.of_upgrade and not entry.card.upgrade:
        return False
    return bool(key.effect or key.kept_as or (key.declared and key.declared.key != "id"))

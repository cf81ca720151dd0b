"""An upgrade that is spread over keys of the card itself, such as `upgradedDamage` beside `damage`."""

from collections.abc import Iterator
from typing import Any

from ..frozen import thawed
from ..rulebook.layout import Layout
from ..values import is_blank
from .exact import Json, whole


def gathered(entry: Json, layout: Layout) -> Json:
    """The upgrade as an object with the card's own keys. It has only what differs, and is empty if there is none."""
    given = {own: entry[key] for own, key in layout.upgrade_keys.items() if not is_blank(entry.get(key))}
    if all(whole(value) == whole(thawed(layout.blanks.get(layout.upgrade_keys[own]))) for own, value in given.items()):
        return {}
    return {own: value for own, value in given.items() if whole(value) != whole(entry.get(own) or 0)}


def spread(upgrade: Json | None, entry: Json, layout: Layout) -> Iterator[tuple[str, Any]]:
    """The keys and values that spell an upgrade on the card's entry: the reverse of `gathered`.

    What the upgrade leaves alone is repeated, so that the game cannot take it for nothing.
    """
    for own, key in layout.upgrade_keys.items():
        if upgrade is None and key in layout.blanks:
            value = thawed(layout.blanks[key])
        elif upgrade and own in upgrade:
            value = upgrade[own]
        else:
            value = entry.get(own)
        if value is not None:
            yield key, value

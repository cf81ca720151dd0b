"""One section of patch notes: two versions of a list of things that have ids, such as cards or enemies."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from .markdown import bullets, code, headed, text
from .phrases import JsonObject, changes


def old_ids(old: Iterable[str], new: Iterable[str], renamed: Mapping[str, str]) -> dict[str, str]:
    """The old id of everything that both versions have, by its new id. `renamed` has those that differ."""
    unrenamed = set(old) - set(renamed.values())
    return {key: renamed.get(key, key) for key in new if key in renamed or key in unrenamed}


def renames(old: Mapping[int, str], new: Mapping[int, str]) -> dict[str, str]:
    """The old id of everything that has another now, by its new id. Both versions give ids by primary key."""
    return {key: old[pk] for pk, key in new.items() if old.get(pk, key) != key}


def name_of(entry: JsonObject) -> str:
    return str(entry.get("name") or entry["id"])


def key_changes(key: str, old: object, new: object) -> list[str]:
    """The phrases for a key of a card or the like. Prose is quoted only as it reads now."""
    if key == "name" and isinstance(old, str):
        return [f"renamed from {old}"]
    if key in ("description", "lore") and isinstance(new, str) and new:
        noun = "wording" if key == "description" else key
        return [f"new {noun} “{new}”"]
    if key in ("description", "lore") and isinstance(old, str) and old:
        return [f"loses its {key}"]
    return changes(key, old, new)


class Comparison:
    """Two versions of a list, entry against entry."""

    def __init__(
        self, old: Sequence[JsonObject], new: Sequence[JsonObject], renamed: Mapping[str, str], *, ordered: bool = True
    ) -> None:
        """`renamed` gives the old id of each entry whose id changed. Unless `ordered`, a new order is no news."""
        before = {entry["id"]: entry for entry in old}
        self.old_ids = old_ids(before, (entry["id"] for entry in new), renamed)
        kept = set(self.old_ids.values())
        self.pairs = [(before[self.old_ids[entry["id"]]], entry) for entry in new if entry["id"] in self.old_ids]
        self.added = [entry for entry in new if entry["id"] not in self.old_ids]
        self.removed = [entry for entry in old if entry["id"] not in kept]
        self.reordered = ordered and [key for key in before if key in kept] != list(self.old_ids.values())

    def section(
        self, title: str, describe: Callable[[JsonObject], str], changed: Iterable[str], technical: Iterable[str] = ()
    ) -> str:
        """The Markdown, or nothing. `describe` and `changed` give plain text, and `technical` is Markdown."""
        programmers = [
            *(f"Added id {code(str(entry['id']))}" for entry in self.added),
            *(f"Removed id {code(str(entry['id']))}" for entry in self.removed),
            *(f"Renamed id {code(old)} → {code(new)}" for new, old in self.old_ids.items() if old != new),
            *technical,
        ]
        if self.reordered:
            programmers.append("Their order in the file changed")
        parts = {
            "New": [text(describe(entry)) for entry in self.added],
            "Changed": [text(line) for line in changed],
            "Removed": [text(name_of(entry)) for entry in self.removed],
            "For programmers": programmers,
        }
        return headed(2, title, "".join(headed(3, heading, bullets(lines)) for heading, lines in parts.items()))

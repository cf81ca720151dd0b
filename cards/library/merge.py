"""Three-way merging of cards, field by field."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from .diff import flatten, spell_list
from .frozen import json_text, same_json
from .problems import Location, Problem, shorten, spell
from .rulebook.layout import AS_WRITTEN

Side = Literal["file", "library"]
Json = Mapping[str, Any]
_EFFECT_LISTS = (("effects",), ("upgrade", "effects"))


@dataclass(frozen=True, slots=True)
class Conflict:
    card_id: str
    path: Location
    base: str
    library: str
    file: str

    @property
    def field(self) -> str:
        return spell(self.path) or "the whole card"

    @property
    def key(self) -> str:
        """A hash of the conflict with its values, so that a choice never settles one that its maker did not see."""
        return hashlib.sha256(ascii(self).encode()).hexdigest()[:16]

    @property
    def problem(self) -> Problem:
        message = f"the library has {shorten(self.library, 200)}, the file has {shorten(self.file, 200)}"
        return Problem(f"{message} (it was {shorten(self.base, 200)})", self.path, owner=f"conflict in {self.card_id}")


@dataclass
class Merger:
    #: The side that wins each conflict, by its key, and the side that wins all others.
    choices: Mapping[str, Side] = field(default_factory=dict)
    prefer: Side | None = None
    conflicts: list[Conflict] = field(default_factory=list)

    @property
    def unsettled(self) -> list[Conflict]:
        return [] if self.prefer else [found for found in self.conflicts if found.key not in self.choices]

    def merge(self, card_id: str, base: Any, library: Any, file: Any, path: Location = ()) -> Any:
        """The merged JSON of a card or a part of one. None stands for one that is not there."""
        if _same(file, base) or _same(file, library):
            return library
        if _same(library, base) or path == (AS_WRITTEN,):
            return file
        if isinstance(library, dict) and isinstance(file, dict):
            return self._merge_objects(card_id, base if isinstance(base, dict) else {}, library, file, path)
        if path in _EFFECT_LISTS and base and library and file and _types(base) == _types(library) == _types(file):
            effects = enumerate(zip(base, library, file, strict=True))
            return [self.merge(card_id, *sides, path=(*path, index)) for index, sides in effects]
        conflict = Conflict(card_id, path, _describe(base, base), _describe(library, base), _describe(file, base))
        self.conflicts.append(conflict)
        return file if self.choices.get(conflict.key, self.prefer) == "file" else library

    def _merge_objects(self, card_id: str, base: Json, library: Json, file: Json, path: Location) -> Json:
        merged = {}
        for key in {**library, **file}:
            value = self.merge(card_id, base.get(key), library.get(key), file.get(key), (*path, key))
            is_null_in_file = key in file and file[key] is None
            is_removed_in_library = key in base and key not in library
            if value is not None or (is_null_in_file and not is_removed_in_library):
                merged[key] = value
        return merged


def _same(one: Any, other: Any) -> bool:
    return bool(one == other) and same_json(one, other)


def _types(effects: list[Json]) -> list[str]:
    return [effect["type"] for effect in effects]


def _describe(value: object, base: Any) -> str:
    if value is None:
        return "nothing" if base is None else "removed it"
    if isinstance(value, dict):
        if value is base:
            return "there"
        old = flatten(base if isinstance(base, dict) else {})
        return ", ".join(f"{key} {new}" for key, new in flatten(value).items() if old.get(key) != new) or "changed it"
    if isinstance(value, list):
        return spell_list(value)
    return f"“{value}”" if isinstance(value, str) else json_text(value)

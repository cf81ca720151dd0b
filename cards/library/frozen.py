"""JSON values that cannot be changed: tuples for lists, and `Values` for objects."""

import json
from collections.abc import Container, Iterator, Mapping
from typing import Any

#: Most values are of these types, and need neither freezing nor thawing.
_SCALARS = frozenset({str, int, bool, float, type(None)})


class Values(Mapping[str, Any]):
    """A frozen mapping, in the order of its keys, as PostgreSQL keeps no other.

    A key that it lacks reads as its entry in `defaults`, but is not `in` it and takes no part in comparing.
    """

    __slots__ = ("_defaults", "_given")

    def __init__(self, given: Mapping[str, Any] | None = None, defaults: Mapping[str, Any] | None = None) -> None:
        self._given = {key: frozen(value) for key, value in sorted((given or {}).items())}
        self._defaults = defaults or {}

    def __getitem__(self, key: str) -> Any:
        value = self._given.get(key)
        if value is None and key in self._defaults:
            return self._defaults[key]
        return self._given[key]

    def __contains__(self, key: object) -> bool:
        return key in self._given

    def __iter__(self) -> Iterator[str]:
        return iter(self._given)

    def __len__(self) -> int:
        return len(self._given)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Values):
            return isinstance(other, Mapping) and self == Values(other)
        return self._given == other._given and (not self._given or same_json(self, other))

    def __hash__(self) -> int:
        return hash(tuple(self._given.items()))

    def __repr__(self) -> str:
        return f"Values({self._given!r})"

    @property
    def given(self) -> dict[str, Any]:
        """A copy of what it holds, with no default in place of a null."""
        return dict(self._given)

    def updated(self, changes: Mapping[str, Any]) -> "Values":
        return Values(self._given | dict(changes), self._defaults)

    def without(self, keys: Container[str]) -> "Values":
        return Values({key: value for key, value in self._given.items() if key not in keys}, self._defaults)

    def to_json(self) -> dict[str, Any]:
        return {key: thawed(value) for key, value in self._given.items()}


NO_VALUES = Values()


def frozen(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    return Values(value) if isinstance(value, dict) else value


def thawed(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    if isinstance(value, tuple):
        return list(map(thawed, value))
    return value.to_json() if isinstance(value, Values) else value


def json_text(data: Any) -> str:
    return _readable(data)


def same_json(one: Any, other: Any) -> bool:
    """Whether two values are the same in JSON, where `true` is not 1 as it is in Python."""
    return _canonical(thawed(one)) == _canonical(thawed(other))


_readable = json.JSONEncoder(ensure_ascii=False, default=str).encode
_canonical = json.JSONEncoder(sort_keys=True, default=str).encode

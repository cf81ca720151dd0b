"""How two versions of a card differ, field by field."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .definitions import EffectDefinition
from .frozen import Values, json_text
from .problems import shorten
from .rulebook.declarations import EFFECT_KEYS


@dataclass(frozen=True, slots=True)
class Difference:
    field: str
    before: object
    after: object

    def __str__(self) -> str:
        return f"{self.field} {_brief(self.before)} → {_brief(self.after)}"


def _brief(value: object) -> str:
    return "(none)" if value is None or value == "" else shorten(str(value), 80)


def flatten(card: Mapping[str, Any]) -> dict[str, Any]:
    """A card's JSON as one plain value a field, such as `upgrade.effects`: `DAMAGE 4; POISON 3 for 3`."""
    return dict(_flatten(card, ""))


def _flatten(data: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict) and value:
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _plain(value)


def _plain(value: object) -> object:
    """Flags become words, which also tells them from 0 and 1."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return json_text(value)
    return spell_list(value) if isinstance(value, list) else value


def spell_list(items: list[Any]) -> str:
    return "; ".join(map(_spell_item, items))


def _spell_item(item: object) -> str:
    if isinstance(item, dict) and item.keys() >= set(EFFECT_KEYS):
        params = Values({key: value for key, value in item.items() if key not in EFFECT_KEYS})
        return str(EffectDefinition(item["type"], item["value"], item["duration"], params))
    return item if isinstance(item, str) and item and ";" not in item else json_text(item)


def differences(before: Mapping[str, Any] | None, after: Mapping[str, Any] | None) -> list[Difference]:
    old, new = flatten(before or {}), flatten(after or {})
    return [Difference(key, old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)]

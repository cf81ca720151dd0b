"""A rulebook's JSON as one line for each thing that it declares, for history and patch notes to compare."""

from collections.abc import Mapping
from typing import Any

from ..diff import Difference, differences
from ..frozen import json_text

#: The lists of declarations: what each calls one, and the key that names it.
_DECLARED = {"fields": ("field", "key"), "effects": ("effect type", "type"), "statuses": ("status", "id")}


def outline(rulebook: Mapping[str, Any]) -> dict[str, str]:
    """Such as `field exhaust`: `kind flag`, and `rarities`: `BASIC, COMMON`."""
    lines: dict[str, str] = {}
    for key, value in rulebook.items():
        if key in _DECLARED:
            noun, name = _DECLARED[key]
            lines |= {f"{noun} {each[name]}": _settings(each, name) or "declared" for each in value}
        else:
            lines[key] = ", ".join(value) if isinstance(value, list) else str(value)
    return lines


def rulebook_differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Difference]:
    found = differences(outline(old), outline(new))
    for key, (_, name) in _DECLARED.items():
        before, after = ([each[name] for each in side.get(key, ())] for side in (old, new))
        if [each for each in before if each in after] != [each for each in after if each in before]:
            found.append(Difference(f"order of {key}", ", ".join(before), ", ".join(after)))
    return found


def _settings(declared: Mapping[str, Any], name: str) -> str:
    return ", ".join(_setting(key, value) for key, value in sorted(declared.items()) if key != name)


def spell_setting(key: str, value: Any) -> str:
    """The value of one key of a declaration, as a page shows it."""
    if key == "params":
        return "\n".join(f"{each['key']} ({_settings(each, 'key')})" for each in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict) and key == "value":
        return _settings(value, "")
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return value if isinstance(value, str) else json_text(value)


def _setting(key: str, value: Any) -> str:
    if value is True and key != "default":
        return key
    if key == "params":
        return ", ".join(f"parameter {each['key']} ({_settings(each, 'key')})" for each in value)
    if key == "value" and isinstance(value, dict):
        return f"value ({_settings(value, '')})"
    return f"{key} {value if key in ('kind', 'duration', 'value') else json_text(value)}"

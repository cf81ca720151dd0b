"""A rulebook's JSON as one line for each thing that it declares, for history and patch notes to compare."""

import zlib
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

from ..diff import Difference, differences
from ..frozen import json_text
from ..matching import reordered
from ..problems import shorten
from .script_fields import SCRIPT_KEYS, script_lines, script_title, scripts_of

#: The lists of declarations: what each calls one, and the key that names it.
_DECLARED = {"fields": ("field", "key"), "effects": ("effect type", "type"), "statuses": ("status", "id")}


def outline(rulebook: Mapping[str, Any]) -> dict[str, str]:
    """A line of text by the title of each declaration and script, such as `kind flag` for `field exhaust`."""
    return _declarations(rulebook) | {title: "\n".join(lines) for title, lines in _scripts(rulebook).items()}


def _scripts(rulebook: Mapping[str, Any]) -> dict[str, list[str]]:
    found = {f"keyword {name}": script_lines(script) for name, script in sorted(rulebook.get("keywords", {}).items())}
    for key, (noun, name) in _DECLARED.items():
        for each in rulebook.get(key, ()):
            for path, script in scripts_of(each).items():
                found[f"{noun} {each[name]}, {script_title(path)}"] = script_lines(script)
    return found


def _script_differences(title: str, old: list[str], new: list[str]) -> Iterator[Difference]:
    """A difference for each line that changed. One that is gone has its old number, and any other its new one."""
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            continue
        for offset, (before, after) in enumerate(zip_longest(old[old_start:old_end], new[new_start:new_end]), 1):
            number = (old_start if after is None else new_start) + offset
            if before or after:
                yield Difference(f"{title}, line {number}" if len(old) > 1 or len(new) > 1 else title, before, after)


def _declarations(rulebook: Mapping[str, Any]) -> dict[str, str]:
    lines: dict[str, str] = {}
    for key, value in rulebook.items():
        if key in _DECLARED:
            noun, name = _DECLARED[key]
            lines |= {f"{noun} {each[name]}": _settings(each, name) or "default settings" for each in value}
        elif key == "layout":
            lines |= dict(_layout_lines(value))
        elif key != "keywords":
            lines[key] = ", ".join(value) if isinstance(value, list) else str(value)
    return lines


def _layout_lines(layout: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in sorted(layout.items()):
        if key == "spellings":
            yield from ((f"layout, spelling of {group}", _pairs(table)) for group, table in sorted(value.items()))
        elif key == "around":
            yield "layout, what is around the cards", f"{shorten(value)} ({zlib.crc32(ascii(value).encode()):08x})"
        else:
            yield f"layout, {key}", _pairs(value) if isinstance(value, dict) else spell_setting(key, value)


def _pairs(table: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {json_text(value)}" for name, value in sorted(table.items()))


def rulebook_differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Difference]:
    found = differences(_declarations(old), _declarations(new))
    old_scripts, new_scripts = _scripts(old), _scripts(new)
    for title in old_scripts | new_scripts:
        found += _script_differences(title, old_scripts.get(title, []), new_scripts.get(title, []))
    for key, (_, name) in _DECLARED.items():
        before = [each[name] for each in old.get(key, ())]
        after = [each[name] for each in new.get(key, ())]
        if reordered(before, after):
            found.append(Difference(f"order of {key}", ", ".join(before), ", ".join(after)))
    return found


def _settings(declared: Mapping[str, Any], name: str) -> str:
    return ", ".join(_setting(key, value) for key, value in sorted(declared.items()) if key not in (name, *SCRIPT_KEYS))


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

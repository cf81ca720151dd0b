"""The exact bytes of a card file."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from .shapes import Definition, to_json

_encode = json.JSONEncoder(ensure_ascii=False).encode
_key = lru_cache(maxsize=1024)(_encode)


def dump_cards(cards: Iterable[Definition]) -> bytes:
    """One value or effect to a line, so that changing one number changes one line."""
    body = ",\n".join(f"    {_block(to_json(card), '    ')}" for card in cards)
    return f'{{\n  "cards": [\n{body}\n  ]\n}}\n'.encode()


def _block(data: dict[str, Any], indent: str) -> str:
    inner = f"{indent}  "
    lines = ",\n".join(f"{inner}{_key(key)}: {_value(value, inner)}" for key, value in data.items())
    return f"{{\n{lines}\n{indent}}}"


def _value(value: object, indent: str) -> str:
    if isinstance(value, dict) and value:
        return _block(value, indent)
    if isinstance(value, list) and value and all(isinstance(item, dict) and item for item in value):
        lines = ",\n".join(f"{indent}  {{ {_encode(effect)[1:-1]} }}" for effect in value)
        return f"[\n{lines}\n{indent}]"
    return _encode(value)

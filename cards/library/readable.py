"""JSON laid out for people to read, and for diffs."""

import json
import re
from collections.abc import Mapping
from typing import Any

_STRING = r'"(?:[^"\\]|\\.)*+"'
_FLAT = re.compile(rf'{_STRING}|([\[{{](?:{_STRING}|[^"\[\]{{}}])*+[\]}}])')


def readable_json(data: Mapping[str, Any]) -> bytes:
    """Indented, with each innermost list or object on one line: one action, move or deck entry to a line."""
    text = json.dumps(data, indent=2, ensure_ascii=False)

    def fold(found: re.Match[str]) -> str:
        return json.dumps(json.loads(found[1]), ensure_ascii=False) if found[1] else found[0]

    return f"{_FLAT.sub(fold, text)}\n".encode()

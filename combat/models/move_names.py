"""The names of an enemy's own moves that its scripts quote."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from cards.library.scripts import ScriptError
from cards.library.scripts.compiler import parse


def moves_quoted_in(script: str) -> Iterator[str]:
    """Each text that the script compares `last` with, or gives to `intend(me, …)`."""
    with suppress(ScriptError):
        for node in (node for statement in parse(script.strip()) for node in ast.walk(statement)):
            match node:
                case (
                    ast.Compare(ast.Name("last"), _, [other])
                    | ast.Compare(other, [ast.Eq() | ast.NotEq()], [ast.Name("last")])
                    | ast.Call(ast.Name("intend"), [ast.Name("me"), other])
                ):
                    texts = other.elts if isinstance(other, ast.Tuple | ast.List) else [other]
                    yield from (t.value for t in texts if isinstance(t, ast.Constant) and isinstance(t.value, str))

"""Lists the names that a program can use, a line for each module.

To list those of a release, run this file in a checkout of it: `PYTHONPATH=. python PATH/public_names.py`.
"""

import ast
import inspect
import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import django

PACKAGES = ("cards", "cardsite", "combat")


def modules() -> Iterator[tuple[str, ast.Module]]:
    for package in PACKAGES:
        for path in sorted(Path(package).rglob("*.py")):
            if "migrations" not in path.parts:
                yield ".".join(path.with_suffix("").parts).removesuffix(".__init__"), ast.parse(path.read_bytes())


def defined(body: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt]]:
    """The public names that these statements define, each with its statement."""
    for statement in body:
        names = []
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names = [statement.name]
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            nodes = (node for target in targets for node in ast.walk(target))
            names = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        yield from ((name, statement) for name in names if not name.startswith("_"))


def parameters(thing: object) -> list[str] | None:
    """Such as `a`, `*` and `**`, or None without a signature. `b=` has a default, and `_` goes by position only."""
    try:
        signature = inspect.signature(thing)
    except (TypeError, ValueError):
        return None
    words = []
    for parameter in (each for each in signature.parameters.values() if not each.name.startswith("_")):
        if parameter.kind is parameter.POSITIONAL_ONLY:
            words.append("_" if parameter.default is parameter.empty else "_=")
        elif parameter.kind is parameter.VAR_POSITIONAL:
            words.append("*args")
        elif parameter.kind is parameter.VAR_KEYWORD:
            words.append("**")
        else:
            if parameter.kind is parameter.KEYWORD_ONLY and not {"*", "*args"} & set(words):
                words.append("*")
            words.append(parameter.name if parameter.default is parameter.empty else f"{parameter.name}=")
    return words


def entries(owner: object, body: list[ast.stmt], prefix: str = "") -> Iterator[str]:
    for name, statement in defined(body):
        thing, signature = getattr(owner, name, None), None
        if name == "Meta" or isinstance(thing, TypeVar):
            continue
        if isinstance(statement, ast.FunctionDef) or is_made_by_us(thing, statement):
            signature = parameters(thing)
        yield prefix + name + ("" if signature is None else f"({','.join(signature)})")
        if isinstance(statement, ast.ClassDef):
            yield from entries(thing, statement.body, f"{prefix}{name}.")


def is_made_by_us(thing: object, statement: ast.stmt) -> bool:
    """Whether it is a class with a constructor of ours, a dataclass or a named tuple."""
    return isinstance(statement, ast.ClassDef) and not vars(thing).keys().isdisjoint({"__init__", "_fields"})


def exported(module: object, tree: ast.Module) -> list[str]:
    """What a package gathers from its modules, and what a module lists in `__all__`."""
    imports = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.level]
    gathered = [alias.asname or alias.name for node in imports for alias in node.names]
    return [*(gathered if hasattr(module, "__path__") else ()), *getattr(module, "__all__", ())]


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "cardsite.settings"
    django.setup()
    for name, tree in modules():
        module = import_module(name)
        print(name, *dict.fromkeys([*entries(module, tree.body), *exported(module, tree)]))

"""The fields of a rulebook that hold scripts. These check only their shape; `mechanics` compiles them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..fields import AnyJson, Field
from ..frozen import NO_VALUES, Values
from ..problems import Problem, show
from ..values import suggest, text_fault

#: A script as a file has it: one text, or its lines.
ScriptText = str | tuple[str, ...]
#: The keys that lead to a script in an effect type or a status, such as `("on", "attacked")`.
ScriptPath = tuple[str, ...]
#: The keys of an effect type or a status that hold scripts.
SCRIPT_KEYS = ("script", "requires", "on", "modify", "forbids")


def scripts_of(declared: Mapping[str, Any]) -> dict[ScriptPath, ScriptText]:
    """The scripts among the keys of an effect type or a status."""

    def within(value: Any, path: ScriptPath) -> Iterator[tuple[ScriptPath, ScriptText]]:
        if isinstance(value, Mapping):
            for key in sorted(value):
                yield from within(value[key], (*path, key))
        elif value is not None:
            yield path, value if isinstance(value, str) else tuple(value)

    return dict(found for key in SCRIPT_KEYS for found in within(declared.get(key), (key,)))


def with_script(held: Any, path: ScriptPath, script: ScriptText) -> Any:
    """What one of those keys holds, with this script at the rest of the path."""
    if not path:
        return script
    return held.updated({path[0]: with_script(held.get(path[0], NO_VALUES), path[1:], script)})


def script_title(path: ScriptPath) -> str:
    return " ".join(path)


def script_lines(script: ScriptText) -> list[str]:
    return (script if isinstance(script, str) else "\n".join(script)).splitlines()


@dataclass(frozen=True, kw_only=True)
class ScriptField(AnyJson):
    required: bool = False

    def problems(self, value: Any) -> list[Problem]:
        lines = value if isinstance(value, tuple) else (value,)
        if not all(isinstance(line, str) for line in lines):
            return [Problem(f"must be a script, as text or a list of lines, got {show(value)}", (self.key,))]
        fault = text_fault("\n".join(lines), blank=True)
        return [Problem(fault, (self.key,))] if fault else []


@dataclass(frozen=True, kw_only=True)
class Scripts(AnyJson):
    """An object with some of these keys. Each holds a script or, with `inner`, an object of scripts by those keys."""

    keys: tuple[str, ...]
    inner: tuple[str, ...] = ()
    required: bool = False
    default: Any = NO_VALUES

    def problems(self, value: Any) -> list[Problem]:
        if not isinstance(value, Values):
            return [Problem(f"must be an object, got {show(value)}", (self.key,))]
        problems = []
        for key, item in value.items():
            if key not in self.keys:
                problems.append(Problem(f"unknown key. {suggest(key[:60], self.keys)}", (key,)))
            else:
                field: Field = Scripts(key, keys=self.inner) if self.inner else ScriptField(key)
                problems += field.problems(item)
        return [problem.under(self.key) for problem in problems]

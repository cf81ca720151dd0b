"""Reads a script with `ast`, and compiles its statements."""

import ast
import re
import warnings
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress

from .. import limits
from ..problems import line_and_column
from .expressions import ARITHMETIC, Expressions
from .instructions import Op, Script, ScriptError
from .vocabulary import ASSIGNABLE, CARD, FIGHTER, NUMBER, OF_THE_FIGHT, TEXTS, Kind, Scope

_TOO_DEEP = (RecursionError, MemoryError, ValueError)
_UNREADABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]")


def compile_script(source: str | Sequence[str], scope: Scope) -> Script:
    """The script's instructions. Raises ScriptError for the first thing in it that is outside the language."""
    text = source_text(source, scope)
    statements = parse(text)
    compiler = Statements(scope, text.split("\n"))
    if not scope.expression:
        compiler.block(statements)
    elif len(statements) != 1 or not isinstance(statements[0], ast.Expr):
        raise ScriptError("one expression is needed here", statements[-1].lineno if statements else 1)
    elif compiler.condition(statements[0].value) is not NUMBER:
        compiler.emit_truth()
    calls = frozenset(argument[0] for op, argument in compiler.code if op is Op.CALL)
    cards = frozenset(compiler.quoted[Kind.CARD_ID])
    enemies = frozenset(compiler.quoted[Kind.ENEMY_ID])
    return Script(tuple(compiler.code), compiler.variables, calls, cards, enemies)


def source_text(source: str | Sequence[str], scope: Scope) -> str:
    """The text that is parsed."""
    text = (source if isinstance(source, str) else "\n".join(source)).replace("\r\n", "\n")
    return text.strip(" ") if scope.expression else text


def parse(text: str) -> list[ast.stmt]:
    if len(text) > limits.TEXT:
        raise ScriptError(f"a script has at most {limits.TEXT:,} characters", text.count("\n", 0, limits.TEXT) + 1)
    if found := _UNREADABLE.search(text):
        line, column = line_and_column(text, found.start())
        raise ScriptError("this character cannot be part of a script", line, column)
    try:
        return _read(text)
    except SyntaxError as error:
        raise ScriptError(error.msg, error.lineno or 1, max(error.offset or 1, 1)) from error
    except _TOO_DEEP as error:
        # Python does not say where, so find the first line with which it happens.
        lines = text.split("\n")
        line = bisect_left(range(len(lines)), True, key=lambda count: _is_too_deep("\n".join(lines[:count])))
        raise ScriptError("the script is nested too deeply to read", line) from error


def _read(text: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text).body


def _is_too_deep(text: str) -> bool:
    try:
        with suppress(SyntaxError):
            _read(text)
    except _TOO_DEEP:
        return True
    return False


class Statements(Expressions):
    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            with self.inside(statement):
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass():
                pass
            case ast.Expr(ast.Call() as call):
                self.expression(call)
                self.emit(Op.DROP)
            case ast.Assign([ast.Attribute() as target], value):
                self._owner(target)
                self.value(value, NUMBER)
                self.emit(Op.SET, target.attr)
            case ast.Assign([target], value):
                self._store(target, self.value(value, NUMBER, CARD, FIGHTER, *TEXTS))
            case ast.AugAssign(target, ast.Add() | ast.Sub() | ast.Mult() as op, value):
                self._change(target, ARITHMETIC[type(op)], value)
            case ast.If(test, body, otherwise):
                self.condition(test)
                skip = self.emit(Op.JUMP_UNLESS)
                self.block(body)
                done = self.emit(Op.JUMP)
                self.land(skip)
                self.block(otherwise)
                self.land(done)
            case ast.For(target, source, body, []):
                self.loop(target, source, lambda: self.block(body))
            case _:
                self.refuse(node, "a statement is a call, =, +=, -=, *=, if, for or pass")

    def _change(self, target: ast.expr, operator: str, value: ast.expr) -> None:
        if isinstance(target, ast.Attribute):
            owner = self._owner(target)
            self.emit(Op.DUPLICATE)
            self.attribute(target, owner)
        else:
            self.value(target, NUMBER)
        self.value(value, NUMBER)
        self.emit(Op.OPERATE, operator)
        if isinstance(target, ast.Attribute):
            self.emit(Op.SET, target.attr)
        else:
            self._store(target, NUMBER)

    def _owner(self, target: ast.Attribute) -> Kind:
        """Compiles the fighter or card whose attribute is assigned, and returns which it is."""
        kind = self.value(target.value, FIGHTER, CARD)
        if target.attr not in ASSIGNABLE[kind]:
            self.refuse(target, f"of {kind.value}, only these can be assigned: {', '.join(ASSIGNABLE[kind])}")
        return kind

    def _store(self, target: ast.expr, kind: Kind) -> None:
        name = self.new_name(target)
        if name in self.scope.given or name in OF_THE_FIGHT or name in self.scope.statuses:
            self.refuse(target, f"{name} cannot be assigned: give your variable another name")
        if name not in self.names:
            self.names[name] = (self.variable(kind), kind)
        variable, held = self.names[name]
        if held is not kind:
            self.refuse(target, f"{name} holds {held.value}, and this is {kind.value}")
        self.emit(Op.STORE, variable)

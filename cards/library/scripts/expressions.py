"""Compiles expressions, and checks the kind of each value."""

import ast
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from .. import limits
from ..problems import show
from ..values import suggest
from .instructions import Containing, Instruction, Op, ScriptError
from .vocabulary import (
    ACTIONS,
    ATTRIBUTES,
    CARD,
    FIGHTER,
    NUMBER,
    OF_THE_FIGHT,
    PILE,
    QUESTIONS,
    TEXT,
    TEXTS,
    Function,
    Kind,
    Scope,
)

DEEPEST = 60
ARITHMETIC: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}
_COMPARISONS: dict[type, str] = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_FUNCTIONS = ACTIONS | QUESTIONS
_ITEMS = {PILE: CARD, Kind.ENEMIES: FIGHTER}


def empty(kind: Kind) -> int | str | None:
    """What a value of that kind is when there is none."""
    if kind is NUMBER:
        return 0
    return "" if kind in TEXTS else None


class Expressions:
    def __init__(self, scope: Scope, lines: list[str]) -> None:
        self.scope, self.lines, self.depth = scope, lines, 0
        self.code: list[Instruction] = []
        #: The variable and the kind behind each name that is in sight.
        self.names = {name: (name, kind) for name, kind in scope.given.items()}
        self.variables: dict[str, int | str | None] = {}
        self.quoted: dict[Kind, set[str]] = {kind: set() for kind in TEXTS}

    def refuse(self, node: ast.expr | ast.stmt | ast.keyword, message: str) -> NoReturn:
        before = self.lines[node.lineno - 1].encode()[: node.col_offset]  # `ast` counts bytes.
        raise ScriptError(message, node.lineno, len(before.decode(errors="ignore")) + 1)

    def unknown(self, node: ast.expr, what: str, name: str, known: Iterable[str]) -> NoReturn:
        self.refuse(node, f"{what} {show(name)}. {suggest(name[:60], tuple(known))}")

    def emit(self, op: Op, argument: Any = None) -> int:
        """Adds an instruction, and returns its place."""
        self.code.append(Instruction(op, argument))
        return len(self.code) - 1

    def emit_truth(self) -> None:
        """Replaces the value on the stack by 1 if it is true, and else by 0."""
        self.emit(Op.NOT)
        self.emit(Op.NOT)

    def land(self, *jumps: int) -> None:
        """Makes these jumps lead to the next instruction."""
        for jump in jumps:
            self.code[jump] = Instruction(self.code[jump].op, len(self.code))

    @contextmanager
    def inside(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        self.depth += 1
        if self.depth > DEEPEST:
            self.refuse(node, f"this is nested more than {DEEPEST} deep")
        yield
        self.depth -= 1

    def value(self, node: ast.expr, *wanted: Kind) -> Kind:
        """Compiles an expression of one of these kinds or, with none named, of any that has a value."""
        kind = self.expression(node, wanted[0] if wanted else None)
        if kind is Kind.NOTHING or (wanted and kind not in wanted):
            needed = " or ".join(each.value for each in wanted) or "a value"
            self.refuse(node, f"{needed} is needed here, and this is {kind.value}")
        return kind

    def condition(self, node: ast.expr) -> Kind:
        return self.value(node, NUMBER, CARD, FIGHTER, PILE, Kind.ENEMIES, Kind.LIST, *TEXTS)

    def expression(self, node: ast.expr, hint: Kind | None = None) -> Kind:
        """Compiles an expression, and returns its kind. `hint` is the kind that quoted text would have here."""
        with self.inside(node):
            match node:
                case ast.Constant():
                    return self._constant(node, hint)
                case ast.Name():
                    return self._name(node)
                case ast.Attribute():
                    return self.attribute(node, self.value(node.value, FIGHTER, CARD))
                case ast.BinOp(left, op, right) if type(op) in ARITHMETIC:
                    self.value(left, NUMBER)
                    self.value(right, NUMBER)
                    self.emit(Op.OPERATE, ARITHMETIC[type(op)])
                case ast.BinOp():
                    self.refuse(node, "the operators are + - * // and %")
                case ast.UnaryOp(ast.Not(), operand):
                    self.condition(operand)
                    self.emit(Op.NOT)
                case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                    self.emit(Op.PUSH, 0)
                    self.value(operand, NUMBER)
                    self.emit(Op.OPERATE, "-" if isinstance(sign, ast.USub) else "+")
                case ast.BoolOp():
                    return self._and_or(node)
                case ast.Compare():
                    self._compare(node)
                case ast.IfExp():
                    return self._either(node, hint)
                case ast.Call(ast.Name(name)):
                    return self._call(node, name)
                case _:
                    self.refuse(node, "this kind of expression is not part of the language")
            return NUMBER

    def _constant(self, node: ast.Constant, hint: Kind | None) -> Kind:
        if isinstance(node.value, str):
            if hint is None or hint not in TEXTS:
                self.refuse(node, "quoted text goes only beside ==, != or in, or in add, intend and summon")
            if hint is Kind.STATUS and node.value not in self.scope.statuses:
                self.unknown(node, "there is no status called", node.value, self.scope.statuses)
            self.quoted[hint].add(node.value)
            self.emit(Op.PUSH, node.value)
            return hint
        if not isinstance(node.value, int) or node.value > limits.NUMBER:
            self.refuse(node, f"a number must be whole, and at most {limits.NUMBER:,}")
        self.emit(Op.PUSH, int(node.value))
        return NUMBER

    def _name(self, node: ast.Name) -> Kind:
        if node.id in self.names:
            variable, kind = self.names[node.id]
            self.emit(Op.LOAD, variable)
            return kind
        if node.id in OF_THE_FIGHT:
            self.emit(Op.FIGHT, node.id)
            return OF_THE_FIGHT[node.id]
        if node.id not in self.scope.statuses:
            self.unknown(node, "nothing here is called", node.id, (*self.names, *OF_THE_FIGHT, *self.scope.statuses))
        self.emit(Op.PUSH, node.id)
        return Kind.STATUS

    def attribute(self, node: ast.Attribute, owner: Kind) -> Kind:
        """Compiles reading the attribute from the fighter or card on the stack, and returns its kind."""
        name, built_in = node.attr, ATTRIBUTES[owner]
        if name in built_in:
            self.emit(Op.GET, (name, empty(built_in[name])))
            return built_in[name]
        declared = self.scope.statuses if owner is FIGHTER else self.scope.fields
        if name not in declared:
            self.unknown(node, f"{owner.value} has no", name, (*built_in, *declared))
        if owner is FIGHTER:
            self.emit(Op.STACKS, name)
            return NUMBER
        kind, default = self.scope.fields[name]
        self.emit(Op.FIELD, (name, default))
        return kind

    def _and_or(self, node: ast.BoolOp) -> Kind:
        kinds, jumps = set(), []
        for operand in node.values[:-1]:
            kinds.add(self.condition(operand))
            self.emit(Op.DUPLICATE)
            if isinstance(node.op, ast.Or):
                self.emit(Op.NOT)
            jumps.append(self.emit(Op.JUMP_UNLESS))
            self.emit(Op.DROP)
        kinds.add(self.condition(node.values[-1]))
        self.land(*jumps)
        if len(kinds) == 1:
            return kinds.pop()
        self.emit_truth()  # It is all that values of several kinds have in common.
        return NUMBER

    def _either(self, node: ast.IfExp, hint: Kind | None) -> Kind:
        self.condition(node.test)
        otherwise = self.emit(Op.JUMP_UNLESS)
        kind = self.expression(node.body, hint)
        done = self.emit(Op.JUMP)
        self.land(otherwise)
        if (other := self.expression(node.orelse, kind)) is not kind:
            self.refuse(node.orelse, f"{kind.value} is needed here, and this is {other.value}")
        self.land(done)
        return kind

    def _compare(self, node: ast.Compare) -> None:
        left = self.expression(node.left, TEXT)
        jumps: list[int] = []
        middle = self.variable(NUMBER) if len(node.ops) > 1 else None
        for index, (op, right) in enumerate(zip(node.ops, node.comparators, strict=True)):
            if index:
                self.emit(Op.DUPLICATE)
                jumps.append(self.emit(Op.JUMP_UNLESS))
                self.emit(Op.DROP)
                self.emit(Op.LOAD, middle)
            if isinstance(op, ast.In | ast.NotIn) and left in TEXTS and not middle:
                self._among(node.left, right)
                if isinstance(op, ast.NotIn):
                    self.emit(Op.NOT)
                continue
            is_equality = isinstance(op, ast.Eq | ast.NotEq) and left in (CARD, FIGHTER, *TEXTS)
            if type(op) not in _COMPARISONS or not (left is NUMBER or is_equality):
                self.refuse(node, f"{left.value} cannot be compared in this way")
            self.value(right, *(TEXTS if left in TEXTS else (left,)))
            if middle:
                self.emit(Op.DUPLICATE)
                self.emit(Op.STORE, middle)
            self.emit(Op.OPERATE, _COMPARISONS[type(op)])
        self.land(*jumps)

    def _among(self, sought: ast.expr, node: ast.expr) -> None:
        """Looks for the text on the stack in a list or, if it is quoted, for a part of another text."""
        if isinstance(node, ast.Tuple | ast.List):
            texts = [item.value for item in node.elts if isinstance(item, ast.Constant) and isinstance(item.value, str)]
            if len(texts) != len(node.elts):
                self.refuse(node, "such a list holds only quoted text")
            self.emit(Op.PUSH, tuple(texts))
        elif isinstance(node, ast.Constant):
            self.refuse(node, "a list is needed here, such as ['ATTACK', 'SKILL']. For one text, write ==")
        elif (kind := self.value(node)) in TEXTS and isinstance(sought, ast.Constant):
            whole = self.variable(kind)
            self.emit(Op.STORE, whole)
            self.emit(Op.DROP)
            self.emit(Op.LOAD, whole)
            self.emit(Op.PUSH, Containing(str(sought.value)))
        elif kind is not Kind.LIST:
            self.refuse(node, f"{Kind.LIST.value} is needed here, and this is {kind.value}")
        self.emit(Op.OPERATE, "in")

    def _call(self, node: ast.Call, name: str) -> Kind:
        if self.scope.expression and (name in ACTIONS or (name == "random" and not self.scope.chance)):
            self.refuse(node, f"{name} cannot be used in an expression that only works something out")
        match name, node.args, node.keywords:
            case "min" | "max", [first, *others], [] if others:
                self.value(first, NUMBER)
                for other in others:
                    self.value(other, NUMBER)
                    self.emit(Op.OPERATE, name)
                return NUMBER
            case "sum", [ast.GeneratorExp() as items], []:
                self.emit(Op.PUSH, 0)
                self._each(items, NUMBER, Instruction(Op.OPERATE, "+"))
                return NUMBER
            case "choose", [ast.GeneratorExp() as items], []:
                self.emit(Op.GATHER)
                self._each(items, CARD, Instruction(Op.OFFER))
                self.emit(Op.CALL, (name, 1))
                return CARD
            case "random", [among], []:
                kind = self.value(among, *_ITEMS)
                self.emit(Op.CALL, ("random_item", 1))
                return _ITEMS[kind]
            case "random", _, _:
                return self._arguments(node, name, Function({"low": (NUMBER,), "high": (NUMBER,)}, NUMBER))
            case "min" | "max" | "sum" | "range", _, _:
                self.refuse(node, "write min(a, b), max(a, b), sum(x for c in pile) or for _ in range(n)")
        if name not in _FUNCTIONS:
            self.unknown(node, "there is no function called", name, (*_FUNCTIONS, "min", "max", "sum", "random"))
        return self._arguments(node, name, _FUNCTIONS[name])

    def _arguments(self, node: ast.Call, name: str, function: Function) -> Kind:
        usage = f"write {name}({', '.join(function.parameters)})"
        given = dict(zip(function.parameters, node.args, strict=False))
        for keyword in node.keywords:
            if keyword.arg is None or keyword.arg not in function.parameters or keyword.arg in given:
                self.refuse(keyword, usage)
            given[keyword.arg] = keyword.value
        if len(node.args) > len(function.parameters) or function.parameters.keys() - {*given, *function.defaults}:
            self.refuse(node, usage)
        for parameter, kinds in function.parameters.items():
            if parameter in given:
                self.value(given[parameter], *kinds)
            else:
                self.emit(Op.PUSH, function.defaults[parameter])
        self.emit(Op.CALL, (name, len(function.parameters)))
        return function.result

    def _each(self, node: ast.GeneratorExp, kind: Kind, collect: Instruction) -> None:
        source = node.generators[0]
        if len(node.generators) > 1 or source.is_async:
            self.refuse(node, "only one plain for is allowed here")

        def body() -> None:
            skips = []
            for test in source.ifs:
                self.condition(test)
                skips.append(self.emit(Op.JUMP_UNLESS))
            self.value(node.elt, kind)
            self.emit(*collect)
            self.land(*skips)

        self.loop(source.target, source.iter, body)

    def variable(self, kind: Kind) -> str:
        """A new variable, under a name that no script can spell."""
        variable = f"#{len(self.variables)}"
        self.variables[variable] = empty(kind)
        return variable

    def new_name(self, node: ast.expr) -> str:
        if not isinstance(node, ast.Name) or node.id.startswith("__"):
            self.refuse(node, "a plain name is needed here")
        return node.id

    def loop(self, target: ast.expr, source: ast.expr, body: Callable[[], None]) -> None:
        """Compiles a loop. The item's name is known only inside it, where it hides any other of that name."""
        match source:
            case ast.Call(ast.Name("range"), [times], []):
                kind = self.value(times, NUMBER)
            case _:
                kind = _ITEMS[self.value(source, *_ITEMS)]
        name = self.new_name(target)
        remaining = self.variable(PILE)
        item = self.variable(kind)
        hidden = self.names.get(name)
        self.names[name] = (item, kind)
        self.emit(Op.BEGIN, remaining)
        start = self.emit(Op.NEXT)
        self.emit(Op.STORE, item)
        body()
        self.emit(Op.JUMP, start)
        self.code[start] = Instruction(Op.NEXT, (remaining, len(self.code)))
        if hidden:
            self.names[name] = hidden
        else:
            del self.names[name]

"""What a script compiles to: a flat list of instructions for a stack machine."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any, NamedTuple

#: Numbers stop here, and at its negative. JSON and a 64-bit integer hold it exactly.
LARGEST = 10**15


class Op(IntEnum):
    PUSH = auto()  # A constant.
    LOAD = auto()  # A variable, or a name that the script is given.
    STORE = auto()
    FIGHT = auto()  # A name of the whole fight, such as `round` or `hand`.
    DUPLICATE = auto()
    DROP = auto()
    OPERATE = auto()  # Replaces two values by the result of the operator that it names.
    NOT = auto()
    JUMP = auto()
    JUMP_UNLESS = auto()  # Takes the condition off the stack.
    GET = auto()  # An attribute of the fighter or card on the stack, as (name, what nothing gives).
    STACKS = auto()  # The fighter's stacks of a status.
    FIELD = auto()  # A rulebook's field of the card, as (key, default).
    SET = auto()  # Takes a number, and the fighter or card under it.
    BEGIN = auto()  # Keeps a count, or a copy of a pile or of the enemies, in the variable that it names.
    NEXT = auto()  # As (that variable, where to jump when it is used up). Pushes the next item.
    GATHER = auto()  # Pushes an empty list of cards to choose from.
    OFFER = auto()  # Adds a card to the list under it.
    CALL = auto()  # As (name, number of arguments). Always pushes a result.


class Instruction(NamedTuple):
    op: Op
    argument: Any = None


@dataclass(frozen=True)
class Containing:
    """A constant that stands, on the right of `in`, for the list of all texts that have this part."""

    part: str

    def __contains__(self, text: str) -> bool:
        return self.part in text


@dataclass(frozen=True)
class Script:
    """An expression leaves its value on the stack. Statements leave nothing."""

    instructions: tuple[Instruction, ...]
    #: Its own variables, with what each holds before it is assigned.
    variables: Mapping[str, int | str | None]
    #: The functions that it calls, and the ids of cards and enemies that it quotes.
    calls: frozenset[str]
    cards: frozenset[str]
    enemies: frozenset[str]

    @property
    def attributes(self) -> set[str]:
        """The attributes and fields that it reads."""
        return {argument[0] for op, argument in self.instructions if op in (Op.GET, Op.FIELD)}


class ScriptError(ValueError):
    """A script that is outside the language. Lines and columns count from 1."""

    def __init__(self, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message, line, column)
        self.message, self.line, self.column = message, line, column

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.message}"

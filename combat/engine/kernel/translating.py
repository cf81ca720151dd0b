"""Compiled scripts as the kernel's instructions, in which every name and text is a number."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from typing import Any, Self

from cards.library.rulebook import Rulebook
from cards.library.rulebook.mechanics import EffectScripts, StatusScripts
from cards.library.scripts import Instruction, Op, Script
from cards.library.scripts.instructions import Containing
from cards.library.scripts.vocabulary import CARD_TRIGGERS, KEYWORDS, MODIFIERS, QUANTITIES, TRIGGERS

from ..battle.numbers import bounded
from . import codes, tables
from .native.records import size_of
from .play.machine import GIVEN

#: The variable in which a script finds each thing that it is given.
_GIVEN = {"me": 0, "target": 1, "other": 1, "card": 2, "stacks": 3, "last": 3, "amount": 4, "streak": 4}
_INSTRUCTION = size_of(tables.Instruction)
_ABOUT_CARDS = {"draw", "add", "move", "discard", "exhaust", "bury", "resolve", "upgrade"}
_FIXED_ATTRIBUTES = ("id", "type", "rarity", "upgraded")


def row(layout: Any, items: Sequence[Any]) -> bytes:
    return bytes((layout * len(items))(*items))


def uses_piles(script: Script) -> bool:
    piles = (argument in codes.PILES for op, argument in script.instructions if op is Op.FIGHT)
    return bool(script.calls & _ABOUT_CARDS) or any(piles)


def depends_only_on_kind(script: Script) -> bool:
    return not any(
        op in (Op.FIGHT, Op.STACKS, Op.CALL, Op.BEGIN) or (op is Op.GET and argument[0] not in _FIXED_ATTRIBUTES)
        for op, argument in script.instructions
    )


class Program:
    """A rulebook's scripts and statuses. A setup adds its own to a copy."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.mechanics = mechanics = rulebook.mechanics
        self.code, self.numbers = bytearray(), [0]
        #: By the place of the instruction that pushes each.
        self.searches: dict[int, Containing] = {}
        self.texts = {text: -place for place, text in enumerate(("", *mechanics.statuses))}
        self.statuses = row(tables.Status, [(), *map(self._status, mechanics.statuses.values())])
        self.keywords = tuple(self.script(mechanics.keywords.get(keyword)) for keyword in KEYWORDS)
        scripts = enumerate(map(mechanics.keywords.get, KEYWORDS))
        self.fixed_keywords = sum(1 << bit for bit, script in scripts if not script or depends_only_on_kind(script))
        #: By effect type: its script, its `requires` and its own triggers.
        self.effects = {name: self.effect(scripts) for name, scripts in mechanics.effects.items()}

    def copy(self) -> Self:
        other = copy(self)
        other.code, other.numbers, other.texts = self.code[:], self.numbers[:], dict(self.texts)
        other.searches = dict(self.searches)
        return other

    def finish(self) -> None:
        """Now that every text is known, lists those that each search for a part would find."""
        for place, search in self.searches.items():
            found = self.add_list(number for text, number in self.texts.items() if text in search)
            self.code[place * _INSTRUCTION : (place + 1) * _INSTRUCTION] = row(
                tables.Instruction, [(codes.PUSH, 0, found)]
            )

    def number_for(self, value: Any) -> int:
        if isinstance(value, str):
            return self.texts.setdefault(value, -len(self.texts))
        if isinstance(value, int):
            return bounded(int(value))
        return self.add_list(map(self.number_for, value)) if value else 0

    def add_numbers(self, numbers: Iterable[int]) -> int:
        """Returns where they start."""
        listed = list(numbers)
        self.numbers += listed
        return len(self.numbers) - len(listed)

    def add_list(self, numbers: Iterable[int]) -> int:
        listed = list(numbers)
        return self.add_numbers([len(listed), *listed])

    def effect(self, scripts: EffectScripts) -> tuple[int, int, tuple[int, ...]]:
        parameters = ("value", "duration", *scripts.parameters)
        on = tuple(self.script(scripts.on.get(trigger), parameters) for trigger in CARD_TRIGGERS)
        return self.script(scripts.script, parameters), self.script(scripts.requires, parameters), on

    def _status(self, status: StatusScripts) -> tuple[Any, ...]:
        on = tuple(self.script(status.on.get(trigger)) for trigger in TRIGGERS)
        modifiers = (status.modify.get(quantity, {}) for quantity in QUANTITIES)
        modify = tuple(tuple(self.script(parts.get(part)) for part in MODIFIERS) for parts in modifiers)
        forbids, declared = self.script(status.forbids), status.declared
        hooks = sum(1 << bit for bit, script in enumerate((*on, *map(any, modify), forbids)) if script)
        stacking, ticks = codes.STACKINGS.index(declared.stacking), list(TRIGGERS).index(declared.ticks)
        return hooks, stacking, ticks, declared.debuff, declared.always, on, modify, forbids

    def script(self, script: Script | None, parameters: Sequence[str] = ()) -> int:
        """Adds the script, after a header that says how many variables it has. Returns its place, or 0 for none."""
        if script is None:
            return 0
        loops = {argument for op, argument in script.instructions if op is Op.BEGIN}
        variables, end = dict(_GIVEN), GIVEN
        for name in script.variables:
            variables[name], end = end, end + (3 if name in loops else 1)
        start = len(self.code) // _INSTRUCTION + 1
        places = {name: place for place, name in enumerate(parameters)}
        for place, (_, argument) in enumerate(script.instructions, start):
            if isinstance(argument, Containing):
                self.searches[place] = argument
        body = [self._instruction(each, start, variables, places) for each in script.instructions]
        self.code += row(tables.Instruction, [(codes.RETURN, end - GIVEN, 0), *body, (codes.RETURN, 0, 0)])
        return start

    def _instruction(
        self, instruction: Instruction, start: int, variables: dict[str, int], parameters: dict[str, int]
    ) -> tuple[int, int, int]:
        op, argument = instruction
        code: int = getattr(codes, op.name)
        match op:
            case Op.PUSH if not isinstance(argument, Containing):
                return code, 0, codes.ALL_STACKS if argument is None else self.number_for(argument)
            case Op.LOAD if argument in parameters:
                return codes.PARAMETER, 0, parameters[argument]
            case Op.LOAD | Op.STORE | Op.BEGIN:
                return code, 0, variables[argument]
            case Op.NEXT:
                return code, start + argument[1], variables[argument[0]]
            case Op.JUMP | Op.JUMP_UNLESS:
                return code, 0, start + argument
            case Op.FIGHT if argument in codes.COUNTERS:
                return code, 0, codes.COUNTERS.index(argument)
            case Op.FIGHT if argument == "player":
                return codes.PUSH, 0, codes.PLAYER
            case Op.FIGHT:
                collection = codes.ENEMIES if argument == "enemies" else codes.PILES.index(argument)
                return codes.PUSH, 0, codes.COLLECTION + collection
            case Op.OPERATE:
                return code, 0, codes.OPERATORS.index(argument)
            case Op.GET:
                return code, 0, codes.ATTRIBUTES.index(argument[0])
            case Op.SET:
                return code, 0, codes.ATTRIBUTES.index(argument)
            case Op.STACKS:
                return code, 0, -self.texts[argument]
            case Op.FIELD:
                return code, 0, list(self.mechanics.fields).index(argument[0])
            case Op.CALL:
                return code, argument[1], codes.FUNCTIONS.index(argument[0])
        return code, 0, 0


@lru_cache(maxsize=16)
def program_for(rulebook: Rulebook) -> Program:
    return Program(rulebook)

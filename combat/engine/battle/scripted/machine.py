"""Runs compiled scripts, within the limits that make every loop end."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from cards.library.scripts import Op, Script

from ...protocol import Event, Listener
from ..numbers import bounded
from ..setup import BattleSetup
from .state import Combatant, Copy, State

MOST_NESTED, MOST_INSTRUCTIONS, MOST_PLAYED = 32, 100_000, 1_000
LARGEST_PILE, MOST_DOSES, MOST_CHOICES = 5_000, 1_000, 100
#: Going through so many cards, doses or statuses counts as one instruction.
ITEMS_A_STEP = 16


class Endless(Exception):
    """A limit was passed. The argument says which."""


class Waiting(Exception):
    """A script asks the player to choose one of these cards."""

    def __init__(self, options: list[Copy]) -> None:
        self.options = options


_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": lambda a, b: bounded(a + b),
    "-": lambda a, b: bounded(a - b),
    "*": lambda a, b: bounded(a * b),
    "//": lambda a, b: a // b if b else 0,
    "%": lambda a, b: a % b if b else 0,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda text, texts: text in texts,
    "min": min,
    "max": max,
}
_SIGNED = ("strength", "counter")


class Machine(State):
    """A script's function `name` is the method `do_name`, which is given `me` first."""

    def __init__(self, setup: BattleSetup, seed: int) -> None:
        super().__init__(setup, seed)
        self.listeners: Sequence[Listener] = ()
        self.budget, self.spent = MOST_INSTRUCTIONS, 0
        #: The names of the cards, moves and statuses whose scripts are under way, outermost first.
        self.running: list[str] = []
        #: The innermost of those, if it runs as a trigger. The log names it, since nothing else would.
        self.cause = ""
        #: Answers to the coming choices, as indexes into their options.
        self.choices: list[int] = []
        self.choices_made = 0
        #: Whether anything so far has depended on a random number or a hidden card.
        self.chanced = False

    def say(self, kind: str, text: str, **data: Any) -> None:
        """Nothing is said while choices are left to replay, since listeners have heard that part."""
        if not self.choices:
            for listener in self.listeners:
                listener(Event(kind, text, data))

    def report(self, kind: str, fighter: Combatant, text: str, change: int = 0, **data: Any) -> None:
        if self.listeners:
            cause = "" if self.cause in text else f"{self.cause}: "
            sentence = f"{cause}{fighter.name} {text}."
            self.say(kind, sentence, fighter=self.place_of(fighter), health_change=change, **data)

    def spend(self, steps: int) -> None:
        self.budget -= steps
        if self.budget < 0:
            raise Endless(f"more than {MOST_INSTRUCTIONS:,} instructions for one answer")

    @contextmanager
    def within(self, name: str, *, triggered: bool = False) -> Iterator[None]:
        """After an exception the name stays in `running`, for the `endless` event."""
        self.running.append(name)
        if len(self.running) > MOST_NESTED + 1:
            raise Endless(f"more than {MOST_NESTED} nested triggers")
        outer, self.cause = self.cause, name if triggered else ""
        yield
        self.cause = outer
        self.running.pop()

    def run(self, script: Script, me: Combatant, given: Mapping[str, Any]) -> Any:
        """Returns an expression's value, or None for statements."""
        code, at = script.instructions, 0
        names: dict[str, Any] = {"me": me, **script.variables, **given}
        stack: list[Any] = []
        self.spend(len(names) // ITEMS_A_STEP)
        while at < len(code):
            op, argument = code[at]
            at += 1
            self.spend(1)
            match op:
                case Op.LOAD:
                    stack.append(names[argument])
                case Op.PUSH:
                    stack.append(argument)
                case Op.CALL:
                    name, count = argument
                    stack[-count:] = [getattr(self, f"do_{name}")(me, *stack[-count:])]
                case Op.DROP:
                    stack.pop()
                case Op.OPERATE:
                    right = stack.pop()
                    stack[-1] = _OPERATORS[argument](stack[-1], right)
                case Op.GET:
                    stack[-1] = self._attribute(stack[-1], *argument)
                case Op.JUMP_UNLESS:
                    at = at if stack.pop() else argument
                case Op.JUMP:
                    at = argument
                case Op.STORE:
                    names[argument] = stack.pop()
                case Op.FIGHT:
                    stack.append(self.living() if argument == "enemies" else getattr(self, argument))
                case Op.STACKS:
                    stack[-1] = bounded(stack[-1].stacks.get(argument, 0)) if stack[-1] else 0
                case Op.FIELD:
                    key, default = argument
                    found = stack[-1].definition.fields.get(key) if stack[-1] else None
                    stack[-1] = default if found is None else found
                case Op.SET:
                    number = int(stack.pop())
                    self._assign(stack.pop(), argument, number)
                case Op.DUPLICATE:
                    stack.append(stack[-1])
                case Op.NOT:
                    stack[-1] = not stack[-1]
                case Op.BEGIN:
                    names[argument] = self._items(stack.pop())
                case Op.NEXT:
                    loop, end_of_loop = argument
                    if (item := next(names[loop], None)) is None:
                        at = end_of_loop
                    else:
                        stack.append(item)
                case Op.GATHER:
                    stack.append([])
                case Op.OFFER:
                    if card := stack.pop():
                        stack[-1].append(card)
        return stack[-1] if stack else None

    def _items(self, source: int | list[Any]) -> Iterator[Any]:
        if isinstance(source, int):
            return iter(range(source))
        self.spend(len(source) // ITEMS_A_STEP)
        self.chanced |= source is self.draw_pile
        return iter(source[:])

    def _attribute(self, owner: Combatant | Copy | None, name: str, nothing: object) -> Any:
        if isinstance(owner, Combatant) and name == "attacking":
            return self.is_attacking(owner)
        if isinstance(owner, Copy) and name in ("id", "upgraded"):
            card_id = self.setup.id_in_scripts(owner.id)
            return card_id if name == "id" else card_id.endswith("+")
        return getattr(owner, name) if owner else nothing

    def is_attacking(self, fighter: Combatant) -> bool:
        raise NotImplementedError

    def _assign(self, owner: Combatant | Copy | None, name: str, number: int) -> None:
        number = number if name in _SIGNED else max(number, 0)
        if isinstance(owner, Copy):
            setattr(owner, name, number)
        elif owner and owner.health:
            if name == "max_health":
                number = max(number, 1)  # An assignment triggers nothing, death included.
            change, health = number - getattr(owner, name), owner.health
            setattr(owner, name, number)
            owner.health = min(health, owner.max_health)
            if change:
                what = name.replace("max_", "maximum ")
                text = f"{'gains' if change > 0 else 'loses'} {abs(change)} {what}"
                self.report("effect_applied", owner, text, owner.health - health, brief=f"{what} {change:+}")

    def roll(self, limit: int) -> int:
        self.chanced = True
        return self.chance.below(limit)

    def do_len(self, me: Combatant, items: list[Any]) -> int:
        return len(items)

    def do_random(self, me: Combatant, low: int, high: int) -> int:
        return low + self.roll(max(high - low, 0) + 1)

    def do_random_item(self, me: Combatant, items: list[Any]) -> Any:
        if len(items) < 2:
            return items[0] if items else None
        return items[self.roll(len(items))]

    def do_choose(self, me: Combatant, cards: list[Copy]) -> Copy | None:
        if not cards:
            return None
        self.spend(len(cards) // ITEMS_A_STEP)
        self.choices_made += 1
        if self.choices_made > MOST_CHOICES:
            raise Endless(f"more than {MOST_CHOICES} choices in a row")
        if not self.choices:
            raise Waiting(cards[:])
        card = cards[self.choices.pop(0)]
        self.say("card_chosen", f"Player chooses {card.definition.name}.", card=card.id)
        return card

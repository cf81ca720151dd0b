"""What makes every loop end, and every number fit."""

from cards.library.scripts.instructions import LARGEST

from ...battle.scripted.machine import MOST_NESTED
from .. import codes
from ..layout import World
from ..native.hints import not_inlined


class Stopped(Exception):
    """A step cannot go on. `world.stopped` says why, since compiled code cannot tell exceptions apart."""


def stop(world: World, why: int) -> None:
    world.stopped = why
    raise Stopped


def expect_stop(world: World) -> None:
    """For after an exception. One that is no `Stopped` is a fault in the kernel, and must not be swallowed."""
    if world.stopped == codes.RUNNING:
        raise IndexError


def endless_if(world: World, passed: bool) -> None:
    if passed:
        stop(world, codes.ENDLESS)


def spend(world: World, steps: int) -> None:
    world.budget -= steps
    endless_if(world, world.budget < 0)


def enter(world: World) -> None:
    """The scripts of a card, a move or a status begin. Whoever enters lowers `world.nested` afterwards."""
    world.nested += 1
    endless_if(world, world.nested > MOST_NESTED + 1)


def bounded(number: int) -> int:
    return max(-LARGEST, min(number, LARGEST))


def product(a: int, b: int) -> int:
    rough = float(a) * float(b)
    if abs(rough) > 2.0 * LARGEST:
        return LARGEST if rough > 0 else -LARGEST
    return bounded(a * b)


def percent_of(world: World, total: int, start: int) -> int:
    """The total times each percentage on the stack from `start` on, rounded down once."""
    numerator, divisor = total, 1
    for at in range(start, world.stack_top):
        if at - start > 7 or float(numerator) * float(world.stack[at]) > 9e18:
            return _percent_by_digits(world, total, start)
        numerator, divisor = numerator * world.stack[at], divisor * 100
    return numerator // 100 if divisor == 100 else numerator // divisor


@not_inlined
def _percent_by_digits(world: World, total: int, start: int) -> int:
    """Long multiplication in base 100, where dividing is dropping digits."""
    digits, length = world.digits, 0
    for at in range(start - 1, world.stack_top):
        factor, carry = (0, total) if at < start else (world.stack[at], 0)
        for place in range(length):
            carry += digits[place] * factor
            digits[place], carry = carry % 100, carry // 100
        while carry:
            digits[length], carry, length = carry % 100, carry // 100, length + 1
    result = 0
    for place in range(length - 1, world.stack_top - start - 1, -1):
        result = bounded(result * 100 + digits[place])
    return result

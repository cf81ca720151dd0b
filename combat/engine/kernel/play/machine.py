"""Runs a script's instructions."""

from ...battle.scripted.machine import ITEMS_A_STEP
from .. import codes
from ..codes import COLLECTION
from ..layout import MOST_WALKED, World
from ..native.forward import body_of
from ..native.hints import inlined, not_inlined
from . import actions, doses, limits, lists, scripts

#: A script's first variables are what it is given: `me`, another fighter, `card` and two numbers.
GIVEN = 5


@body_of(scripts.run)
def run(world: World, script: int, me: int, other: int, card: int, first: int, second: int) -> int:
    stack, base, at = world.stack, world.stack_top, script
    stack[base], stack[base + 1], stack[base + 2], stack[base + 3], stack[base + 4] = me, other, card, first, second
    top = base + GIVEN - 1
    for _ in range(world.code[script - 1].extra):
        top += 1
        stack[top] = 0
    while True:
        while world.code[at].op <= codes.PARAMETER:
            top += 1
            stack[top] = _operand(world, at, base, first)
            at += 1
        instruction = world.code[at]
        op, argument = instruction.op, instruction.argument
        if op == codes.RETURN:
            world.stack_top = base
            return stack[top]
        at += 1
        limits.spend(world, 1)
        if op == codes.CALL:
            world.stack_top = top + 1
            top -= instruction.extra - 1
            stack[top] = actions.call(world, argument, me, top)
            if world.code[at].op == codes.DROP:  # As it nearly always is. This spares a jump that is hard to predict.
                limits.spend(world, 1)
                at, top = at + 1, top - 1
        elif op == codes.DROP:
            top -= 1
        elif op == codes.JUMP:
            at = argument
        elif op == codes.JUMP_UNLESS:
            if not _is_true(world, stack[top]):
                at = argument
            top -= 1
        elif op == codes.NEXT:
            loop = base + argument
            place, end, began = stack[loop], stack[loop + 1], stack[loop + 2]
            if place < end:
                top += 1
                stack[top] = place if began < 0 else world.walked[place]
                stack[loop] += 1
            else:
                at = instruction.extra
                if began >= 0:
                    world.walked_top = began
        else:
            top += _step(world, op, argument, base, top)


@inlined
def _operand(world: World, at: int, base: int, parameters: int) -> int:
    instruction = world.code[at]
    limits.spend(world, 1)
    if instruction.op == codes.LOAD:
        return world.stack[base + instruction.argument]
    return instruction.argument if instruction.op == codes.PUSH else world.numbers[parameters + instruction.argument]


@not_inlined
def _step(world: World, op: int, argument: int, base: int, top: int) -> int:
    """Carries out an instruction that does not jump, and returns by how much the stack has grown."""
    stack = world.stack
    value = stack[top]
    if op == codes.OPERATE:
        stack[top - 1] = _operate(world, argument, stack[top - 1], value)
        return -1
    if op == codes.STORE:
        stack[base + argument] = value
        return -1
    if op == codes.SET:
        actions.assign(world, stack[top - 1], argument, value)
        return -2
    if op == codes.BEGIN:
        _begin_loop(world, base + argument, value)
        return -1
    if op == codes.OFFER:
        actions.offer(world, value)
        return -1
    if op == codes.FIGHT:
        stack[top + 1] = (world.round, world.played, world.spent)[argument]
        return 1
    if op == codes.DUPLICATE:
        stack[top + 1] = value
        return 1
    if op == codes.GATHER:
        stack[top + 1] = COLLECTION + codes.GATHERED + world.gathered_top
        return 1
    if op == codes.GET:
        world.stack_top = top + 1
        stack[top] = actions.read(world, value, argument)
    elif op == codes.STACKS:
        stack[top] = doses.stacks_from(world, doses.first_dose(world, value, argument))
    elif op == codes.FIELD:
        stack[top] = world.numbers[world.kinds[world.copies[value].kind].fields + argument]
    else:
        stack[top] = 0 if _is_true(world, value) else 1
    return 0


def _is_true(world: World, value: int) -> bool:
    return value != 0 and (value < COLLECTION or lists.length(world, value - COLLECTION) > 0)


def _begin_loop(world: World, loop: int, source: int) -> None:
    """A loop has three variables: where it is, where it ends, and where it began in `walked`, or -1 for a range."""
    stack, start = world.stack, world.walked_top
    if source < COLLECTION:
        stack[loop], stack[loop + 1], stack[loop + 2] = 0, source, -1
        return
    source -= COLLECTION
    count = lists.length(world, source)
    limits.spend(world, count // ITEMS_A_STEP)
    limits.endless_if(world, start + count > MOST_WALKED)
    item = 0
    for index in range(count):
        if source == codes.ENEMIES:
            item = lists.living_at(world, index)
        else:
            item = world.copies[item].next if index else world.piles[source].first
        world.walked[start + index] = item
    world.chanced |= source == codes.DRAW_PILE
    world.walked_top += count
    stack[loop], stack[loop + 1], stack[loop + 2] = start, start + count, start


def _operate(world: World, operator: int, a: int, b: int) -> int:
    if operator == codes.PLUS:
        return limits.bounded(a + b)
    if operator == codes.MINUS:
        return limits.bounded(a - b)
    if operator == codes.TIMES:
        return limits.product(a, b)
    if operator == codes.DIVIDED:
        return a // b if b else 0
    if operator == codes.MODULO:
        return a % b if b else 0
    if operator == codes.MIN:
        return min(a, b)
    if operator == codes.MAX:
        return max(a, b)
    if operator == codes.AMONG:
        found = 0
        for index in range(world.numbers[b]):
            found |= world.numbers[b + 1 + index] == a
        return found
    if a == b:
        return int(operator == codes.EQUAL or operator == codes.AT_MOST or operator == codes.AT_LEAST)
    if a < b:
        return int(operator == codes.UNEQUAL or operator == codes.LESS or operator == codes.AT_MOST)
    return int(operator == codes.UNEQUAL or operator == codes.MORE or operator == codes.AT_LEAST)

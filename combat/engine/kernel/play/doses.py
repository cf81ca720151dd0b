"""A fighter's statuses: a linked list of doses, in the rulebook's order and then the oldest first."""

from ...battle.scripted.machine import ITEMS_A_STEP, MOST_DOSES
from .. import codes
from ..layout import MOST_DOSES_IN_ALL, Dose, World
from ..native.hints import not_inlined
from . import limits


def first_dose(world: World, who: int, status: int) -> int:
    """The fighter's first dose of the status, or 0 if there is none."""
    at = world.fighters[who].doses
    while at and world.doses[at].status != status:
        at = world.doses[at].next
    return at


def next_status(world: World, at: int) -> int:
    """The first dose of the status after this dose's, or 0."""
    status = world.doses[at].status
    while at and world.doses[at].status == status:
        at = world.doses[at].next
    return at


def stacks_from(world: World, at: int) -> int:
    """The stacks of a status, given its first dose."""
    status, total = world.doses[at].status, 0
    while at and world.doses[at].status == status:
        total, at = total + world.doses[at].stacks, world.doses[at].next
    return limits.bounded(total)


def _hooks_of(world: World, dose: Dose) -> int:
    status = world.statuses[dose.status]
    return status.hooks | 1 << status.ticks if dose.turns else status.hooks


def add_dose(world: World, who: int, status: int, stacks: int, turns: int) -> None:
    if not stacks:
        return
    new = world.free_dose
    if new:
        world.free_dose = world.doses[new].next
    else:
        limits.endless_if(world, world.dose_count == MOST_DOSES_IN_ALL)
        new, world.dose_count = world.dose_count, world.dose_count + 1
    fighter, dose = world.fighters[who], world.doses[new]
    before, after = 0, fighter.doses
    while after and world.doses[after].status <= status:
        before, after = after, world.doses[after].next
    dose.status, dose.stacks, dose.turns, dose.next = status, stacks, turns, after
    if before:
        world.doses[before].next = new
    else:
        fighter.doses = new
    fighter.hooks |= _hooks_of(world, dose)


def sweep(world: World, who: int) -> None:
    """Takes away the doses without stacks."""
    fighter = world.fighters[who]
    before, at, fighter.hooks = 0, fighter.doses, 0
    while at:
        dose = world.doses[at]
        after = dose.next
        if dose.stacks:
            before = at
            fighter.hooks |= _hooks_of(world, dose)
        else:
            dose.next, world.free_dose = world.free_dose, at
            if before:
                world.doses[before].next = after
            else:
                fighter.doses = after
        at = after


def stack_up(world: World, who: int, status: int, stacks: int, turns: int) -> None:
    """Adds to the status by its `stacking`. A dose without a timer outlasts any other."""
    first, stacking = first_dose(world, who, status), world.statuses[status].stacking
    count, at = 0, first
    while at and world.doses[at].status == status:
        if count and stacking != codes.SEPARATE:
            world.doses[at].stacks = 0
        count, at = count + 1, world.doses[at].next
    limits.endless_if(world, count >= MOST_DOSES)
    limits.spend(world, count // ITEMS_A_STEP)
    if not first or stacking == codes.SEPARATE:
        add_dose(world, who, status, stacks, turns)
        return
    old = world.doses[first]
    if stacking != codes.REPLACING:
        stacks = limits.bounded(old.stacks + stacks) if stacking == codes.ADDING else max(old.stacks, stacks)
        if not (old.turns and turns):
            turns = 0
        else:
            turns = limits.bounded(old.turns + turns) if stacking == codes.EXTENDING else max(old.turns, turns)
    old.stacks, old.turns = stacks, turns
    sweep(world, who)


def tick(world: World, who: int, status: int) -> None:
    at, ran_out = first_dose(world, who, status), False
    while at and world.doses[at].status == status:
        dose = world.doses[at]
        if dose.turns == 1:
            dose.stacks, ran_out = 0, True
        dose.turns, at = max(dose.turns - 1, 0), dose.next
    if ran_out:
        sweep(world, who)


@not_inlined
def remove(world: World, who: int, status: int, stacks: int) -> None:
    if not world.fighters[who].health:
        return
    at, count, everything = first_dose(world, who, status), 0, stacks == codes.ALL_STACKS
    while at and world.doses[at].status == status:
        dose = world.doses[at]
        taken = dose.stacks if everything else max(min(stacks, dose.stacks), 0)
        dose.stacks -= taken
        stacks -= taken
        world.affects_next = True
        at, count = dose.next, count + 1
    sweep(world, who)
    limits.spend(world, count // ITEMS_A_STEP)


@not_inlined
def cleanse(world: World, who: int) -> None:
    at = world.fighters[who].doses if world.fighters[who].health else 0
    while at:
        dose = world.doses[at]
        if world.statuses[dose.status].debuff:
            dose.stacks, world.affects_next = 0, True
        at = dose.next
    sweep(world, who)

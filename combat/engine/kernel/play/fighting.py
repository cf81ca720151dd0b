"""Damage, block and statuses, with their triggers and modifiers."""

from cards.library.scripts.instructions import LARGEST

from .. import codes
from ..codes import NOTHING, PLAYER
from ..layout import World
from ..native.hints import inlined, not_inlined
from . import doses, limits, scripts

#: The hooks that matter only between the player's turns.
_BETWEEN_TURNS = 1 << codes.TURN_START | 1 << codes.TURN_READY | 1 << codes.TURN_END


@inlined
def has_hook(world: World, who: int, hook: int) -> bool:
    return world.fighters[who].hooks >> hook & 1 != 0


@inlined
def trigger(world: World, who: int, hook: int, other: int, card: int, amount: int) -> None:
    """Runs the statuses that the fighter has now, and ticks the timers that go by this trigger."""
    if has_hook(world, who, hook):
        _run_statuses(world, who, hook, other, card, amount)


@not_inlined
def _run_statuses(world: World, who: int, hook: int, other: int, card: int, amount: int) -> None:
    start, at = world.stack_top, world.fighters[who].doses
    while at:
        world.stack[world.stack_top] = world.doses[at].status
        world.stack_top += 1
        at = doses.next_status(world, at)
    for place in range(start, world.stack_top):
        if not world.fighters[who].health and hook != codes.DIED:
            break
        name = world.stack[place]
        status = world.statuses[name]
        if status.on[hook] and not world.result:
            first = doses.first_dose(world, who, name)
            if first:
                limits.enter(world)
                scripts.run(world, status.on[hook], who, other, card, doses.stacks_from(world, first), amount)
                world.nested -= 1
        if status.ticks == hook:
            doses.tick(world, who, name)
    world.stack_top = start


@inlined
def modified(world: World, amount: int, who: int, quantity: int, other: int, card: int) -> int:
    """The amount after the fighter's modifiers. An attack also goes through those of the `other`, who takes it."""
    if has_hook(world, who, quantity) or has_hook(world, other, codes.ATTACK_TAKEN):
        return _modify(world, amount, who, quantity, other, card)
    return max(min(amount, LARGEST), 0)


@not_inlined
def _modify(world: World, amount: int, who: int, quantity: int, other: int, card: int) -> int:
    start, total, most = world.stack_top, amount, LARGEST
    for _ in range(2 if other else 1):
        at = world.fighters[who].doses
        while at:
            status = world.statuses[world.doses[at].status]
            if status.hooks >> quantity & 1:
                modifier, stacks = status.modify[quantity - codes.ATTACK_DEALT], doses.stacks_from(world, at)
                if modifier.add:
                    total += scripts.evaluate(world, modifier.add, who, other, card, stacks, amount)
                if modifier.percent:
                    percent = scripts.evaluate(world, modifier.percent, who, other, card, stacks, amount)
                    world.stack[world.stack_top] = max(percent, 0)
                    world.stack_top += 1
                if modifier.most:
                    most = min(most, scripts.evaluate(world, modifier.most, who, other, card, stacks, amount))
            at = doses.next_status(world, at)
        who, other, quantity = other, who, codes.ATTACK_TAKEN
    if world.stack_top > start:
        total = limits.percent_of(world, max(total, 0), start)
        world.stack_top = start
    return max(min(total, most), 0)


def attack(world: World, me: int, who: int, amount: int) -> int:
    if not (world.fighters[who].health and world.fighters[me].health):
        return 0
    size = modified(world, max(amount, 0) + world.fighters[me].strength, me, codes.ATTACK_DEALT, who, NOTHING)
    lost = damage(world, who, size, False)
    trigger(world, who, codes.ATTACKED, me, NOTHING, lost)
    trigger(world, me, codes.ATTACK_LANDED, who, NOTHING, lost)
    return lost


def damage(world: World, who: int, size: int, pierces: bool) -> int:
    """Returns the health lost."""
    fighter = world.fighters[who]
    if not fighter.health:
        return 0
    block = 0 if pierces else min(fighter.block, size)
    armour = 0 if pierces else min(fighter.armour, size - block)
    fighter.block -= block
    fighter.armour -= armour
    blow = size - block - armour
    if blow:
        blow = modified(world, blow, who, codes.HEALTH_TO_LOSE, NOTHING, NOTHING)
    lost = min(blow, fighter.health)
    if world.sparring:
        _score(world, who, lost, block + armour)
    else:
        fighter.health -= lost
        if who == PLAYER:
            world.overkill = blow - lost
    if lost:
        trigger(world, who, codes.HEALTH_LOST if fighter.health else codes.DIED, NOTHING, NOTHING, lost)
    return lost


@not_inlined
def _score(world: World, who: int, lost: int, stopped: int) -> None:
    score = world.score
    if who == PLAYER:
        score.lost += lost
        score.faced += max(lost, 0) + stopped
    elif who == codes.FIRST_ENEMY and world.enemy_phase:
        score.ticked += lost
    elif who == codes.FIRST_ENEMY:
        score.dealt += lost


def heal(world: World, who: int, amount: int) -> None:
    fighter = world.fighters[who]
    healed = min(max(amount, 0), fighter.max_health - fighter.health) if fighter.health else 0
    if world.sparring:
        _score(world, who, -healed, 0)
    else:
        fighter.health += healed


def gain_block(world: World, who: int, amount: int, plain: bool) -> None:
    fighter = world.fighters[who]
    if not fighter.health:
        return
    gained = max(amount, 0) if plain else modified(world, max(amount, 0), who, codes.BLOCK_TO_GAIN, NOTHING, NOTHING)
    if gained:
        fighter.block = limits.bounded(fighter.block + gained)
        trigger(world, who, codes.BLOCK_GAINED, NOTHING, NOTHING, gained)


@not_inlined
def apply(world: World, who: int, status: int, stacks: int, turns: int) -> None:
    if not (world.fighters[who].health and 0 < status <= world.settings.statuses):
        return
    if world.statuses[status].debuff and stacks > 0:
        stacks = modified(world, stacks, who, codes.DEBUFF_TAKEN, NOTHING, NOTHING)
        if not stacks:
            trigger(world, who, codes.DEBUFF_STOPPED, NOTHING, NOTHING, 0)
            return
    if world.statuses[status].hooks & ~_BETWEEN_TURNS or not world.statuses[status].hooks:
        world.affects_next = True
    doses.stack_up(world, who, status, stacks, max(turns, 0))

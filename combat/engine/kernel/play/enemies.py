"""Enemies: arriving and leaving, and choosing and making their moves."""

from ...battle.scripted.rounds import COPYING
from ...battle.setup import MOST_ENEMIES
from .. import codes
from ..codes import FIRST_ENEMY, NOTHING, PLAYER
from ..layout import MOST_FIGHTERS, World
from ..native.hints import not_inlined
from . import cards, doses, limits, lists, piles, scripts, snapshots, streams

#: The intent of an enemy that waits.
NO_MOVE = -1


def new_fighter(world: World, health: int, first_dose: int, end_of_doses: int) -> int:
    limits.endless_if(world, world.fighter_count == MOST_FIGHTERS)
    who, world.fighter_count = world.fighter_count, world.fighter_count + 1
    snapshots.move_fighter(world, NOTHING, who)
    fighter = world.fighters[who]
    fighter.health = fighter.max_health = health
    fighter.intent = fighter.chosen = NO_MOVE
    for index in range(first_dose, end_of_doses):
        dose = world.starting_doses[index]
        doses.add_dose(world, who, dose.status, dose.stacks, dose.turns)
    return who


def arrive(world: World, kind: int) -> int:
    """A new enemy. With five on the table, it takes the place of a fallen one."""
    definition = world.roster[kind]
    who = new_fighter(world, definition.health, definition.first_dose, definition.end_of_doses)
    enemy = world.fighters[who]
    enemy.kind, enemy.armour = kind, definition.armour
    if definition.most_health:
        streams.seed(world, enemy.stream, streams.HEALTH, world.arrivals)
        enemy.health += streams.below(enemy.stream, definition.most_health - definition.health + 1)
        enemy.max_health = enemy.health
    if definition.order == codes.WEIGHTED:
        streams.seed(world, enemy.stream, streams.ENEMY, world.arrivals)
    world.arrivals += 1
    place = 0
    if world.enemy_count < MOST_ENEMIES:
        place, world.enemy_count = world.enemy_count, world.enemy_count + 1
    else:
        while world.fighters[world.lineup[place]].health:
            place += 1
    world.lineup[place] = who
    return who


@not_inlined
def close_ranks(world: World) -> None:
    """Forgets the enemies whose places were taken, once no script can speak of them."""
    for who in range(FIRST_ENEMY, world.fighter_count):
        stays = False
        for place in range(world.enemy_count):
            stays |= world.lineup[place] == who
        at = 0 if stays else world.fighters[who].doses
        while at:
            world.doses[at].stacks, at = 0, world.doses[at].next
        doses.sweep(world, who)
    for place in range(world.enemy_count):
        if world.lineup[place] != FIRST_ENEMY + place:
            snapshots.move_fighter(world, world.lineup[place], FIRST_ENEMY + place)
            world.lineup[place] = FIRST_ENEMY + place
    world.fighter_count = FIRST_ENEMY + world.enemy_count


@not_inlined
def summon(world: World, kind: int) -> None:
    if kind >= 0 and lists.count_living(world) < MOST_ENEMIES:
        who, world.chanced = arrive(world, kind), True
        if not world.enemy_phase:
            choose_move(world, who)


def leave(world: World, who: int) -> None:
    if who >= FIRST_ENEMY:
        world.fighters[who].health = 0


@not_inlined
def intend(world: World, who: int, title: int) -> None:
    enemy = world.fighters[who]
    if who >= FIRST_ENEMY and enemy.health:
        definition = world.roster[enemy.kind]
        for index in range(definition.first_move, definition.end_of_moves):
            if world.moves[index].title == title:
                enemy.intent = index - definition.first_move
                return


def choose_move(world: World, who: int) -> None:
    enemy, start = world.fighters[who], world.stack_top
    definition = world.roster[enemy.kind]
    count, total = definition.end_of_moves - definition.first_move, 0
    world.stack_top += count
    for index in range(count):  # The stack gets each move's weight, which is 0 if the move is not open.
        move, weight = world.moves[definition.first_move + index], 0
        if not move.when or scripts.run(world, move.when, who, PLAYER, NOTHING, enemy.last, enemy.streak):
            weight = move.weight
            if move.weighing:
                weight = scripts.run(world, move.weighing, who, PLAYER, NOTHING, enemy.last, enemy.streak)
            weight = max(weight, 0) if definition.order == codes.WEIGHTED else 1
        world.stack[start + index], total = weight, total + weight
    world.stack_top = start
    if not total:
        enemy.intent = NO_MOVE
        return
    index = enemy.chosen + 1 if definition.order == codes.CYCLE and enemy.chosen + 1 < count else 0
    roll = streams.below(enemy.stream, total) if definition.order == codes.WEIGHTED else 0
    while roll >= world.stack[start + index]:
        roll -= world.stack[start + index]
        index = index + 1 if index + 1 < count else 0
    enemy.intent = enemy.chosen = index


def make_move(world: World, who: int) -> None:
    enemy = world.fighters[who]
    if enemy.intent == NO_MOVE or not enemy.health:
        return
    move = world.moves[world.roster[enemy.kind].first_move + enemy.intent]
    enemy.streak = enemy.streak + 1 if enemy.last == move.title else 1
    enemy.last = move.title
    limits.enter(world)
    for index in range(move.first_effect, move.end_of_effects):
        limits.spend(world, 1)
        effect = world.effects[index]
        cards.run_effect(world, effect, who, who if effect.helpful else PLAYER, NOTHING)
    if move.script:
        scripts.run(world, move.script, who, PLAYER, NOTHING, 0, 0)
    world.nested -= 1


@not_inlined
def is_attacking(world: World, who: int) -> bool:
    """Tries the move as the plain engine does: with a sorted draw pile, fixed random numbers and no choices."""
    player = world.fighters[PLAYER]
    if world.trying_a_move or not world.fighters[who].health or world.fighters[who].intent == NO_MOVE:
        return False
    limits.spend(world, COPYING + world.copy_count + world.dose_count)
    health, block, mark = player.health, player.block, snapshots.save(world)
    world.seed = world.shuffles.state = world.chance.state = 0
    world.present = world.aim = world.spent = world.nested = 0
    world.choices_made = world.choices_given = world.determinize_after = 0
    world.trying_a_move = world.enemy_phase = True
    world.sparring, world.choice_rule = False, codes.ASK
    piles.sort_draw_pile(world)
    try:
        make_move(world, who)
    except Exception:
        limits.expect_stop(world)
    attacks = player.health < health or player.block < block
    snapshots.go_back(world, mark)
    world.budget = max(world.budget, 0)
    return attacks

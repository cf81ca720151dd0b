"""What a script's functions and attributes stand for."""

from ...battle.scripted.machine import ITEMS_A_STEP, MOST_CHOICES
from .. import codes
from ..codes import COLLECTION, NOTHING
from ..layout import MOST_WALKED, World
from ..native.hints import not_inlined
from . import cards, doses, enemies, fighting, limits, lists, piles


def call(world: World, function: int, me: int, at: int) -> int:
    """The arguments are on the stack from `at` on."""
    first, second = world.stack[at], world.stack[at + 1]
    if function == codes.ATTACK:
        return fighting.attack(world, me, first, second)
    if function == codes.HURT or function == codes.LOSE:
        return fighting.damage(world, first, max(second, 0), function == codes.LOSE)
    if function == codes.GAIN_BLOCK:
        fighting.gain_block(world, first, second, world.stack[at + 2] != 0)
    elif function == codes.APPLY:
        fighting.apply(world, first, -second, world.stack[at + 2], world.stack[at + 3])
    elif function == codes.HEAL:
        fighting.heal(world, first, second)
    elif function == codes.REMOVE:
        doses.remove(world, first, -second, world.stack[at + 2])
    elif function == codes.CLEANSE:
        doses.cleanse(world, first)
    elif function == codes.LEAVE:
        enemies.leave(world, first)
    elif function == codes.INTEND:
        enemies.intend(world, first, second)
    elif function == codes.SUMMON:
        enemies.summon(world, world.texts[-first].enemy - 1)
    elif function == codes.RANDOM:
        return first + lists.roll(world, max(second - first, 0) + 1)
    else:
        return _call_on_cards(world, function, first, second)
    return 0


@not_inlined
def _call_on_cards(world: World, function: int, first: int, second: int) -> int:
    if function == codes.LEN:
        return lists.length(world, first - COLLECTION)
    if function == codes.TOP:
        world.chanced |= first - COLLECTION == codes.DRAW_PILE
        return world.piles[first - COLLECTION].first
    if function == codes.RANDOM_ITEM:
        return lists.random_item(world, first - COLLECTION)
    if function == codes.CHOOSE_CARD:
        return _choose(world, first - COLLECTION)
    world.affects_next = True
    if function == codes.ADD:
        return cards.add(world, first, second - COLLECTION)
    if function == codes.DRAW:
        cards.draw(world, first)
    elif function == codes.SHUFFLE:
        limits.spend(world, world.piles[first - COLLECTION].size)
        world.chanced = True
        piles.shuffle(world, first - COLLECTION, world.chance)
    elif not first:
        pass
    elif function == codes.MOVE:
        piles.put(world, first, second - COLLECTION, 0)
    elif function == codes.DISCARD:
        piles.put(world, first, codes.DISCARD_PILE, 0)
        cards.card_trigger(world, first, codes.DISCARDED)
    elif function == codes.EXHAUST:
        cards.exhaust(world, first)
    elif function == codes.BURY:
        others = world.piles[codes.DRAW_PILE].size - int(world.copies[first].pile == codes.DRAW_PILE)
        piles.put(world, first, codes.DRAW_PILE, lists.roll(world, others + 1))
    elif function == codes.UPGRADE:
        cards.upgrade(world, first)
    else:
        cards.resolve(world, first)
    return 0


def offer(world: World, card: int) -> None:
    if card:
        limits.endless_if(world, world.gathered_top == MOST_WALKED)
        world.gathered[world.gathered_top] = card
        world.gathered_top += 1


def _choose(world: World, collection: int) -> int:
    start = collection - codes.GATHERED
    if collection < codes.GATHERED:
        start, card = world.gathered_top, world.piles[collection].first
        while card:
            offer(world, card)
            card = world.copies[card].next
    if start == world.gathered_top:
        return NOTHING
    limits.spend(world, (world.gathered_top - start) // ITEMS_A_STEP)
    world.choices_made += 1
    limits.endless_if(world, world.choices_made > MOST_CHOICES)
    if world.choices_made <= world.choices_given:
        card = world.gathered[start + world.choices[world.choices_made - 1]]
    else:
        card = _choose_by_rule(world, start)
    world.gathered_top = start
    if world.choices_made == world.determinize_after:
        piles.determinize(world)
    return card


def _choose_by_rule(world: World, start: int) -> int:
    if world.choice_rule == codes.ASK:
        world.offered = start
        limits.stop(world, codes.WAITING)
    chosen, most = NOTHING, 0.0
    for at in range(start, world.gathered_top):
        merit = world.mind.merits[world.copies[world.gathered[at]].kind]
        preference = merit if world.choice_rule == codes.BEST else -merit
        if not chosen or preference > most:
            chosen, most = world.gathered[at], preference
    world.chanced = True
    return chosen


@not_inlined
def read(world: World, owner: int, attribute: int) -> int:
    if attribute >= codes.ID:
        return _read_card(world, owner, attribute)
    fighter = world.fighters[owner]
    if attribute == codes.HEALTH:
        return fighter.health
    if attribute == codes.MAX_HEALTH:
        return fighter.max_health
    if attribute == codes.BLOCK:
        return fighter.block
    if attribute == codes.ARMOUR:
        return fighter.armour
    if attribute == codes.STRENGTH:
        return fighter.strength
    if attribute == codes.ENERGY:
        return fighter.energy
    if attribute == codes.MAX_ENERGY:
        return fighter.max_energy
    return int(enemies.is_attacking(world, owner))


def _read_card(world: World, card: int, attribute: int) -> int:
    copy = world.copies[card]
    kind = world.kinds[copy.kind]
    if attribute == codes.ID:
        return kind.id
    if attribute == codes.TYPE:
        return kind.type
    if attribute == codes.RARITY:
        return kind.rarity
    if attribute == codes.UPGRADED:
        return int(kind.upgraded)
    return copy.cost if attribute == codes.COST else copy.counter


@not_inlined
def assign(world: World, owner: int, attribute: int, number: int) -> None:
    if not owner or (attribute < codes.ID and not world.fighters[owner].health):
        return
    world.affects_next = True
    if attribute == codes.COST:
        world.copies[owner].cost = max(number, 0)
    elif attribute == codes.COUNTER:
        world.copies[owner].counter = number
    elif attribute == codes.STRENGTH:
        world.fighters[owner].strength = number
    elif attribute == codes.BLOCK:
        world.fighters[owner].block = max(number, 0)
    elif attribute == codes.ARMOUR:
        world.fighters[owner].armour = max(number, 0)
    elif attribute == codes.ENERGY:
        world.fighters[owner].energy = max(number, 0)
    elif attribute == codes.MAX_ENERGY:
        world.fighters[owner].max_energy = max(number, 0)
    else:
        fighter = world.fighters[owner]
        fighter.max_health = max(number, 1)
        fighter.health = min(fighter.health, fighter.max_health)

"""Cards: their keywords and costs, drawing them, and running their effects."""

from .. import codes
from ..codes import DISCARD_PILE, DRAW_PILE, NOTHING, PLAYER
from ..layout import World
from ..native.hints import inlined, not_inlined
from ..tables import Effect
from . import fighting, limits, lists, piles, scripts


@inlined
def has(world: World, card: int, keyword: int) -> bool:
    if world.settings.fixed_keywords >> keyword & 1:
        return world.kinds[world.copies[card].kind].keywords >> keyword & 1 != 0
    return scripts.run(world, world.settings.keywords[keyword], PLAYER, NOTHING, card, 0, 0) != 0


@inlined
def cost_of(world: World, card: int) -> int:
    if has(world, card, codes.ALL_ENERGY):
        return world.fighters[PLAYER].energy
    return fighting.modified(world, max(world.copies[card].cost, 0), PLAYER, codes.CARD_COST, NOTHING, card)


@inlined
def card_trigger(world: World, card: int, trigger: int) -> None:
    """The card's own scripts, and then the player's statuses."""
    if world.kinds[world.copies[card].kind].triggers >> trigger & 1:
        _run_own_trigger(world, card, trigger)
    if trigger != codes.HELD:
        fighting.trigger(world, PLAYER, codes.CARD_DRAWN + trigger, NOTHING, card, 0)


@not_inlined
def _run_own_trigger(world: World, card: int, trigger: int) -> None:
    kind = world.kinds[world.copies[card].kind]
    for index in range(kind.first_effect, kind.end_of_effects):
        effect = world.effects[index]
        if effect.on[trigger] and world.fighters[PLAYER].health:
            limits.enter(world)
            scripts.run(world, effect.on[trigger], PLAYER, PLAYER, card, effect.parameters, 0)
            world.nested -= 1


@inlined
def run_effect(world: World, effect: Effect, me: int, target: int, card: int) -> None:
    if effect.script and world.fighters[me].health and world.fighters[target].health:
        scripts.run(world, effect.script, me, target, card, effect.parameters, 0)


def run_effects(world: World, card: int, aim: int) -> None:
    limits.enter(world)
    kind = world.kinds[world.copies[card].kind]
    for index in range(kind.first_effect, kind.end_of_effects):
        effect = world.effects[index]
        limits.spend(world, 1)
        if effect.target != codes.ALL_ENEMIES:
            run_effect(world, effect, PLAYER, PLAYER if effect.target == codes.SELF else aim, card)
            continue
        newcomers = world.fighter_count
        for place in range(world.enemy_count):
            if world.lineup[place] < newcomers:
                run_effect(world, effect, PLAYER, world.lineup[place], card)
    world.nested -= 1


def resolve(world: World, card: int) -> None:
    present, aim, spent = world.present, world.aim, world.spent
    if not world.fighters[aim].health and world.kinds[world.copies[card].kind].aimed:
        world.aim = lists.random_item(world, codes.ENEMIES)
    world.present, world.spent = card, spent if card == present else 0
    run_effects(world, card, world.aim)
    world.present, world.aim, world.spent = present, aim, spent


def draw(world: World, count: int) -> None:
    for _ in range(fighting.modified(world, max(count, 0), PLAYER, codes.CARDS_DRAWN, NOTHING, NOTHING)):
        if piles.hand_is_full(world) or not world.fighters[PLAYER].health:
            return
        if not world.piles[DRAW_PILE].size:
            if not world.piles[DISCARD_PILE].size:
                return
            piles.reshuffle(world)
        limits.spend(world, 1)
        card, world.chanced = world.piles[DRAW_PILE].first, True
        piles.put(world, card, codes.HAND, 0)
        card_trigger(world, card, codes.DRAWN)


def add(world: World, original: int, pile: int) -> int:
    """`original` is a card or an id."""
    if original > 0:
        copy = world.copies[original]
        card = piles.new_copy(world, copy.kind, copy.cost, copy.counter)
    else:
        kind = world.texts[-original].card
        if not kind:
            return NOTHING
        card = piles.new_copy(world, kind, world.kinds[kind].cost, 0)
    piles.put(world, card, pile, 0)
    return card


def exhaust(world: World, card: int) -> None:
    piles.put(world, card, codes.EXHAUST_PILE, 0)
    card_trigger(world, card, codes.EXHAUSTED)


def upgrade(world: World, card: int) -> None:
    """A cost that a script has assigned stays."""
    copy = world.copies[card]
    kind = world.kinds[copy.kind]
    if kind.better:
        if copy.cost == kind.cost:
            copy.cost = world.kinds[kind.better].cost
        copy.kind = kind.better

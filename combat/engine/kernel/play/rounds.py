"""The order of a round and of a card."""

from ...battle.scripted.machine import MOST_PLAYED
from ...battle.setup import LAST_ROUND
from .. import codes
from ..codes import DISCARD_PILE, DRAW_PILE, HAND, NOTHING, PLAYER
from ..layout import World
from ..native.hints import inlined, not_inlined
from . import cards, enemies, fighting, limits, piles, snapshots, streams

#: For `set_up`: the setup's own enemies.
EVERY_ENEMY = -1


def set_up(world: World, seed: int, only_enemy: int) -> None:
    """Fresh fighters and empty piles."""
    settings = world.settings
    snapshots.clear(world)
    world.seed, world.round = seed, 1
    streams.seed(world, world.shuffles, streams.SHUFFLES, streams.NO_NUMBER)
    if settings.rolls:
        streams.seed(world, world.chance, streams.SCRIPTS, streams.NO_NUMBER)
    player = world.fighters[enemies.new_fighter(world, settings.health, 0, settings.doses)]
    player.health, player.energy, player.max_energy = settings.starting_health, settings.energy, settings.energy
    for kind in range(settings.enemies if only_enemy == EVERY_ENEMY else 1):
        enemies.arrive(world, max(kind, only_enemy))


@not_inlined
def deal(world: World) -> None:
    numbers, deck, opening = world.numbers, world.settings.deck, world.settings.opening
    is_practice = world.seed < 0
    for index in range(numbers[deck] - (1 if is_practice and world.settings.weighed else 0)):
        kind = numbers[deck + 1 + index]
        piles.link(world, piles.new_copy(world, kind, world.kinds[kind].cost, 0), DRAW_PILE, NOTHING)
    piles.shuffle(world, DRAW_PILE, world.shuffles)
    start = world.walked_top
    for index in range(numbers[opening]):
        card = world.piles[DRAW_PILE].first
        while card and world.copies[card].kind != numbers[opening + 1 + index]:
            card = world.copies[card].next
        _deal_early(world, card)
        piles.lift(world, card)
    card = world.piles[DRAW_PILE].first
    while card:
        if cards.has(world, card, codes.INNATE):
            _deal_early(world, card)
        card = world.copies[card].next
    for at in range(world.walked_top - 1, start - 1, -1):
        piles.lift(world, world.walked[at])
        piles.link(world, world.walked[at], DRAW_PILE, world.piles[DRAW_PILE].first)
    world.walked_top = start
    begin_round(world)


def _deal_early(world: World, card: int) -> None:
    if card:
        world.walked[world.walked_top] = card
        world.walked_top += 1


def play(world: World, card: int, aim: int) -> None:
    limits.endless_if(world, world.played >= MOST_PLAYED)
    cost = cards.cost_of(world, card)
    world.present, world.aim, world.spent = card, aim, cost
    world.fighters[PLAYER].energy -= cost
    piles.lift(world, card)
    for who in range(PLAYER, world.fighter_count):
        fighting.trigger(world, who, codes.CARD_PLAYED, aim, card, 0)
    cards.run_effects(world, card, aim)
    if world.copies[card].pile != codes.NOWHERE:  # A script has put it somewhere.
        pass
    elif cards.has(world, card, codes.VANISHES):
        piles.put(world, card, codes.GONE, 0)
    elif cards.has(world, card, codes.EXHAUSTS):
        cards.exhaust(world, card)
    else:
        piles.put(world, card, DISCARD_PILE, 0)
    world.copies[card].used_up = world.copies[card].pile in (codes.EXHAUST_PILE, codes.GONE)
    world.present = world.aim = world.spent = 0
    world.played += 1
    settle(world)


@not_inlined
def new_hand(world: World) -> None:
    world.fighters[PLAYER].energy -= 1
    while world.piles[HAND].first:
        piles.put(world, world.piles[HAND].first, DRAW_PILE, world.piles[DRAW_PILE].size)
    world.picks = min(world.settings.hand_size, world.piles[DRAW_PILE].size, world.settings.hand_limit)


@not_inlined
def next_round(world: World) -> None:
    if world.round == LAST_ROUND:
        world.result = codes.TIMEOUT
    else:
        world.round += 1
        begin_round(world)


def end_turns(world: World, with_hand: bool) -> None:
    """The end of the player's turn, and each enemy's turn."""
    fighting.trigger(world, PLAYER, codes.TURN_END, NOTHING, NOTHING, 0)
    if with_hand:
        _clear_hand(world)
    settle(world)
    world.enemy_phase = True
    newcomers = world.fighter_count
    for place in range(world.enemy_count):
        if world.lineup[place] < newcomers:
            _enemy_turn(world, place)
    world.enemy_phase = False


@not_inlined
def _clear_hand(world: World) -> None:
    settings = world.settings
    if not (settings.uses_piles or settings.cools_down or settings.keywords[codes.RETAINED]):
        while world.piles[HAND].first:
            piles.put(world, world.piles[HAND].first, DISCARD_PILE, 0)
        return
    start = piles.walk(world, HAND)
    for at in range(start, world.walked_top):
        if world.copies[world.walked[at]].pile == HAND:
            cards.card_trigger(world, world.walked[at], codes.HELD)
    world.walked_top = start
    piles.walk(world, HAND)
    for at in range(start, world.walked_top):
        card = world.walked[at]
        if world.copies[card].pile != HAND:
            continue
        if cards.has(world, card, codes.ETHEREAL):
            cards.exhaust(world, card)
        elif not world.settings.cools_down and not cards.has(world, card, codes.RETAINED):
            piles.put(world, card, DISCARD_PILE, 0)
    world.walked_top = start


def _enemy_turn(world: World, place: int) -> None:
    who = world.lineup[place]
    if world.fighters[who].health and not world.result and start_turn(world, who):
        world.moved_with[place] = world.fighters[who].health + world.fighters[who].armour
        enemies.make_move(world, who)
        settle(world)
        if fighting.has_hook(world, who, codes.TURN_END):
            fighting.trigger(world, who, codes.TURN_END, NOTHING, NOTHING, 0)
            settle(world)


def block_kept(world: World, who: int) -> int:
    return min(world.fighters[who].block, fighting.modified(world, 0, who, codes.BLOCK_KEPT, NOTHING, NOTHING))


@inlined
def start_turn(world: World, who: int) -> bool:
    """Returns whether the fighter goes on to act."""
    world.fighters[who].block = block_kept(world, who)
    if fighting.has_hook(world, who, codes.TURN_START):
        fighting.trigger(world, who, codes.TURN_START, NOTHING, NOTHING, 0)
        settle(world)
    return world.fighters[who].health > 0 and not world.result


def choose_moves(world: World) -> None:
    for place in range(world.enemy_count):
        if world.fighters[world.lineup[place]].health:
            enemies.choose_move(world, world.lineup[place])


def begin_round(world: World) -> None:
    choose_moves(world)
    world.played = 0
    if not start_turn(world, PLAYER):
        return
    world.fighters[PLAYER].energy = world.fighters[PLAYER].max_energy
    if not world.settings.cools_down or world.round == 1:
        cards.draw(world, world.settings.hand_size)
    start = piles.walk(world, codes.COOLING)
    for at in range(start, world.walked_top):
        if world.copies[world.walked[at]].due <= world.round:
            piles.put(world, world.walked[at], HAND, 0)
    world.walked_top = start
    fighting.trigger(world, PLAYER, codes.TURN_READY, NOTHING, NOTHING, 0)
    settle(world)


@inlined
def settle(world: World) -> None:
    """Ends the fight if a side has fallen."""
    if world.result:
        return
    if not world.fighters[PLAYER].health:
        world.result = codes.LOSS
        return
    for place in range(world.enemy_count):
        if world.fighters[world.lineup[place]].health:
            return
    world.result = codes.WIN

"""Piles, which are linked lists of copies."""

from ...battle.scripted.machine import ITEMS_A_STEP, LARGEST_PILE
from .. import codes
from ..codes import COOLING, DISCARD_PILE, DRAW_PILE, HAND, NOTHING
from ..layout import MOST_COPIES, Stream, World
from ..native.hints import inlined, not_inlined
from . import limits, streams

#: An item of `world.order` is a card in its lowest bits, its old place above that, and its kind above both.
_BITS = 20
_CARD = (1 << _BITS) - 1
_SIGN = -(2**63)


def new_copy(world: World, kind: int, cost: int, counter: int) -> int:
    limits.endless_if(world, world.copy_count == MOST_COPIES)
    copy = world.copies[world.copy_count]
    copy.kind, copy.cost, copy.counter, copy.pile, copy.due = kind, cost, counter, codes.NOWHERE, 0
    copy.counted = copy.used_up = False
    world.copy_count += 1
    return world.copy_count - 1


def card_at(world: World, pile: int, place: int) -> int:
    """The card at that place of the pile, or NOTHING past its end."""
    card = world.piles[pile].first if place < world.piles[pile].size else NOTHING
    for _ in range(place if card else 0):
        card = world.copies[card].next
    return card


@inlined
def link(world: World, card: int, name: int, after: int) -> None:
    """Puts a card that is nowhere before the card `after`, or last."""
    pile, copy = world.piles[name], world.copies[card]
    before = world.copies[after].previous if after else pile.last
    copy.pile, copy.previous, copy.next = name, before, after
    if before:
        world.copies[before].next = card
    else:
        pile.first = card
    if after:
        world.copies[after].previous = card
    else:
        pile.last = card
    pile.size += 1


@inlined
def lift(world: World, card: int) -> None:
    copy = world.copies[card]
    if copy.pile == codes.NOWHERE:
        return
    pile = world.piles[copy.pile]
    if pile.size >= ITEMS_A_STEP:
        limits.spend(world, pile.size // ITEMS_A_STEP)
    if copy.previous:
        world.copies[copy.previous].next = copy.next
    else:
        pile.first = copy.next
    if copy.next:
        world.copies[copy.next].previous = copy.previous
    else:
        pile.last = copy.previous
    pile.size -= 1
    copy.pile, copy.counted = codes.NOWHERE, False


def hand_is_full(world: World) -> bool:
    return world.piles[HAND].size >= world.settings.hand_limit


@inlined
def put(world: World, card: int, pile: int, place: int) -> None:
    """`place` counts from the top of the draw pile. In any other pile the card goes last."""
    largest = max(world.piles[pile].size, world.piles[DISCARD_PILE].size + world.piles[COOLING].size)
    limits.endless_if(world, largest >= LARGEST_PILE)
    lift(world, card)
    if pile == HAND and hand_is_full(world):
        pile = DISCARD_PILE
    if pile == DISCARD_PILE and world.settings.cools_down:
        copy = world.copies[card]
        pile, copy.due = COOLING, world.round + world.kinds[copy.kind].cooldown
    link(world, card, pile, card_at(world, pile, place) if pile == DRAW_PILE else NOTHING)


def walk(world: World, pile: int) -> int:
    """Adds the pile as it stands to `world.walked`, and returns where it starts, for the caller to go back to."""
    start, card = world.walked_top, world.piles[pile].first
    while card:
        world.walked[world.walked_top] = card
        world.walked_top += 1
        card = world.copies[card].next
    return start


def _take_all(world: World, name: int) -> int:
    """Empties the pile into `world.order`, and returns how many cards that is."""
    pile = world.piles[name]
    card, count = pile.first, pile.size
    for place in range(count):
        world.order[place] = (world.copies[card].kind << _BITS | place) << _BITS | card
        card = world.copies[card].next
    pile.first = pile.last = pile.size = 0
    return count


def _put_all(world: World, count: int, pile: int) -> None:
    for place in range(count):
        link(world, world.order[place] & _CARD, pile, NOTHING)


def _shuffle_order(world: World, count: int, stream: Stream) -> None:
    order = world.order
    for last in range(count - 1, 0, -1):
        other = streams.below(stream, last + 1)
        order[last], order[other] = order[other], order[last]


@inlined
def _comes_before(world: World, a: int, b: int, by_numbers: bool) -> bool:
    if by_numbers and a >> 2 * _BITS == b >> 2 * _BITS:
        one, other = world.copies[a & _CARD], world.copies[b & _CARD]
        if one.cost != other.cost:
            return one.cost < other.cost
        if one.counter != other.counter:
            return one.counter < other.counter
    return a < b


@inlined
def _sort_order(world: World, count: int, by_numbers: bool) -> None:
    """A Shell sort: by id, then if asked by cost and counter, then by the old place."""
    order, gap = world.order, 1
    while gap < count // 9:
        gap = 3 * gap + 1
    while gap:
        for end in range(gap, count):
            item, at = order[end], end
            while at >= gap and _comes_before(world, item, order[at - gap], by_numbers):
                order[at], at = order[at - gap], at - gap
            order[at] = item
        gap //= 3


def shuffle(world: World, pile: int, stream: Stream) -> None:
    count = _take_all(world, pile)
    _shuffle_order(world, count, stream)
    _put_all(world, count, pile)


@not_inlined
def reshuffle(world: World) -> None:
    limits.spend(world, world.piles[DISCARD_PILE].size)
    count = _take_all(world, DISCARD_PILE)
    _sort_order(world, count, False)
    _shuffle_order(world, count, world.shuffles)
    _put_all(world, count, DRAW_PILE)


def sort_draw_pile(world: World) -> None:
    count = _take_all(world, DRAW_PILE)
    _sort_order(world, count, True)
    _put_all(world, count, DRAW_PILE)


def determinize(world: World) -> None:
    """Replaces all that the player cannot know by a random guess from the bot's own stream."""
    world.seed = streams.advance(world.mind.stream) | _SIGN
    streams.seed(world, world.shuffles, streams.SHUFFLES, 0)
    streams.seed(world, world.chance, streams.SCRIPTS, 0)
    for place in range(world.enemy_count):
        streams.seed(world, world.fighters[world.lineup[place]].stream, streams.ENEMY, place)
    sort_draw_pile(world)
    shuffle(world, DRAW_PILE, world.shuffles)

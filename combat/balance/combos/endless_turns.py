"""Tries to play a turn without end, with a deck of just a few cards against an enemy that does nothing.

The bots are of no use here, since they stop playing cards once that gains nothing.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, permutations
from typing import NamedTuple

from cards.library import CardDefinition, CardLibrary, limits
from combat.engine import Event, Fight, Stream
from combat.engine.battle import Battle, BattleSetup, EnemyDefinition, choosing
from combat.engine.battle.rulebooks import with_named_cards
from combat.engine.battle.scripted import ScriptedBattle
from combat.engine.kernel import codes, entries, positions
from combat.engine.kernel.driver import Kernel
from combat.engine.kernel.native.library import library as kernel_library
from combat.engine.kernel.packing import Packed
from combat.engine.kernel.play.answers import card_of, verb_of
from combat.engine.upgrades import find_card

DUMMY = EnemyDefinition("Training dummy", limits.NUMBER)
#: A loop may need earlier turns, in which to play its powers.
TURNS = 3
#: A turn of this many cards that ends only because the dummy falls is a loop too.
LONG_TURN = 30
_ORDERS, _RANDOM_TRIES = 6, 12
#: This is mostly Python, between tiny calls of the kernel. Two threads would pass the GIL to and fro at each.
_ONE_THREAD = threading.Lock()

#: Ids, sorted, and one for each copy.
CardSet = tuple[str, ...]


class Attempt(NamedTuple):
    """A way to play the cards."""

    #: It plays the first of these that it can, and before them any card that they create. With none it plays at random.
    order: tuple[str, ...]
    seed: int


class Tried(NamedTuple):
    #: The most cards that were played in a turn.
    longest_turn: int
    endless: Attempt | None = None


def on_dummy(setup: BattleSetup, library: CardLibrary[CardDefinition], deck: Sequence[str]) -> BattleSetup:
    """The setup's player and rules, with that deck."""
    cards = tuple(find_card(library, card_id) for card_id in deck)
    alone = replace(setup, deck=cards, enemies=(DUMMY,), opening=(), extras=())
    return with_named_cards(alone, library) if alone.is_scripted else alone


def _answers(kernel: Kernel, attempt: Attempt) -> Iterator[int]:
    """Plays the attempt, and yields each answer just before it is given."""
    world, stream = kernel.world, Stream(attempt.seed)
    ranks = {kernel.packed.kinds[card_id]: rank for rank, card_id in enumerate(attempt.order, 1)}
    count = kernel.call(entries.start, attempt.seed)
    while count:
        options = [option.answer for option in world.options[:count]]
        if options[-1] == codes.END_TURN:
            options = [answer for answer in options if verb_of(answer) == codes.PLAY]
            if ranks and options:
                options = [min(options, key=lambda answer: ranks.get(world.copies[card_of(answer)].kind, 0))]
            if not options and world.round == TURNS:
                return
        options = options or [codes.END_TURN]
        answer = stream.choice(options) if len(options) > 1 else options[0]
        yield answer
        count = kernel.call(entries.answer, answer)


def _play(kernel: Kernel, attempt: Attempt) -> Tried:
    world = kernel.world
    longest = max((world.played for _ in _answers(kernel, attempt)), default=0)
    has_won = codes.RESULTS[world.result] == "win" and world.played >= LONG_TURN
    return Tried(longest, attempt if has_won or world.stopped == codes.ENDLESS else None)


def _try(kernel: Kernel, cards: CardSet) -> Tried:
    """Plays the set in a few fixed orders and, if one of those plays a card twice, in some random ones."""
    numbers, deck = kernel.world.numbers, kernel.world.settings.deck
    numbers[deck : deck + 1 + len(cards)] = [len(cards), *(kernel.packed.kinds[card_id] for card_id in cards)]
    orders = list(permutations(dict.fromkeys(cards)))
    attempts = orders[:: max(1, len(orders) // _ORDERS)]
    attempts += [()] * _RANDOM_TRIES
    longest = 0
    for seed, order in enumerate(attempts):
        if not order and longest <= len(cards):
            break
        tried = _play(kernel, Attempt(order, seed))
        if tried.endless:
            return tried
        longest = max(longest, tried.longest_turn)
    return Tried(longest)


@dataclass(frozen=True)
class SetBatch:
    #: Its deck holds every card of the sets, and is at least as large as each.
    setup: BattleSetup
    sets: Sequence[CardSet]


def try_sets(batch: SetBatch, pulse: Callable[[], object] = lambda: None) -> list[Tried]:
    """How each set went. Packing a setup is slow, so each set is written over the deck of one private kernel."""
    kernel_library().require()
    kernel = Kernel()
    found = []
    kernel.load(Packed(batch.setup))
    with _ONE_THREAD:
        for cards in batch.sets:
            found.append(_try(kernel, cards))
            pulse()
    return found


def replay(setup: BattleSetup, attempt: Attempt, most_answers: int) -> list[Event]:
    """The log of the attempt's beginning, for a setup whose deck is the set."""
    events: list[Event] = []
    game = choosing.start(setup, attempt.seed, [events.append])
    kernel = Kernel.holding(setup)
    assert isinstance(game, Battle | ScriptedBattle)
    fight = Fight(game)
    for answer in islice(_answers(kernel, attempt), most_answers):
        if fight.pending:
            fight.answer(positions.named(kernel, game, answer))
    return events

"""Finds the smallest sets of cards that can go on without end in one turn."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import combinations

from cards.library import CardDefinition, CardLibrary
from combat.engine import Json

from ..lab import Lab
from .endless_turns import CardSet, SetBatch, Tried, on_dummy, try_sets

MOST_COPIES, LARGEST_SET = 2, 4
#: Every set of one or two cards is tried. Of a larger size, this many are.
MOST_SETS = {3: 4000, 4: 1500}
#: So many of a size's sets, those with the longest turns, are grown by a card.
MOST_GROWN = 600
#: The search stops after this many. Otherwise a card that loops with anything would keep it busy for minutes.
MOST_LOOPS = 100
STAGE = "Looking for loops"
_BATCH_SETS = 100


def _smaller(cards: CardSet) -> Iterator[CardSet]:
    return (some for size in range(1, len(cards)) for some in combinations(cards, size))


class LoopSearch:
    """Searches for loops with the energy and the hand size of the lab's first encounter."""

    def __init__(self, lab: Lab, library: CardLibrary[CardDefinition]) -> None:
        self.lab, self.library = lab, library
        self.tried: dict[CardSet, Tried] = {}

    def run(self, ids: Sequence[str], required: str | None = None) -> Json:
        """The loops among these cards. With `required`, only those that need that card."""
        sets: list[CardSet] = [(card_id,) for card_id in ([required] if required else ids)]
        loops: list[CardSet] = []
        for size in range(1, LARGEST_SET + 1):
            self._try(sets)
            endless = [cards for cards in sets if self.tried[cards].endless]
            self._try(some for cards in endless for some in _smaller(cards))
            loops += sorted(cards for cards in endless if not self._holds_loop(cards))
            if size == LARGEST_SET or len(loops) > MOST_LOOPS:
                break
            sets = self._grown([cards for cards in sets if not self.tried[cards].endless], ids, size + 1)
        return {
            "loops": [self._row(cards) for cards in loops[:MOST_LOOPS]],
            "more_loops": len(loops) > MOST_LOOPS,
            "sets_tried": len(self.tried),
        }

    def _grown(self, sets: Sequence[CardSet], ids: Sequence[str], size: int) -> list[CardSet]:
        """Sets with one more card. Where there are too many, those whose parts made the longest turns."""
        if size in MOST_SETS:
            sets = nlargest(MOST_GROWN, sets, key=lambda cards: self.tried[cards].longest_turn)
        promise: dict[CardSet, int] = {}
        for cards in sets:
            for card_id in ids:
                if cards.count(card_id) < MOST_COPIES:
                    larger = tuple(sorted((*cards, card_id)))
                    promise[larger] = promise.get(larger, 0) + self.tried[cards].longest_turn
        fresh = [cards for cards in promise if not self._holds_loop(cards)]
        return nlargest(MOST_SETS.get(size, len(fresh)), fresh, key=promise.__getitem__)

    def _holds_loop(self, cards: CardSet) -> bool:
        return any(some in self.tried and self.tried[some].endless for some in _smaller(cards))

    def _try(self, sets: Iterable[CardSet]) -> None:
        lab = self.lab
        waiting = [cards for cards in dict.fromkeys(sets) if cards not in self.tried]
        planned = len(self.tried) + len(waiting)

        def batches() -> Iterator[tuple[list[CardSet], SetBatch]]:
            for start in range(0, len(waiting), _BATCH_SETS):
                some = waiting[start : start + _BATCH_SETS]
                deck = sorted({card_id for cards in some for card_id in cards}) * MOST_COPIES
                yield some, SetBatch(on_dummy(lab.arenas[0].setup, self.library, deck), some)

        for some, found in lab.crew.run(try_sets, batches(), lambda: lab.progress(STAGE, len(self.tried), planned)):
            self.tried.update(zip(some, found, strict=True))

    def _row(self, cards: CardSet) -> Json:
        attempt = self.tried[cards].endless
        assert attempt
        fight = {"encounter": self.lab.arenas[0].id, "seed": attempt.seed, "order": list(attempt.order)}
        return {"cards": list(cards), "fight": fight}

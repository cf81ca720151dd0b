"""The whole question: pairs and loops, among some cards or with one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import comb
from time import perf_counter

from cards.library import CardDefinition, CardLibrary, limits
from cards.library.problems import Refused
from combat.engine import Json

from .. import battles
from ..lab import Arena, Lab
from ..scaling import scaled
from .loops import LoopSearch
from .pairs import COPIES, PairSearch, Slots

#: Fights for each deck that confirms a pair.
GAMES = 800
#: About 300 cards, which take a quarter of an hour on two cores.
MOST_PAIRS = 45_000
#: A fight that the player dies in hides how bad it was, so by default the player has this many times the health.
SPARE_HEALTH = 3


def toughened(arena: Arena, multiplier: float) -> Arena:
    """The arena with its enemies scaled, and with enough health for the player to outlive them."""
    setup = replace(scaled(arena.setup, multiplier), health=min(SPARE_HEALTH * arena.setup.health, limits.NUMBER))
    return arena._replace(setup=setup)


def refuse_too_many(ids: Sequence[str], required: str | None) -> None:
    if not required and (pairs := comb(len(ids), 2)) > MOST_PAIRS:
        raise Refused(
            f"{len(ids):,} cards make {pairs:,} pairs, and the most is {MOST_PAIRS:,}. "
            "Name one card, or the cards to search among"
        )


def find_combos(
    lab: Lab, library: CardLibrary[CardDefinition], ids: Sequence[str], required: str | None = None
) -> Json:
    """The pairs and loops among those ids. With `required`, which is one of them, only those that it is in."""
    refuse_too_many(ids, required)
    ids = sorted(ids)
    pairs: list[Slots] = (
        [(required, other) for other in ids if other != required] if required else list(combinations(ids, 2))
    )
    battles.get_ready(lab.progress)
    began = perf_counter()
    found = PairSearch(lab, library).run(pairs) | LoopSearch(lab, library).run(ids, required)
    lab.seconds += perf_counter() - began
    described = lab.to_json()
    del described["decisions"]  # They are not counted here.
    return {"kind": "combos", **described, "games": lab.games, "copies": COPIES, "pairs_tried": len(pairs), **found}

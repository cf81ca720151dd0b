"""Combos and loops in words and tables. Terminals and pages say the same."""

from collections import Counter

from cards.library.problems import count
from combat.balance.combos.pairs import SIEVES
from combat.balance.simulation import SCRATCH
from combat.engine import Json

from .. import wording
from ..wording import Grid

SYNERGY = "A pair's synergy is the health that it saves in a fight, beyond the sum of what its two cards save apart."
NO_PAIRS = "No pair was confirmed to be worth much more together than apart."
LOOPS = "Each of these sets can go on without end in one turn, once a deck is drawn or thinned down to it."
TOO_EASY = "The deck loses hardly any health here, so no pair can save much. Choose a harder encounter."
MORE_LOOPS = "There are more, and the search stopped here."


def summary(result: Json) -> str:
    return f"{count(len(result['pairs']), 'pair')}, {count(len(result['loops']), 'loop')}"


def title(result: Json, row: Json) -> str:
    names, copies = result["names"], Counter[str](row["cards"])
    return " + ".join(names[key] if n == 1 else f"{n} × {names[key]}" for key, n in copies.items())


def no_loops(result: Json) -> str:
    return f"No loop was found in {count(result['sets_tried'], 'set')} of up to four cards."


def method(result: Json) -> str:
    first = result["encounters"][0]
    where = ", ".join(each["name"] for each in result["encounters"])
    if result["toughened"]:
        where += f", with its enemies scaled by {first['multiplier']:g} and the player's health at {first['health']:,}"
    sentences = [
        f"{count(result['pairs_tried'], 'pair')} tried in {where}.",
        f"The deck gets {result['copies']} copies of each card in a pair. To play it without one of them, "
        "those copies are replaced by the reference card, a 1-cost attack for 6.",
    ]
    if result["plain_loss"] is not None:
        sentences.append(f"With reference cards alone, the deck loses {result['plain_loss']:,.1f} health a fight.")
    sentences.append(
        f"Only the {SIEVES[-1].keeps} most promising pairs can be listed, and their numbers are from fresh seeds."
    )
    return " ".join(sentences)


def notes(result: Json) -> list[str]:
    decks = dict.fromkeys(note for each in result["encounters"] for note in wording.deck_notes(each))
    found = [*wording.unjudged_notes(result), *decks]
    if result["plain_loss"] is not None and result["plain_loss"] < SCRATCH:
        found.insert(0, TOO_EASY)
    return found


def pair_grid(result: Json, key: str) -> Grid:
    rows = [
        [*row["cards"], wording.signed(row["synergy"], "health"), wording.interval(row, "health")]
        + [wording.signed(each["delta"], "health") for each in (row["together"], *row["alone"])]
        for row in result[key]
    ]
    return Grid(["First", "Second", "Synergy", "95% interval", "Together", "First alone", "Second alone"], rows)

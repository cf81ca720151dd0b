"""A grid in words, as its page draws it, and the fights that it links to."""

from cards.library.problems import Refused, count
from combat.engine import Json

from .. import wording
from ..fight_logs import played_side, row_to_watch, side_by_side
from ..wording import Grid
from .study import GridStudy, cell_arena


def summary(result: Json) -> str:
    return f"{count(len(result['decks']), 'deck')} against {count(len(result['encounters']), 'encounter')}"


def notes(result: Json) -> list[str]:
    names = {deck["id"]: deck["name"] for deck in result["decks"]}
    found = [f"{names[cell['deck']]}: {note}" for cell in result["cells"] for note in wording.deck_notes(cell)]
    if timeouts := sum(cell["timeouts"] for cell in result["cells"]):
        found.append(f"{count(timeouts, 'fight')} ran out of time, which is no win.")
    return list(dict.fromkeys(found))


def _rows(result: Json) -> list[tuple[Json, list[Json]]]:
    """Each encounter with its cells."""
    width = len(result["decks"])
    return [(each, result["cells"][at * width : (at + 1) * width]) for at, each in enumerate(result["encounters"])]


def table(result: Json, measure: str) -> Grid:
    """The grid of one measure: `win_rate` or `health_lost`."""
    heading, form = ("Win rate", ".0%") if measure == "win_rate" else ("Health lost", ",.1f")
    rows = [[each["name"], *(wording.mean(cell[measure], form) for cell in cells)] for each, cells in _rows(result)]
    return Grid([heading, *(deck["name"] for deck in result["decks"])], rows)


def present(result: Json) -> Json:
    most_lost = max([1, *(cell["health_lost"]["mean"] for cell in result["cells"] if cell["health_lost"])])

    def drawn(cell: Json, encounter: Json, index: int) -> Json:
        wins, lost = cell["win_rate"], cell["health_lost"]
        return {
            "index": index,
            "is_own": cell["deck"] == encounter["deck"],
            "rate": f"{wins['mean']:.0%}",
            "interval": f"{100 * wins['low']:.0f} to {100 * wins['high']:.0f}",
            "lost": lost and wording.mean(lost),
            "bar": lost and f"{max(lost['mean'], 0) / most_lost:.1%}",
        }

    width = len(result["decks"])
    rows = [
        {"name": each["name"], "cells": [drawn(cell, each, at * width + column) for column, cell in enumerate(cells)]}
        for at, (each, cells) in enumerate(_rows(result))
    ]
    return {"rows": rows, "notes": notes(result), "outdated": outdated(result), "effort": wording.effort(result)}


def outdated(result: Json) -> str:
    decks, encounters = ([each["id"] for each in result[key]] for key in ("decks", "encounters"))
    try:
        is_same = GridStudy(result["ruleset"], decks, encounters).fingerprint == result["fingerprint"]
    except Refused:
        return "A deck or an encounter of this report is gone, or can no longer be played."
    return "" if is_same else "Its decks, their cards or its encounters have been edited since this report."


def watch(result: Json, part: str, index: int) -> Json:
    """A cell's first fight, with today's cards. Only a battle can be watched."""
    cell = row_to_watch(result, ["cells"] if result["ruleset"] == "battle" else [], part, index)
    today = GridStudy("battle", [cell["deck"]], [cell["encounter"]])
    deck, encounter = today.columns[0], today.rows[0]
    side = played_side(deck.name, result["bot"], cell_arena(deck, encounter).setup, cell["first_seed"])
    lead = f"The first of its {count(cell['games'], 'fight')}, played by the {result['bot']} bot."
    title = f"{deck.name} in {encounter.name}"
    return {"title": title, "lead": lead, "outdated": outdated(result), **side_by_side([side])}

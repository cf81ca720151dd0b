"""A report of combos as its page draws it, and the fights that it links to."""

from cards.library.problems import Refused
from combat.balance.combos.endless_turns import Attempt, on_dummy, replay
from combat.balance.combos.pairs import parts_of, with_slots
from combat.balance.combos.search import toughened
from combat.engine import Json
from combat.engine.kernel.native.library import library

from .. import wording
from ..chart import Axis
from ..fight_logs import played_side, rounds_of, row_to_watch, side_by_side
from ..studies import Study
from . import words
from .study import ComboStudy

#: How much of a loop is shown.
LOOP_ANSWERS = 40


def present(result: Json) -> Json:
    axis = Axis([row[end] for key in ("pairs", "unconfirmed") for row in result[key] for end in ("low", "high")])

    def line(row: Json) -> Json:
        parts = zip(_part_titles(result, row), (row["together"], *row["alone"]), strict=True)
        return {
            "title": words.title(result, row),
            "value": wording.signed(row["synergy"], "health"),
            "interval": wording.interval(row, "health"),
            "marks": {end: axis.at(row[end]) for end in ("low", "synergy", "high")},
            "parts": [(name, wording.with_interval(part, "health")) for name, part in parts],
        }

    return {
        "outdated": outdated(result),
        "lead": words.SYNERGY,
        "method": words.method(result),
        "notes": words.notes(result),
        "pairs": list(map(line, result["pairs"])),
        "unconfirmed": list(map(line, result["unconfirmed"])),
        "no_pairs": words.NO_PAIRS,
        "loops": [words.title(result, row) for row in result["loops"]],
        "about_loops": words.LOOPS if result["loops"] else words.no_loops(result),
        "more_loops": result["more_loops"] and words.MORE_LOOPS,
        "zero": axis.at(0),
        "ticks": [{"at": axis.at(tick), "text": f"{tick:+g}" if tick else "0"} for tick in axis.ticks],
        "effort": wording.effort(result),
    }


def outdated(result: Json) -> str:
    """A sentence if the report's cards or encounters have changed since, or else ""."""
    try:
        today = Study("battle", result["games"], encounters=[each["id"] for each in result["encounters"]]).hashes()
    except Refused:
        return "An encounter of this report is gone, or can no longer be played."
    is_same = all(result.get(name) == digest for name, digest in today.items())
    return "" if is_same else "Cards, rules or encounters have been edited since this report."


def watch(result: Json, part: str, index: int) -> Json:
    """The context of the page that shows the fight of a pair or a loop, with today's cards."""
    row = row_to_watch(result, ("pairs", "unconfirmed", "loops"), part, index)
    today = ComboStudy(row["cards"], [row["fight"]["encounter"]])
    fights = _loop_fight(result, row, today) if part == "loops" else _pair_fights(result, row, today)
    return {"title": words.title(result, row), "outdated": outdated(result), **fights}


def _loop_fight(result: Json, row: Json, today: ComboStudy) -> Json:
    setup = on_dummy(today.study.arenas[0].setup, today.library, row["cards"])
    attempt = Attempt(tuple(row["fight"]["order"]), row["fight"]["seed"])
    library().require()
    events = replay(setup, attempt, LOOP_ANSWERS)
    rounds = list(rounds_of(setup, attempt.seed, events, row["cards"]))
    for each in rounds:
        del each["fighters"][1:]  # The dummy's health says nothing.
    lead = f"A deck of only these cards, against an enemy that does nothing. Up to {LOOP_ANSWERS} moves are shown."
    return {"lead": lead, **side_by_side([{"title": words.title(result, row), "rounds": rounds}])}


def _pair_fights(result: Json, row: Json, today: ComboStudy) -> Json:
    arena = today.study.arenas[0]
    if result["toughened"]:
        arena = toughened(arena, result["encounters"][0]["multiplier"])
    first, second = row["cards"]
    sides = []
    for title, slots in zip(_part_titles(result, row), parts_of((first, second)), strict=False):
        setup = with_slots(arena.setup, today.library, slots)
        sides.append(played_side(title, result["bot"], setup, row["fight"]["seed"], row["cards"]))
    lead = f"One seed in {arena.name}, played three ways. The pair did better than this in a tenth of its fights."
    return {"lead": lead, **side_by_side(sides)}


def _part_titles(result: Json, row: Json) -> list[str]:
    return ["Together", *(f"{result['names'][card_id]} alone" for card_id in row["cards"])]

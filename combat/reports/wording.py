"""The lab's results in words and tables. Terminals and pages say the same."""

from collections import Counter
from typing import NamedTuple

from cards.library.problems import count, listing
from combat.engine import Json

NOT_PLAYERS = "Bots are not players: they plan a few turns at most. Treat a verdict as a reason to playtest."
MEASURES = {"health": "Health saved", "win_rate": "Win rate gained"}
MEANINGS = {
    "strong": "does over twice what the typical card of its kind does",
    "weak": "does under half of what the typical card of its kind does",
    "fair": "does between half and twice what the typical card of its kind does",
    "stronger": "the new version does better",
    "weaker": "the new version does worse",
    "inconclusive": "these games cannot tell, or fresh seeds did not confirm them; more games would help",
    "unplayed": "the bot never played it, or could not afford it",
}
NO_VERDICT = {
    "not simulated": "not simulated, since the engine skips an effect that has no script",
}


class Grid(NamedTuple):
    headings: list[str]
    rows: list[list[str]]


def signed(value: float, measure: str) -> str:
    """Health as it is, and a win rate in percentage points."""
    text = f"{value if measure == 'health' else 100 * value:+,.1f}"
    return "0.0" if text[1:] == "0.0" else text


def interval(estimate: Json, measure: str) -> str:
    return f"{signed(estimate['low'], measure)} to {signed(estimate['high'], measure)}"


def with_interval(estimate: Json, measure: str) -> str:
    return f"{signed(estimate['delta'], measure)} ({interval(estimate, measure)})"


def mean(estimate: Json, form: str = ",.1f") -> str:
    ends = "" if estimate["low"] is None else f" ({estimate['low']:{form}} to {estimate['high']:{form}})"
    return f"{estimate['mean']:{form}}{ends}"


def headline(result: Json) -> str:
    """What `delta` is in this result."""
    what = "Health saved in a fight" if result["measure"] == "health" else "Win rate gained, in points,"
    if result["kind"] == "changes":
        return f"{what} by each card of release {result['release']} against its version in the release before."
    how = "adding one copy of the card, against adding a 1-cost attack for 6"
    return f"{what} by {how if result['measure'] == 'health' else 'the card, against a plain one in its place'}."


def verdict_counts(result: Json) -> str:
    counts = Counter(row["verdict"] for row in result["cards"])
    counts.update(row["reason"] for row in result.get("unjudged", ()))
    return ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in (*MEANINGS, *NO_VERDICT) if counts[verdict])


def doubt(row: Json) -> str | None:
    """Why a card is not flagged although its whole interval is outside its fair range."""
    fair = row["fair"]
    if row["verdict"] not in ("fair", "inconclusive") or not fair:
        return None
    if row["low"] <= fair["high"] and row["high"] >= fair["low"]:
        return None
    side = "Above" if row["low"] > fair["high"] else "Below"
    if row["confirmation"]:
        return f"{side} its range, but fresh seeds did not confirm that."
    return f"{side} its range, but the range is an estimate too, and its edge may lie beyond this card."


def scaling_note(result: Json) -> list[str]:
    """A sentence if any enemies were scaled, and one if some could not be brought into the range."""
    scaled = [each for each in result["encounters"] if "multiplier" in each]
    by = ", ".join(f"{each['name']} ×{each['multiplier']:g}" for each in scaled if each["multiplier"] != 1)
    missed = ", ".join(
        f"{each['win_rate']['mean']:.0%} in {each['name']}"
        for each in scaled
        if each["win_rate"]["low"] > 0.8 or each["win_rate"]["high"] < 0.6
    )
    notes = [f"Enemies' health and attacks were multiplied, so that the deck wins 60–80%: {by}."] if by else []
    if missed:
        notes.append(f"Where no multiplier gave 60–80%, the nearest was used: the deck wins {missed}.")
    return notes


def games_played(result: Json) -> str:
    most = max((row.get("games", 0) for row in result["cards"]), default=0)
    each = f"Each card had {result['games']:,} fights in each encounter"
    if result.get("looks", 1) == 1:
        return f"{each}."
    more = f", and those in doubt up to {most:,}" if most > result["games"] else ""
    return f"{each}{more}. The intervals allow for {result['looks']} looks."


def effort(result: Json) -> str:
    against = f" against {result['opponent']}" if "opponent" in result else ""
    fights = count(result["fights"], "fight")
    slow = f" The engine ran uncompiled, and far slower ({result['uncompiled']})." if "uncompiled" in result else ""
    return f"{fights} by the {result['bot']} bot{against}, seed {result['seed']}, in {result['seconds']:,.1f} s.{slow}"


def encounter_grid(result: Json) -> Grid:
    battle, rows = result["encounters"][0]["health_lost"] is not None, []
    for each in result["encounters"]:
        middle = mean(each["health_lost"]) if battle else f"{each['draws']:,}"
        rounds = f"{each['rounds']['mean']:.1f}"
        rows.append([each["name"], mean(each["win_rate"], ".1%"), middle, rounds, f"{each['timeouts']:,}"])
    return Grid(["Encounter", "Win rate", "Health lost" if battle else "Draws", "Rounds", "Timeouts"], rows)


def encounter_notes(result: Json) -> list[str]:
    """One line for all the encounters that share a note."""
    names: dict[str, list[str]] = {}
    for each in result["encounters"]:
        for note in deck_notes(each):
            names.setdefault(note, []).append(each["name"])
        if each["note"]:
            names.setdefault(each["note"], []).append(each["name"])
    return [f"{', '.join(group)}: {note[0].lower()}{note[1:]}" for note, group in names.items()]


def deck_notes(encounter: Json) -> list[str]:
    """A sentence for each kind of card in the encounter's deck that is not played as people would play it."""
    return [f"The deck holds {names} ({why}), so real fights may go otherwise." for names, why in _unjudged(encounter)]


def unjudged_notes(result: Json) -> list[str]:
    """A sentence for each reason that cards of this result have no verdict."""
    return [f"{names}: {why}." for names, why in _unjudged(result)]


def _unjudged(result: Json) -> list[tuple[str, str]]:
    names: dict[str, list[str]] = {}
    for card in result.get("unjudged", ()):
        names.setdefault(card["reason"], []).append(card["name"])
    return [(", ".join(listing(group, 30)), NO_VERDICT[reason]) for reason, group in names.items()]

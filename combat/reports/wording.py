"""The lab's results in words and tables. Terminals and pages say the same."""

from collections import Counter
from typing import NamedTuple

from cards.library.problems import count, listing
from combat.balance.caveats import BY_REFERENCE, IDLE_PEERS, NO_WINS, ONE_PEER
from combat.balance.difficulty import LEAST_WINS, MOST_WINS
from combat.balance.verdicts import FAIR, INCONCLUSIVE, NOT_SIMULATED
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
NO_VERDICT = {NOT_SIMULATED: "not simulated, since the engine skips an effect that has no script"}
CAVEATS = {
    NO_WINS: "the verdict says little because the deck never wins as it is. It may lack a card that hurts an enemy",
    IDLE_PEERS: "the verdict says little because the cards to compare with do next to nothing. Go by the numbers",
    BY_REFERENCE: "judged by the reference card because the other cards to compare with are too few or do too little",
    ONE_PEER: "the verdict says little because there is only one other card of that kind to compare with",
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
    """A sentence that says what `delta` is in this result."""
    if result["measure"] == "health":
        what = "Health saved in a fight"
        how = "adding one copy of the card to the deck, rather than the reference card, a 1-cost attack for 6"
    else:
        what = "Win rate gained, in points,"
        how = "the card, against the reference card in its place"
    if result["kind"] == "changes":
        how = f"each card of release {result['release']} against its version in the release before"
    return f"{what} by {how}."


def verdict_counts(result: Json) -> str:
    counts = Counter(row["verdict"] for row in result["cards"])
    counts.update(row["reason"] for row in result.get("unjudged", ()))
    return ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in (*MEANINGS, *NO_VERDICT) if counts[verdict])


def doubt(row: Json) -> str | None:
    """Why a card is not flagged although its whole interval is outside its fair range."""
    fair = row["fair"]
    if row["verdict"] not in (FAIR, INCONCLUSIVE) or not fair:
        return None
    if row["low"] <= fair["high"] and row["high"] >= fair["low"]:
        return None
    side = "Above" if row["low"] > fair["high"] else "Below"
    if row["confirmation"]:
        return f"{side} its range, but fresh seeds did not confirm that."
    return f"{side} its range, but the range is an estimate too, and its edge may lie beyond this card."


def caveat_notes(result: Json) -> list[str]:
    """A sentence for each caveat, with the cards whose verdicts have it."""
    notes = []
    for caveat, words in CAVEATS.items():
        if names := [row["name"] for row in result["cards"] if row.get("caveat") == caveat]:
            notes.append(f"{', '.join(listing(names, 30))}: {words}.")
    return notes


def scaling_note(result: Json) -> list[str]:
    """A sentence if any enemies were scaled, and one if some could not be brought into the range."""
    scaled = [each for each in result["encounters"] if "multiplier" in each]
    by = ", ".join(f"{each['name']} ×{each['multiplier']:g}" for each in scaled if each["multiplier"] != 1)
    missed = ", ".join(
        f"{each['win_rate']['mean']:.0%} in {each['name']}"
        for each in scaled
        if each["win_rate"]["low"] > MOST_WINS or each["win_rate"]["high"] < LEAST_WINS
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


def worth_grid(result: Json, by_encounter: bool) -> Grid:
    """A row for each card and, with `by_encounter`, one under it for each encounter."""
    measure = result["measure"]
    is_battle = measure == "health"

    def numbers(row: Json) -> list[str]:
        cells = [signed(row["delta"], measure), interval(row, measure)]
        if is_battle:
            cells.append(with_interval(row["win_rate"], "win_rate"))
        return [*cells, f"{row['played_when_held']:.0%}"]

    rows = []
    for row in result["cards"]:
        rows.append([row["id"], row["group"], row["verdict"], *numbers(row)])
        if by_encounter:
            rows += [[f"  in {each['id']}", "", "", *numbers(each)] for each in row["encounters"]]
    headings = ["Card", "Rarity" if is_battle else "Kind", "Verdict", MEASURES[measure], "95% interval"]
    if is_battle:
        headings.append("Win rate, points")
    return Grid([*headings, "Played"], rows)


def encounter_grid(result: Json) -> Grid:
    is_battle = result["encounters"][0]["health_lost"] is not None
    rows = []
    for each in result["encounters"]:
        middle = mean(each["health_lost"]) if is_battle else f"{each['draws']:,}"
        rounds = f"{each['rounds']['mean']:.1f}"
        rows.append([each["name"], mean(each["win_rate"], ".1%"), middle, rounds, f"{each['timeouts']:,}"])
    return Grid(["Encounter", "Win rate", "Health lost" if is_battle else "Draws", "Rounds", "Timeouts"], rows)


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

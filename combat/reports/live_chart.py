"""The as-you-type answer as the card form shows it: a small picture, and the same in words."""

from cards.models.rows import sentence
from combat.balance.edits import STRONGER, WEAKER, direction
from combat.balance.estimates import Estimate
from combat.balance.live.gauges import Reading
from combat.balance.verdicts import FAIR, STRONG, UNPLAYED, WEAK
from combat.engine import Json

from .live import Answer, Line
from .wording import CAVEATS, interval, signed

_TITLES = {STRONG: "Strong", WEAK: "Weak", FAIR: "Fair", UNPLAYED: "Never played"}
#: The fair range takes the middle of the picture, so that only the dot moves as long as it stays near.
_ROOM_BESIDE_BAND = 0.5


def present(answer: Answer) -> Json:
    """The context of `live_answer.html`."""
    readings = [line.reading for line in answer.lines if line.reading]
    is_final = answer.is_finished or answer.is_cut_short
    return {
        "lines": [_line(line, answer, is_final) for line in answer.lines if line.reading or line.withheld],
        "sized": answer.sized,
        "fights": min((reading.fights for reading in readings), default=0),
        "encounters": len(answer.multipliers),
        "scaling": _scaling(answer.multipliers),
        "notes": answer.notes if readings else [],
    }


def _scaling(multipliers: list[float]) -> str:
    if set(multipliers) <= {1}:
        return ""
    return " to ".join(dict.fromkeys(f"×{end:g}" for end in (min(multipliers), max(multipliers))))


def _line(line: Line, answer: Answer, is_final: bool) -> Json:
    name = "Card" if len(answer.lines) > 1 else ""
    if line.is_upgrade:
        name = "Upgrade"
    if not (reading := line.reading):
        return {"name": name, "title": "No verdict", "reason": f"It is {line.withheld}. You can still playtest it."}
    return {
        "name": name,
        "verdict": reading.verdict,
        "title": _TITLES.get(reading.verdict) or _undecided(reading, is_final),
        "worth": signed(reading.worth.value, "health"),
        "interval": interval(reading.worth.to_json(), "health"),
        "fair": reading.fair and [signed(end, "health") for end in reading.fair],
        "marks": _marks(reading),
        "change": reading.change and _change(reading.change),
        "reason": _reason(reading, line.cost, answer.energy, is_final),
        "caveat": _caveat(reading, is_final),
    }


def _undecided(reading: Reading, is_final: bool) -> str:
    if not reading.fair:
        return "No fair range yet"
    low, high = reading.fair
    if not is_final:
        return "Too early to say"
    return "Fair or strong" if reading.worth.value > (low + high) / 2 else "Weak or fair"


def _reason(reading: Reading, cost: int, energy: int, is_final: bool) -> str | None:
    if reading.verdict == UNPLAYED and cost > energy:
        return f"It costs {cost:,}, and a turn has {energy:,} energy."
    if reading.verdict == UNPLAYED:
        return "The bot saw no use for it."
    if reading.verdict not in _TITLES and reading.fair and is_final:
        return "These fights cannot tell which: the dot and the edges of the green range are all estimates."
    return None


def _caveat(reading: Reading, is_final: bool) -> str | None:
    """The verdict's caveat. It waits for the last fights, as the first few may all be lost by chance."""
    return sentence(CAVEATS[reading.caveat]) if reading.caveat and is_final and reading.verdict != UNPLAYED else None


def _change(change: Estimate) -> Json:
    way = direction(change)
    return {
        "direction": way,
        "title": {STRONGER: "Stronger than saved", WEAKER: "Weaker than saved"}.get(way, "No clear change"),
        "value": signed(change.value, "health"),
        "interval": interval(change.to_json(), "health"),
    }


def _marks(reading: Reading) -> dict[str, str]:
    """Where each thing lies across the picture."""
    worth = reading.worth
    places = {"low": worth.low, "worth": worth.value, "high": worth.high}
    if reading.change:
        places["saved"] = worth.value - reading.change.value
    shown = list(places.values())
    if reading.fair:
        places["fair_low"], places["fair_high"] = low, high = reading.fair
        shown += (low - _ROOM_BESIDE_BAND * (high - low), high + _ROOM_BESIDE_BAND * (high - low))
    else:
        shown += (worth.value - 1, worth.value + 1)
    least, most = min(shown), max(shown)
    return {name: f"{100 * (value - least) / (most - least):.1f}%" for name, value in places.items()}

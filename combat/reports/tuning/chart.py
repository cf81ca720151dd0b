"""A finished tuning as its page shows it."""

from combat.engine import Json

from .. import wording as lab_wording
from ..chart import Axis
from . import wording
from .applying import changes, is_of_enemy, plan_for


def present(result: Json) -> Json:
    plan, passed_over = plan_for(result)
    return {
        "tunings": [
            tuning | {"answer": wording.answer(tuning), "grid": wording.grid(tuning), "plot": _plot(tuning)}
            for tuning in result["tunings"]
        ],
        "changes": changes(result) if plan else [],
        "passed_over": passed_over,
        "is_taken": bool(changes(result)) and not (plan or passed_over),
        "scaling": lab_wording.scaling_note(result),
        "effort": lab_wording.effort(result),
        "caution": lab_wording.NOT_PLAYERS,
    }


def _plot(tuning: Json) -> Json:
    """The plot of worth, or of win rate, against the number. Positions are percentages from the left and the bottom."""
    is_enemy, points = is_of_enemy(tuning), tuning["points"]
    if is_enemy:
        spans = [(at["win_rate"]["low"], at["win_rate"]["mean"], at["win_rate"]["high"]) for at in points]
        fair = {"low": tuning["target"], "high": tuning["target"]}
    else:
        spans = [(at["low"], at["delta"], at["high"]) for at in points]
        fair = max(points, key=lambda at: (at["value"] == tuning["suggested"], at["games"]))["fair"]
    across = Axis([*(at["value"] for at in points), 4])
    up = Axis([fair["low"], fair["high"], *(end for span in spans for end in span)])
    return {
        "measure": "Win rate" if is_enemy else lab_wording.MEASURES["health"],
        "band": {end: up.at(fair[end]) for end in ("low", "high")},
        "across": [{"at": across.at(tick), "text": f"{tick:,g}"} for tick in across.ticks if tick == int(tick)],
        "up": [{"at": up.at(tick), "text": f"{tick:.0%}" if is_enemy else f"{tick:,g}"} for tick in up.ticks],
        "current": across.at(tuning["current"]),
        "points": [
            at | {"at": across.at(at["value"]), "from": up.at(low), "dot": up.at(middle), "to": up.at(high)}
            for at, (low, middle, high) in zip(points, spans, strict=True)
        ],
    }

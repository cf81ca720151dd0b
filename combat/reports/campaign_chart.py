"""A report of runs, as its page draws it."""

from collections.abc import Sequence
from math import ceil, floor
from typing import NamedTuple

from cards.library.problems import Refused
from combat.engine import Json
from combat.models import Campaign
from combat.tables.battle.campaigns import campaign_setup

from . import campaigns

#: The edges of a curve's plot, in its picture of 400 by 190.
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 380, 10, 165
_MOST_LABELS = 12


class Point(NamedTuple):
    label: str
    value: float
    low: float
    high: float
    text: str


def present(result: Json) -> Json:
    campaign = Campaign.objects.filter(key=result["campaign"]).first()
    return {
        "campaign": campaign,
        "outdated": _outdated(campaign, result),
        "headline": campaigns.headline(result),
        "one_sided": campaigns.one_sided(result),
        "baselines": campaigns.baselines(result),
        "curves": [_survival(result), _health(result)],
        "floors": campaigns.floor_grid(result),
        "killers": campaigns.killer_grid(result),
        "method": campaigns.CARD_METHOD,
        "effort": campaigns.effort(result),
        **_picks(result["cards"]),
    }


def _outdated(campaign: Campaign | None, result: Json) -> str:
    if not campaign:
        return "No campaign has this id any more."
    try:
        is_same = campaigns.fingerprint_of(campaign_setup(campaign)) == result["fingerprint"]
    except Refused:
        is_same = False
    return "" if is_same else "The campaign, or something in it, has been edited since this report."


def _survival(result: Json) -> Json:
    rates = [*((str(row["floor"]), row["survival"]) for row in result["floors"]), ("Won", result["win_rate"])]
    points = [Point(label, rate["rate"], rate["low"], rate["high"], campaigns.rate(rate)) for label, rate in rates]
    return _curve("Runs that reach each floor", points, 1, "{:.0%}")


def _health(result: Json) -> Json:
    points = []
    for row in result["floors"]:
        if not row["reached"]:
            continue
        low, high = row["health_interval"] or (0, result["max_health"])
        points.append(Point(str(row["floor"]), row["health"], low, high, f"{row['health']:.1f}"))
    return _curve("Their health on arrival", points, result["max_health"], "{:,.0f}")


def _curve(title: str, points: Sequence[Point], top: float, style: str) -> Json:
    def height(value: float) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * max(0, min(value / top, 1)):.1f}"

    step = (_RIGHT - _LEFT) / max(len(points) - 1, 1)
    every = ceil(len(points) / _MOST_LABELS)
    placed = [(f"{_LEFT + step * place:.1f}", point) for place, point in enumerate(points)]
    edges = [*((x, point.high) for x, point in placed), *((x, point.low) for x, point in reversed(placed))]
    return {
        "title": title,
        "grid": [{"y": height(top * quarter / 4), "text": style.format(top * quarter / 4)} for quarter in range(5)],
        "labels": [{"x": x, "text": point.label} for x, point in placed[::-every]],
        "dots": [{"x": x, "y": height(point.value), "text": f"{point.label}: {point.text}"} for x, point in placed],
        "band": " ".join(f"{x},{height(value)}" for x, value in edges),
    }


def _tone(row: Json) -> str:
    if row["low"] > 0:
        return "stronger"
    return "weaker" if row["high"] < 0 else "unsure"


def _picks(cards: Sequence[Json]) -> Json:
    """The chart of what taking each card does. All share one axis, whose ticks are whole tens of points."""
    ends = [0, *(row[end] for row in cards if row["pairs"] > 1 for end in ("low", "high"))]
    least = floor(10 * min(ends))
    most = max(ceil(10 * max(ends)), 1)

    def place(value: float) -> str:
        return f"{100 * (10 * value - least) / (most - least):.2f}%"

    every = ceil((most - least) / 6)
    rows = [
        row
        | {
            "points": campaigns.points(row),
            "picked_rate": campaigns.rate(row["pick_rate"]),
            "tone": _tone(row),
            "marks": {key: place(row[key]) for key in ("delta", "low", "high")} if row["pairs"] > 1 else None,
        }
        for row in cards
    ]
    tens = [ten for ten in range(least, most + 1) if ten % every == 0]
    ticks = [{"at": place(ten / 10), "text": f"{10 * ten:+}" if ten else "0"} for ten in tens]
    return {"cards": rows, "zero": place(0), "ticks": ticks}

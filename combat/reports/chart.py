"""A finished report as its page shows it."""

from dataclasses import replace
from datetime import datetime
from itertools import groupby
from math import ceil, floor, log10

from django.urls import reverse

from cards.library import CardLibrary
from cards.library.problems import Refused
from cards.models import MODELS, Library, Stored
from cards.store import all_cards
from cards.store.renames import renamed_since
from combat.balance.verdicts import STRONG, WEAK
from combat.balance.worth import forms_of
from combat.engine import Json

from . import wording
from .studies import Study


class Axis:
    """Round ticks that cover the values, and where a value lies between the first and the last."""

    def __init__(self, values: list[float]) -> None:
        least, most = min([0, *values]), max([0, *values])
        rough = max(most - least, 0.01) / 6
        power = 10 ** floor(log10(rough))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
        first = floor(least / step)
        self.ticks = [index * step for index in range(first, max(ceil(most / step), first + 1) + 1)]

    def at(self, value: float) -> str:
        return f"{100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2f}%"


def present(result: Json, made: datetime | None = None) -> Json:
    """The chart's context. Cards and encounters that were renamed after `made` are followed."""
    measure, rows, ruleset = result["measure"], result["cards"], result["ruleset"]
    intervals = [*rows, *(row["fair"] for row in rows if row["fair"])]
    axis = Axis([interval[end] for interval in intervals for end in ("low", "high")])
    today = Study(
        ruleset, result["games"], encounters=[each["id"] for each in result["encounters"]], release=result["release"]
    )
    if made and not today.released_encounters:
        renamed = renamed_since("encounter", made)
        today = replace(today, encounters=[renamed.get(key, key) for key in today.encounters])
    saved = _cards_today(today, made)
    page = f"admin:cards_{MODELS[ruleset]._meta.model_name}_change"
    names = {each["id"]: each["name"] for each in result["encounters"]}

    def cells(row: Json) -> Json:
        return {
            "value": wording.signed(row["delta"], measure),
            "interval": wording.interval(row, measure),
            "wins": wording.with_interval(row["win_rate"], "win_rate"),
            "played": f"{row['played_when_held']:.0%}",
            "timeouts": row["timeouts"],
        }

    def line(row: Json) -> Json:
        stored = saved.get(row["card"])
        forms = forms_of(replace(today.for_the_game(stored.card), id=row["card"]), CardLibrary(())) if stored else []
        details = [cells(each) | {"name": names[each["id"]]} for each in row["encounters"]]
        if len(names) > 1:
            details.append(cells(row) | {"name": "All together"})
        return row | cells(row) | {
            "url": reverse(page, args=[stored.pk]) if stored else None,
            "edited": stored and row["fingerprint"] not in [entry.fingerprint for entry in forms],
            "marks": {end: axis.at(row[end]) for end in ("low", "delta", "high")},
            "band": row["fair"] and {end: axis.at(row["fair"][end]) for end in ("low", "high")},
            "again": row["confirmation"] and wording.with_interval(row["confirmation"], measure),
            "tunable": stored and ruleset == "battle" and stored.pk,
            "doubt": wording.doubt(row),
            "details": details,
        }  # fmt: skip

    places = {rarity: place for place, rarity in enumerate(Library.current().rulebook.rarities)}

    def kind(row: Json) -> tuple[bool, int, str]:
        return row["upgrade"], places.get(row["rarity"], len(places)), row["group"]

    verdicts = {row["verdict"] for row in rows}
    return {
        "groups": [
            {"title": f"{title} upgrades" if upgrade else title, "rows": [*map(line, group)]}
            for (upgrade, _, title), group in groupby(sorted(rows, key=kind), kind)
        ],
        "ticks": [
            {"at": axis.at(tick), "text": f"{tick if measure == 'health' else 100 * tick:,g}"} for tick in axis.ticks
        ],
        "zero": axis.at(0),
        "headline": wording.headline(result),
        "measure": wording.MEASURES[measure],
        "meanings": {verdict: meaning for verdict, meaning in wording.MEANINGS.items() if verdict in verdicts},
        "encounters": wording.encounter_grid(result),
        "unjudged": wording.unjudged_notes(result),
        "caveats": wording.caveat_notes(result),
        "flagged": ruleset == "battle" and bool(verdicts & {STRONG, WEAK}),
        "scaling": wording.scaling_note(result),
        "games": wording.games_played(result),
        "notes": wording.encounter_notes(result),
        "effort": wording.effort(result),
        "caution": wording.NOT_PLAYERS,
        "outdated": _outdated(result, today),
    }


def _cards_today(study: Study, made: datetime | None) -> dict[str, Stored]:
    """The library's cards, by the ids that the report knows them by."""
    cards = all_cards(study.ruleset)
    if study.file:
        old_ids = study.renamed
    else:
        old_ids = {new: old for old, new in renamed_since(study.ruleset, made).items()} if made else {}
    unrenamed = {stored.card.id: stored for stored in cards if stored.card.id not in old_ids}
    return unrenamed | {old_ids[stored.card.id]: stored for stored in cards if stored.card.id in old_ids}


def _outdated(result: Json, today: Study) -> str | None:
    try:
        hashes = today.hashes()
    except Refused:
        return "One of its encounters has since been removed, or can no longer be played."
    if hashes["cards_sha256"] != result["cards_sha256"]:
        return "The cards have changed since this report was made."
    if hashes["encounters_fingerprint"] != result["encounters_fingerprint"]:
        return "Its decks, enemies or encounters have changed since this report was made."
    return None

"""Each card's worth against the reference card, and its verdict among the library's others."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple
from zlib import crc32

from cards.library import CardService
from cards.library.shapes import to_json
from combat.engine import Json
from combat.engine.upgrades import upgraded_form

from .benches import Bench
from .estimates import Estimate
from .lab import Comparison, Lab, Trial
from .simulation import encounters
from .verdicts import INCONCLUSIVE, STRONG, UNPLAYED, WEAK, Band, middle

#: In a larger group, a fixed sample stands for the rest, so that `--card` stays quick.
MOST_PEERS = 40
#: Stands for the reference card among the ids. It is the peer of a card that has no other.
REFERENCE = ""


class Entry(NamedTuple):
    """A card, or its upgrade, as it plays."""

    card: Any
    #: The id of the library's card that it is a form of.
    source: str

    @property
    def is_upgrade(self) -> bool:
        return bool(self.card.id != self.source)

    @property
    def fingerprint(self) -> str:
        """Shows later whether this form of the card has been edited."""
        return f"{crc32(json.dumps(to_json(self.card) | {'upgrade': None}).encode()):08x}"

    def to_json(self) -> Json:
        return {
            "id": self.card.id,
            "card": self.source,
            "name": self.card.name,
            "rarity": getattr(self.card, "rarity", None),
            "upgrade": self.is_upgrade,
            "fingerprint": self.fingerprint,
        }


def forms_of(card: Any, library: CardService[Any]) -> list[Entry]:
    forms = [card, upgraded_form(card, library)] if getattr(card, "upgrade", None) else [card]
    return [Entry(form, card.id) for form in forms]


class Peers:
    """Whom a card is compared with: the others of its group, upgrades apart from base cards, or else all others."""

    def __init__(self, bench: Bench, entries: Sequence[Entry]) -> None:
        self.bench = bench
        self.groups: dict[object, list[str]] = {}
        for entry in sorted(entries, key=lambda entry: crc32(entry.card.id.encode())):
            for key in self._keys(entry):
                self.groups.setdefault(key, []).append(entry.card.id)

    def _keys(self, entry: Entry) -> list[object]:
        group = self.bench.group(entry.card)
        return [(group, entry.is_upgrade), (group,), ()]

    def of(self, entry: Entry) -> list[str]:
        groups = (self.groups.get(key, [])[: MOST_PEERS + 1] for key in self._keys(entry))
        others = ([card_id for card_id in group if card_id != entry.card.id] for group in groups)
        return next(filter(None, others), [])[:MOST_PEERS]


@dataclass
class Finding:
    verdict: str
    band: Band
    #: The one or two peers at the median.
    yardsticks: list[str]
    flagged: bool


def judge(
    worths: Mapping[str, Estimate],
    peers: Mapping[str, Sequence[str]],
    least_worth: float,
    measure_afresh: Callable[[list[str]], Mapping[str, Estimate]],
) -> dict[str, Finding]:
    """A verdict for each id of `peers`, from worths over the blank card.

    A flag stands only if fresh seeds raise it again, for the card and for the peers that it was measured by.
    """
    findings = {}
    for card_id, others in peers.items():
        estimates = [worths[other] for other in others]
        band = Band.among(estimates, least_worth)
        verdict, yardsticks = band.judge(worths[card_id]), [others[index] for index in middle(estimates)]
        findings[card_id] = Finding(verdict, band, yardsticks, flagged=verdict in (STRONG, WEAK))
    flagged = {card_id: finding for card_id, finding in findings.items() if finding.flagged}
    fresh = measure_afresh([*flagged, *(other for finding in flagged.values() for other in finding.yardsticks)])
    for card_id, finding in flagged.items():
        band = Band.among([fresh[other] for other in finding.yardsticks], least_worth)
        if band.judge(fresh[card_id]) != finding.verdict:
            finding.verdict = INCONCLUSIVE
    return findings


def weigh(lab: Lab, library: CardService[Any], wanted: Sequence[Entry] | None = None) -> Json:
    """The worth of the wanted cards, or of all. Their peers are measured either way, so a verdict is the same."""
    bench, lab.library = lab.bench, lab.library or library
    entries = [entry for card in library.get_all_cards() for entry in forms_of(card, library)]
    wanted = entries if wanted is None else wanted
    unjudged = [(entry, reason) for entry in wanted if (reason := lab.withheld(entry.card))]
    entries, wanted = ([entry for entry in some if not lab.withheld(entry.card)] for some in (entries, wanted))
    cards = {entry.card.id: entry.card for entry in (*entries, *wanted)} | {REFERENCE: bench.reference}
    first: dict[str, Comparison] = {}
    second: dict[str, Comparison] = {}

    def measure(stage: str, found: dict[str, Comparison], card_ids: list[str]) -> dict[str, Estimate]:
        card_ids = list(dict.fromkeys(card_ids))
        trial = Trial(bench.reference, [cards[card_id] for card_id in card_ids], blank=bench.blank)
        found.update(zip(card_ids, lab.compare(stage, [trial]), strict=True))
        return {card_id: comparison.over_blank for card_id, comparison in found.items()}

    groups = Peers(bench, entries)
    peers = {entry.card.id: groups.of(entry) for entry in wanted}
    worths = measure("Measuring", first, [REFERENCE, *peers, *chain(*peers.values())])
    played = {
        card_id: [other for other in others if first[other].played] or [REFERENCE]
        for card_id, others in peers.items()
        if first[card_id].played
    }
    findings = judge(worths, played, bench.least_worth, partial(measure, "Confirming", second))
    blank, rows = -worths[REFERENCE].value, []
    for entry in wanted:
        rows.append(row(lab, entry, first[entry.card.id]))
        if finding := findings.get(entry.card.id):
            band = finding.band
            fair = {"typical": band.typical, "low": band.floor.value, "high": band.ceiling.value}
            rows[-1].update(verdict=finding.verdict, fair={key: round(at + blank, 4) for key, at in fair.items()})
            rows[-1]["confirmation"] = second[entry.card.id].delta.to_json() if finding.flagged else None
    described = encounters(lab, list(first[REFERENCE].controls))
    return report(lab, "worth", rows, unjudged) | {"blank": round(blank, 4), "encounters": described}


def row(lab: Lab, entry: Entry, comparison: Comparison) -> Json:
    each = [{"id": arena.id, **comparison.within(index).to_json()} for index, arena in enumerate(lab.arenas)]
    unjudged = {"verdict": UNPLAYED, "fair": None, "confirmation": None}
    return entry.to_json() | {
        "group": lab.bench.group(entry.card),
        **comparison.to_json(),
        **unjudged,
        "encounters": each,
    }


def report(lab: Lab, kind: str, rows: list[Json], unjudged: Sequence[tuple[Entry, str]] = ()) -> Json:
    ranked = sorted(rows, key=lambda row: -row["delta"])
    result = {"kind": kind, **lab.to_json(), "games": lab.games, "measure": lab.bench.measure, "cards": ranked}
    if unjudged:
        result["unjudged"] = [entry.to_json() | {"reason": reason} for entry, reason in unjudged]
    return result

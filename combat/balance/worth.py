"""Each card's worth against the reference card, and its verdict among the library's others."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar
from zlib import crc32

from cards.library import CardService
from cards.library.shapes import to_json
from combat.engine import Json
from combat.engine.upgrades import upgraded_form

from .benches import Bench
from .caveats import caveat_for, reference_stands_in
from .estimates import Estimate
from .lab import Comparison, Lab, Trial
from .settling import Sample, Samples, next_peers
from .simulation import encounters
from .verdicts import INCONCLUSIVE, STRONG, UNPLAYED, WEAK, Band, middle

K = TypeVar("K")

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
        """A digest that shows later whether this form of the card has been edited."""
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
        """The ids of its peers, from the narrowest group that has any."""
        for key in self._keys(entry):
            group = self.groups.get(key, [])[: MOST_PEERS + 1]
            if others := [card_id for card_id in group if card_id != entry.card.id]:
                return others[:MOST_PEERS]
        return []


@dataclass
class Finding(Generic[K]):
    verdict: str
    band: Band
    #: The one or two peers at the median.
    yardsticks: list[K]
    flagged: bool


def judge(
    worths: Mapping[K, Estimate],
    peers: Mapping[K, Sequence[K]],
    least_worth: float,
    measure_afresh: Callable[[list[K]], Mapping[K, Estimate]],
) -> dict[K, Finding[K]]:
    """A verdict for each id of `peers`, from worths over the blank card.

    A flag stands only if fresh seeds raise it again, for the card and for the peers that it was measured by.
    """
    findings = {}
    for card_id, others in peers.items():
        estimates = [worths[other] for other in others]
        band = Band.among(estimates, least_worth)
        verdict = band.judge(worths[card_id])
        yardsticks = [others[index] for index in middle(estimates)]
        findings[card_id] = Finding(verdict, band, yardsticks, flagged=verdict in (STRONG, WEAK))
    flagged = {card_id: finding for card_id, finding in findings.items() if finding.flagged}
    fresh = measure_afresh([*flagged, *(other for finding in flagged.values() for other in finding.yardsticks)])
    for card_id, finding in flagged.items():
        band = Band.among([fresh[other] for other in finding.yardsticks], least_worth)
        if band.judge(fresh[card_id]) != finding.verdict:
            finding.verdict = INCONCLUSIVE
    return findings


def worth_trials(bench: Bench, cards: Mapping[str, Any]) -> dict[str, Trial]:
    """A trial for each card, by id, and one for the reference card itself."""
    every = {**cards, REFERENCE: bench.reference}
    return {card_id: Trial(bench.reference, [card], blank=bench.blank) for card_id, card in every.items()}


def played_peers(samples: Samples, peers: Sequence[str]) -> list[Sample]:
    """The first samples of those peers that the bot played, or the reference card's if that must stand in."""
    played = [Sample(peer, 0) for peer in peers if samples[Sample(peer, 0)].played]
    worths, reference = [samples[sample].over_blank for sample in played], Sample(REFERENCE, 0)
    return [reference] if reference_stands_in(samples.lab.bench, worths, samples[reference].over_blank) else played


def caveat_among(samples: Samples, peers: Sequence[str], band: Band) -> str | None:
    """The caveat of a verdict that was reached among these peers, if it has one."""
    others = sum(sample.id != REFERENCE for sample in played_peers(samples, peers))
    return caveat_for(band, others, blank_ever_wins=samples[Sample(REFERENCE, 0)].blank_wins > 0)


def fair_range(band: Band, blank: float) -> Json:
    """The band counted from the reference card, as `delta` is. `blank` is the blank card's own `delta`."""
    fair = {"typical": band.typical, "low": band.floor.value, "high": band.ceiling.value}
    return {key: round(at + blank, 4) for key, at in fair.items()}


class Verdict(NamedTuple):
    #: The look at which it was settled, or else the last.
    look: int
    finding: Finding[Sample]
    confirmation: Comparison | None


def settle(samples: Samples, peers: Mapping[str, Sequence[str]]) -> dict[str, Verdict]:
    """A verdict for each played card of `peers`. It depends on that card and its peers, whatever else is weighed."""
    samples.play([REFERENCE, *peers, *chain(*peers.values())], 0)
    in_doubt = {
        Sample(card_id, 0): played_peers(samples, others)
        for card_id, others in peers.items()
        if samples[Sample(card_id, 0)].played
    }
    verdicts: dict[str, Verdict] = {}
    for look in range(samples.lab.looks):
        due = (sample.id for sample in chain(in_doubt, *in_doubt.values()) if sample.look == look)
        samples.play([REFERENCE, *due] if in_doubt else [], look)
        worths = {sample: comparison.over_blank for sample, comparison in samples.found.items()}
        verdicts |= _verdicts_at(look, samples, worths, in_doubt)
        in_doubt = {
            Sample(card.id, look + 1): next_peers(others, worths, look + 1)
            for card, others in in_doubt.items()
            if verdicts[card.id].finding.verdict == INCONCLUSIVE
        }
    return verdicts


def _verdicts_at(
    look: int, samples: Samples, worths: Mapping[Sample, Estimate], peers: Mapping[Sample, Sequence[Sample]]
) -> dict[str, Verdict]:
    fresh: dict[str, Comparison] = {}

    def measure_afresh(flagged: list[Sample]) -> dict[Sample, Estimate]:
        fresh.update(samples.afresh((sample.id for sample in flagged), look))
        return {sample: fresh[sample.id].over_blank for sample in flagged}

    findings = judge(worths, peers, samples.lab.bench.least_worth, measure_afresh)
    return {
        card.id: Verdict(look, found, fresh[card.id] if found.flagged else None) for card, found in findings.items()
    }


def weigh(lab: Lab, library: CardService[Any], wanted: Sequence[Entry] | None = None) -> Json:
    """The worth of the wanted cards, or of all. Their peers are measured either way, so a verdict is the same."""
    bench = lab.bench
    lab.library = lab.library or library
    entries = [entry for card in library.get_all_cards() for entry in forms_of(card, library)]
    wanted = entries if wanted is None else wanted
    unjudged = [(entry, reason) for entry in wanted if (reason := lab.withheld(entry.card))]
    entries = [entry for entry in entries if not lab.withheld(entry.card)]
    wanted = [entry for entry in wanted if not lab.withheld(entry.card)]
    samples = Samples(lab, worth_trials(bench, {entry.card.id: entry.card for entry in (*entries, *wanted)}))
    groups = Peers(bench, entries)
    verdicts = settle(samples, {entry.card.id: groups.of(entry) for entry in wanted})
    rows = []
    for entry in wanted:
        look, finding, confirmation = verdicts.get(entry.card.id, (0, None, None))
        rows.append(row(lab, entry, samples[Sample(entry.card.id, look)]))
        if finding:
            fair = fair_range(finding.band, -samples[Sample(REFERENCE, look)].over_blank.value)
            rows[-1].update(verdict=finding.verdict, fair=fair)
            rows[-1]["confirmation"] = confirmation.delta.to_json() if confirmation else None
            if caveat := caveat_among(samples, groups.of(entry), finding.band):
                rows[-1]["caveat"] = caveat
    reference = samples[max(sample for sample in samples.found if sample.id == REFERENCE)]
    described = encounters(lab, list(reference.controls))
    blank = round(-reference.over_blank.value, 4)
    return report(lab, "worth", rows, unjudged) | {"blank": blank, "encounters": described}


def row(lab: Lab, entry: Entry, comparison: Comparison) -> Json:
    each = [{"id": arena.id, **comparison.within(index).to_json()} for index, arena in enumerate(lab.arenas)]
    unjudged = {"verdict": UNPLAYED, "fair": None, "confirmation": None}
    return entry.to_json() | {
        "group": lab.bench.group(entry.card),
        **comparison.to_json(),
        **unjudged,
        "games": comparison.records[0].games,
        "encounters": each,
    }


def report(lab: Lab, kind: str, rows: list[Json], unjudged: Sequence[tuple[Entry, str]] = ()) -> Json:
    ranked = sorted(rows, key=lambda row: -row["delta"])
    result = {"kind": kind, **lab.to_json(), "games": lab.games, "measure": lab.bench.measure, "cards": ranked}
    result |= {"looks": lab.looks, "scaled": bool(lab.multipliers)}
    if unjudged:
        result["unjudged"] = [entry.to_json() | {"reason": reason} for entry, reason in unjudged]
    return result

"""Finds the nearest fair value of a number on each of some cards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from cards.library import CardDefinition, CardService
from cards.library.rulebook import Rulebook
from combat.engine import Json

from ..difficulty import calibrated
from ..lab import Arena, Lab
from ..settling import Sample, Samples
from ..simulation import encounters
from ..verdicts import UNPLAYED, Band
from ..worth import REFERENCE, Entry, Peers, caveat_among, fair_range, forms_of, played_peers, settle, worth_trials
from .curves import Curve, Point
from .numbers import CardNumber

#: The budget: how many values of a number are settled, and how many of those are tried on fresh seeds.
MOST_STEPS, MOST_TRIALS = 10, 3


@dataclass
class Tuner:
    #: With its encounters as they are.
    lab: Lab
    library: CardService[Any]
    rulebook: Rulebook
    scale: bool
    #: By id: every form of the library's cards, and whom each tuned one is compared with.
    cards: dict[str, CardDefinition] = field(init=False)
    peers: dict[str, list[str]] = field(init=False)
    as_they_are: Sequence[Arena] = field(init=False)

    def tune(self, numbers: Sequence[tuple[Entry, CardNumber]]) -> Json:
        lab, curves = self.lab, [Curve(entry, number) for entry, number in numbers]
        forms = (entry for card in self.library.get_all_cards() for entry in forms_of(card, self.library))
        entries = [entry for entry in forms if not lab.withheld(entry.card)]
        groups = Peers(lab.bench, entries)
        self.cards = {entry.card.id: entry.card for entry in entries}
        self.peers = {curve.entry.card.id: groups.of(curve.entry) for curve in curves}
        self.as_they_are = lab.arenas
        with lab.playing(calibrated(lab) if self.scale else ()):
            described = self._survey(curves)
            for attempt in range(1, MOST_TRIALS + 1):
                self._try_afresh(curves, attempt)
        result = {"kind": "tuning", **lab.to_json(), "games": lab.games, "looks": lab.looks, "measure": "health"}
        return result | {"tunings": list(map(self._to_json, curves)), "encounters": described}

    def _version(self, curve: Curve, value: int) -> CardDefinition:
        return curve.number.set_on(curve.entry.card, value, self.rulebook)

    def _survey(self, curves: Sequence[Curve]) -> list[Json]:
        """Gives the curves their points, in today's library. Returns how the encounters went."""
        trials = worth_trials(self.lab.bench, self.cards)
        samples = Samples(self.lab, trials)
        energy = max(arena.setup.energy for arena in self.lab.arenas)

        def versions(values: Sequence[tuple[Curve, int]]) -> dict[str, tuple[Curve, int]]:
            # No card's id starts with a space.
            keyed = {f" {value} {curve.entry.card.id}": (curve, value) for curve, value in values}
            trials.update(worth_trials(self.lab.bench, {key: self._version(*keyed[key]) for key in keyed}))
            return keyed

        first = versions([(curve, value) for curve in curves for value in curve.first_values(energy)])
        samples.play([REFERENCE, *first, *chain(*self.peers.values())], 0)
        for key, (curve, value) in first.items():
            curve.points[value] = Point(self._first_row(samples, key, self.peers[curve.entry.card.id]))
        for _ in range(MOST_STEPS):
            due = versions([(curve, wanted) for curve in curves if (wanted := curve.next_value()) is not None])
            rows = self._settled(samples, {key: self.peers[curve.entry.card.id] for key, (curve, _) in due.items()})
            for key, (curve, value) in due.items():
                curve.points[value] = Point(rows[key], settled=True)
        return encounters(self.lab, list(samples[Sample(REFERENCE, 0)].controls))

    def _try_afresh(self, curves: Sequence[Curve], attempt: int) -> None:
        """Weighs each curve's best value in the library and the decks as all the new values would leave them."""
        due = [(curve, curve.next_trial()) for curve in curves if curve.suggested is None]
        if not (trying := [(curve, value) for curve, value in due if value is not None]):
            return
        kept = [(curve, curve.suggested) for curve in curves if curve.suggested is not None]
        new = {curve.entry.card.id: self._version(curve, value) for curve, value in (*kept, *trying)}
        lab, multipliers = self.lab, self.lab.multipliers
        arenas = [
            arena._replace(setup=lab.bench.with_versions(arena.setup, lambda card: new.get(card.id, card)))
            for arena in self.as_they_are
        ]
        if arenas == list(self.as_they_are):
            arenas = list(lab.arenas)
        elif self.scale:
            with lab.playing(arenas):
                arenas, lab.multipliers = calibrated(lab), multipliers
        with lab.playing(arenas):
            samples = Samples(lab, worth_trials(lab.bench, self.cards | new), f"Trial {attempt}, look")
            ids = [curve.entry.card.id for curve, _ in trying]
            rows = self._settled(samples, {card_id: self.peers[card_id] for card_id in ids})
        for curve, value in trying:
            curve.trials[value] = rows[curve.entry.card.id]

    def _settled(self, samples: Samples, peers: Mapping[str, Sequence[str]]) -> dict[str, Json]:
        verdicts = settle(samples, peers) if peers else {}
        rows = {}
        for key, others in peers.items():
            if found := verdicts.get(key):
                rows[key] = _row(samples, Sample(key, found.look), others, found.finding.band, found.finding.verdict)
            else:
                rows[key] = self._first_row(samples, key, others)
        return rows

    def _first_row(self, samples: Samples, key: str, peers: Sequence[str]) -> Json:
        worths = [samples[peer].over_blank for peer in played_peers(samples, peers)]
        band = Band.among(worths, self.lab.bench.least_worth)
        found = samples[Sample(key, 0)]
        return _row(samples, Sample(key, 0), peers, band, band.judge(found.over_blank) if found.played else UNPLAYED)

    def _to_json(self, curve: Curve) -> Json:
        number, suggested = curve.number, curve.suggested
        return curve.entry.to_json() | {
            "number": number.path,
            "label": number.label,
            "current": number.value,
            "points": [{"value": value, **point.row} for value, point in sorted(curve.points.items())],
            "suggested": suggested,
            "text": None if suggested is None else self._version(curve, suggested).description,
            "confirmation": None if suggested is None else curve.trials[suggested],
            "unconfirmed": [value for value in curve.trials if value != suggested],
        }


def _row(samples: Samples, sample: Sample, peers: Sequence[str], band: Band, verdict: str) -> Json:
    found = samples[sample]
    blank = -samples[Sample(REFERENCE, sample.look)].over_blank.value
    return found.delta.to_json() | {
        "verdict": verdict,
        "fair": fair_range(band, blank),
        "games": found.records[0].games,
        "caveat": caveat_among(samples, peers, band),
    }

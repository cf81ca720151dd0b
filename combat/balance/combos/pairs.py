"""Finds the pairs of cards that are worth much more together than apart.

A deck gets two more slots. A pair's synergy is what both cards save in them, less what each saves alone.
An empty slot holds the reference card.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

from cards.library import CardDefinition, CardLibrary
from combat.engine import Json
from combat.engine.battle import BattleSetup
from combat.engine.battle.rulebooks import with_named_cards
from combat.engine.battle.setup import COOLDOWN
from combat.engine.upgrades import find_card

from .. import battles
from ..benches import TRIAL, BattleBench
from ..estimates import Estimate, Tally, Z, paired
from ..lab import Lab

#: The copies that a slot holds. With one, the two cards would seldom meet in a fight.
COPIES = 2
#: Marks an empty slot, and is the id of the reference card in it.
EMPTY = TRIAL
#: The least synergy that counts, as a share of the health that the deck loses with both slots empty.
LEAST_SHARE = 0.05
#: A bot studies a deck for about as long as this many fights take.
_STUDY_FIGHTS = 60

#: The ids in the two slots.
Slots = tuple[str, str]


class Sieve(NamedTuple):
    stage: str
    #: It plays the lab's `games` divided by this.
    divisor: int
    #: How many pairs go on to the next stage.
    keeps: int


SIEVES = (Sieve("Screening pairs", 20, 160), Sieve("Narrowing pairs", 4, 40))
CONFIRMING = "Confirming pairs"


def with_slots(setup: BattleSetup, library: CardLibrary[CardDefinition], slots: Slots) -> BattleSetup:
    setup, reference = BattleBench.with_reference(setup)
    filler = replace(reference, id=EMPTY)
    added = [find_card(library, card_id) or filler for card_id in slots for _ in range(COPIES)]
    cards = (setup.cards.get(card.id, card) for card in added)
    # Where the hand is kept, a card that is not dealt may stay in the pile for the whole fight.
    tried = replace(setup, deck=(*setup.deck, *cards), opening=slots if setup.hand_rule == COOLDOWN else ())
    return with_named_cards(tried, library) if tried.is_scripted else tried


def parts_of(pair: Slots) -> list[Slots]:
    """Both cards, the first alone, the second alone, and neither."""
    return [pair, (pair[0], EMPTY), (EMPTY, pair[1]), (EMPTY, EMPTY)]


@dataclass(frozen=True)
class DeckBatch:
    bot: str
    setups: Sequence[BattleSetup]
    seeds: range


def play_decks(batch: DeckBatch, pulse: Callable[[], object] = lambda: None) -> list[list[int]]:
    """For each deck, the health that it lost on each seed."""
    return [
        [setup.health - left for left in battles.play(batch.bot, setup, batch.seeds, pulse).health]
        for setup in batch.setups
    ]


@dataclass(frozen=True)
class Measured:
    """A pair, in health saved against reference cards."""

    cards: Slots
    synergy: Estimate
    together: Estimate
    alone: tuple[Estimate, Estimate]
    #: What the deck loses with the reference card in both slots.
    plain_loss: float
    #: The encounter's index and the seed of a fight that shows the synergy.
    example: tuple[int, int]

    @property
    def surplus(self) -> float:
        """The synergy beyond what any two cards of these worths would show.

        A card that halves the health lost also halves the harm of a bad card beside it, which is no combo.
        """
        first, second = (estimate.value for estimate in self.alone)
        return self.synergy.value - max(0, -first * second / max(self.plain_loss, 1))

    def is_confirmed(self, finalists: int) -> bool:
        """Whether it is a combo. The chance that any of the finalists passes without a synergy is at most 2.5%."""
        doubt = self.synergy.margin / Z * NormalDist().inv_cdf(1 - 0.025 / finalists)
        # Two bad cards cannot lose more health than there is, which is no combo either.
        helps = self.together.value > min(estimate.value for estimate in self.alone)
        return helps and self.surplus > max(doubt, BattleBench.least_worth, LEAST_SHARE * self.plain_loss)


def measured(pair: Slots, losses: Sequence[Mapping[Slots, list[int]]], seeds: Sequence[range]) -> Measured:
    """The pair's estimates, from the health that each deck lost. Both lists have an item for each encounter."""
    # By encounter, then by seed: the health lost with each of the pair's four decks.
    fights = [list(zip(*(lost[slots] for slots in parts_of(pair)), strict=True)) for lost in losses]
    gains = [[first + second - both - neither for both, first, second, neither in some] for some in fights]
    synergy = paired([Tally.of(some) for some in gains])
    together, first, second = (
        paired([Tally.of([fight[-1] - fight[part] for fight in some]) for some in fights]) for part in range(3)
    )
    plain_loss = sum(fight[-1] for some in fights for fight in some) / sum(map(len, fights))
    index = max(range(len(gains)), key=lambda index: sum(gains[index]))
    # The very best fight is mostly luck, so this is the one that a tenth of them beat.
    ranked = sorted(zip(gains[index], seeds[index], strict=True))
    _, seed = ranked[len(ranked) * 9 // 10]
    return Measured(pair, synergy, together, (first, second), plain_loss, (index, seed))


class PairSearch:
    def __init__(self, lab: Lab, library: CardLibrary[CardDefinition]) -> None:
        self.lab, self.library = lab, library

    def run(self, pairs: Sequence[Slots]) -> Json:
        """The best pairs, confirmed or not. Each stage has its own seeds, so luck in one is no help in the next."""
        for sieve in SIEVES:
            if len(pairs) > sieve.keeps:
                found = self.measure(sieve.stage, pairs, max(2, self.lab.games // sieve.divisor))
                pairs = [each.cards for each in sorted(found, key=lambda each: -each.surplus)[: sieve.keeps]]
        finalists = sorted(self.measure(CONFIRMING, pairs, self.lab.games), key=lambda each: -each.synergy.value)
        return {
            "pairs": [self._row(each) for each in finalists if each.is_confirmed(len(finalists))],
            "unconfirmed": [self._row(each) for each in finalists if not each.is_confirmed(len(finalists))],
            "plain_loss": round(finalists[0].plain_loss, 4) if finalists else None,
        }

    def measure(self, stage: str, pairs: Sequence[Slots], games: int) -> list[Measured]:
        lab = self.lab
        decks = list(dict.fromkeys(slots for pair in pairs for slots in parts_of(pair)))
        seeds = [lab.seeds(arena, stage)[:games] for arena in lab.arenas]
        losses: list[dict[Slots, list[int]]] = [{} for _ in lab.arenas]
        planned = lab.fights + games * len(decks) * len(lab.arenas)
        step = max(1, battles.BATCH_FIGHTS[lab.matchup.bot] // 8 // (games + _STUDY_FIGHTS))

        def batches() -> Iterator[tuple[tuple[int, list[Slots]], DeckBatch]]:
            for index, arena in enumerate(lab.arenas):
                for start in range(0, len(decks), step):
                    some = decks[start : start + step]
                    setups = [with_slots(arena.setup, self.library, slots) for slots in some]
                    yield (index, some), DeckBatch(lab.matchup.bot, setups, seeds[index])

        results = lab.crew.run(play_decks, batches(), lambda: lab.progress(stage, lab.fights, planned))
        for (index, some), lost in results:
            losses[index].update(zip(some, lost, strict=True))
            lab.fights += games * len(some)
        return [measured(pair, losses, seeds) for pair in pairs]

    def _row(self, found: Measured) -> Json:
        synergy, (index, seed) = found.synergy.to_json(), found.example
        return {
            "cards": list(found.cards),
            "synergy": synergy.pop("delta"),
            **synergy,
            "together": found.together.to_json(),
            "alone": [estimate.to_json() for estimate in found.alone],
            "fight": {"encounter": self.lab.arenas[index].id, "seed": seed},
        }

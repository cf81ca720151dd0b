"""A search for combos as a user asks for it, and the cards and encounters that it comes to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cards.library import CardDefinition, CardLibrary
from cards.library.problems import Refused, show
from combat.balance.benches import BENCHES
from combat.balance.combos.search import GAMES, find_combos, refuse_too_many, toughened
from combat.balance.crews import WorkerPool
from combat.balance.difficulty import multiplier_for
from combat.balance.fights import Matchup
from combat.balance.lab import Progress
from combat.balance.simulation import unjudged_in
from combat.balance.worth import Entry
from combat.engine import Json
from combat.models import Encounter

from ..command_lines import combat_arguments
from ..studies import HasCommand, Study
from ..wording import NO_VERDICT


@dataclass(frozen=True)
class ComboStudy(HasCommand):
    #: Ids. With one, its combos with all the published cards; with none, theirs with each other.
    cards: Sequence[str] = ()
    #: These are played as they are. Without any, the first is toughened.
    encounters: Sequence[str] = ()
    games: int = GAMES
    bot: str = "greedy"
    seed: int = 0

    ruleset, release = "battle", None

    @cached_property
    def study(self) -> Study:
        encounters = self.encounters or [Encounter.find(self.ruleset).key]
        return Study(self.ruleset, self.games, self.bot, self.seed, encounters)

    @property
    def matchup(self) -> Matchup:
        return self.study.matchup

    @cached_property
    def named(self) -> list[Entry]:
        return [self.study.forms(card_id)[0] for card_id in dict.fromkeys(self.cards)]

    @cached_property
    def library(self) -> CardLibrary[CardDefinition]:
        """All that a fight may need, with the drafts that were named."""
        cards = {card.id: card for card in self.study.nameable.get_all_cards()}
        cards |= {entry.source: self.study.forms(entry.source)[0].card for entry in self.named}
        return CardLibrary(cards.values(), self.study.arenas[0].setup.rulebook)

    @cached_property
    def candidates(self) -> dict[str, CardDefinition]:
        others = self.study.library.get_all_cards() if len(self.named) < 2 else ()
        return {card.id: card for card in (*others, *(entry.card for entry in self.named))}

    @cached_property
    def withheld(self) -> dict[str, str]:
        """Why a candidate is left out, by id."""
        setup, bench = self.study.arenas[0].setup, BENCHES[self.ruleset]
        return {key: reason for key, card in self.candidates.items() if (reason := bench.withheld(setup, card))}

    @cached_property
    def ids(self) -> list[str]:
        return [card_id for card_id in self.candidates if card_id not in self.withheld]

    @property
    def required(self) -> str | None:
        """The id of the card that every combo must hold, if just one was named."""
        return self.named[0].card.id if len(self.named) == 1 else None

    def check(self) -> None:
        """Refuses now what cannot be run."""
        _ = self.matchup, self.library
        if not self.ids:
            raise Refused("there is no battle card here that the engine can play")
        if self.required in self.withheld:
            raise Refused(f"card {show(self.required)} is {NO_VERDICT[self.withheld[self.required]]}")
        refuse_too_many(self.ids, self.required)

    def weigh(self, crew: WorkerPool, progress: Progress) -> Json:
        lab = self.study.lab(crew, progress)
        multiplier = 1.0
        if not self.encounters:
            multiplier = multiplier_for(lab, lab.arenas[0])
            lab.arenas = [toughened(lab.arenas[0], multiplier)]
        result = find_combos(lab, self.library, self.ids, self.required)
        rows = [*result["pairs"], *result["unconfirmed"], *result["loops"]]
        listed = [card_id for row in rows for card_id in row["cards"]]
        result |= {
            "names": {card_id: self.candidates[card_id].name for card_id in listed},
            "named": [entry.card.id for entry in self.named],
            "toughened": not self.encounters,
            "encounters": [
                {"id": arena.id, "name": arena.name, "multiplier": multiplier, "health": arena.setup.health}
                | unjudged_in(lab, arena)
                for arena in lab.arenas
            ],
        }
        if self.withheld:
            result["unjudged"] = [
                {"id": key, "name": self.candidates[key].name, "reason": why} for key, why in self.withheld.items()
            ]
        return result | {"command": self.command, **self.study.hashes()}

    @property
    def arguments(self) -> list[str]:
        return combat_arguments(
            "combos",
            card=list(self.cards),
            encounter=list(self.encounters),
            bot=self.bot,
            games=self.games,
            seed=self.seed,
        )

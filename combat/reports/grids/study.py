"""A grid as a user asks for it, and the decks and encounters that it comes to."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

from cards.library.problems import Refused, show
from cards.library.shapes import SHAPES
from cards.library.values import suggest
from combat.balance.crews import WorkerPool
from combat.balance.fights import Matchup
from combat.balance.grid import GAMES, play_grid
from combat.balance.lab import Arena, Lab, Progress
from combat.engine import RULESETS, Json
from combat.engine.records import dump_setup
from combat.models import Deck, Encounter

from ..command_lines import combat_arguments
from ..studies import HasCommand, Study, arena_of, encounters_named, fingerprint


def cell_arena(deck: Deck, encounter: Encounter) -> Arena:
    """The encounter with that deck in place of its own. Nothing is saved."""
    paired = copy(encounter)
    paired.deck = deck
    return arena_of(paired)


@dataclass(frozen=True)
class GridStudy(HasCommand):
    ruleset: str = "battle"
    #: Ids. None at all means every one.
    decks: Sequence[str] = ()
    encounters: Sequence[str] = ()
    games: int = GAMES
    bot: str = "greedy"
    seed: int = 0
    opponent: str | None = None

    release = None

    @cached_property
    def matchup(self) -> Matchup:
        return Study(self.ruleset, self.games, self.bot, opponent=self.opponent).matchup

    @cached_property
    def rows(self) -> list[Encounter]:
        return encounters_named(self.ruleset, self.encounters)

    @cached_property
    def columns(self) -> list[Deck]:
        decks = {deck.key: deck for deck in Deck.objects.filter(ruleset=self.ruleset)}
        for key in self.decks:
            if key not in decks:
                hint = suggest(key[:60], tuple(decks)) if decks else ""
                raise Refused(f"there is no {SHAPES[self.ruleset].label} deck with the id {show(key)}. {hint}".strip())
        return [decks[key] for key in dict.fromkeys(self.decks or decks)]

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the first row and the first column, which between them hold every deck and every encounter."""
        arenas = [cell_arena(deck, self.rows[0]) for deck in self.columns]
        arenas += [cell_arena(self.columns[0], encounter) for encounter in self.rows[1:]]
        return fingerprint([dump_setup(RULESETS[self.ruleset], arena.setup) for arena in arenas])

    def check(self) -> None:
        """Refuses now what cannot be run."""
        _ = self.matchup, self.fingerprint

    def weigh(self, crew: WorkerPool, progress: Progress) -> Json:
        arenas = []
        for encounter in self.rows:
            progress("Reading the decks", 0, 0)
            arenas += [cell_arena(deck, encounter) for deck in self.columns]
        decks = [{"id": deck.key, "name": deck.name} for deck in self.columns]
        encounters = [{"id": row.key, "name": row.name, "deck": row.deck.key} for row in self.rows]
        result = play_grid(Lab(self.matchup, arenas, self.games, self.seed, crew, progress), decks, encounters)
        return result | {"command": self.command, "fingerprint": self.fingerprint}

    @property
    def arguments(self) -> list[str]:
        """The command's words. Everything is named, so that adding a deck later does not change what it does."""
        return combat_arguments(
            "grid",
            ruleset=self.ruleset,
            deck=[deck.key for deck in self.columns],
            encounter=[encounter.key for encounter in self.rows],
            bot=self.bot,
            opponent=self.opponent,
            games=self.games,
            seed=self.seed,
        )

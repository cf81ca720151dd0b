"""A question for the lab as a user asks it, and the cards and encounters that it comes to."""

import json
import shlex
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from cards.library import CardDefinition, CardLibrary, CardService
from cards.library.notes.sections import old_ids, renames
from cards.library.problems import Refused, refuse_errors, show
from cards.library.rulebook import Rulebook
from cards.library.shapes import SHAPES
from cards.library.values import choice_fault, suggest
from cards.library.writer import dump_cards
from cards.models import Library, ReleaseFile
from cards.store import DatabaseCards, all_cards
from cards.store.releases import release_file
from combat.balance.benches import BENCHES
from combat.balance.crews import WorkerPool
from combat.balance.difficulty import calibrated
from combat.balance.edits import Revision, changes_between, weigh_changes
from combat.balance.fights import Matchup
from combat.balance.lab import Arena, Lab, Progress
from combat.balance.settling import looks_for
from combat.balance.worth import Entry, forms_of, weigh
from combat.engine import RULESETS, Json
from combat.engine.battle.rulebooks import under
from combat.engine.records import dump_setup
from combat.engine.upgrades import find_card
from combat.models import Encounter
from combat.models.decks import playing_rules
from combat.releases.arenas import ReleasedEncounters
from combat.tables import TABLES

from .command_lines import combat_arguments

#: The folder that holds our packages: a checkout, or site-packages.
ROOT = Path(__file__).resolve().parents[2]
IN_CHECKOUT = (ROOT / "manage.py").exists()
PROGRAM = "python manage.py" if IN_CHECKOUT else "cardsite"


class HasCommand(ABC):
    """A study that a command answers. A report runs that command, and shows it so that the answer can be repeated."""

    @property
    @abstractmethod
    def arguments(self) -> list[str]:
        """The words of the command, after the program's name."""

    @property
    def command(self) -> str:
        """The command as it is typed into a shell."""
        return f"{PROGRAM} {shlex.join(self.arguments)}"


def arena_of(encounter: Encounter) -> Arena:
    return Arena(encounter.key, encounter.name, TABLES[encounter.ruleset].setup(encounter))


def fingerprint(data: object) -> str:
    return sha256(json.dumps(data).encode()).hexdigest()[:16]


def typo_hint(key: str, known: Sequence[str]) -> str:
    """A sentence to add to a refusal if a known id is spelled nearly like `key`, or else ""."""
    key = key[:60]
    if not get_close_matches(key.casefold(), [each.casefold() for each in known], n=1):
        return ""
    return f". {suggest(key, tuple(known))}"


def encounters_named(ruleset: str, keys: Sequence[str]) -> list[Encounter]:
    """The encounters with these ids or, without any, all of the ruleset's. Refuses an unknown id, or an empty list."""
    if keys:
        return [Encounter.find(ruleset, key) for key in dict.fromkeys(keys)]
    return list(Encounter.objects.filter(ruleset=ruleset)) or [Encounter.find(ruleset)]


def changes_in(file: ReleaseFile) -> list[Revision]:
    """The cards that play differently than in the release before, renamed ones included."""
    previous = file.release.previous
    earlier = previous.files.filter(ruleset=file.ruleset).first() if previous else None
    old = earlier.stored() if earlier else []
    new = file.stored()
    ids_then = {stored.pk: stored.card.id for stored in old}
    ids_now = {stored.pk: stored.card.id for stored in new}
    former_ids = old_ids(ids_then.values(), ids_now.values(), renames(ids_then, ids_now))
    old_cards = {stored.card.id: stored.card for stored in old}
    rulebook = file.release.rulebook
    library = CardLibrary((stored.card for stored in new), playing_rules(rulebook))
    changes = []
    for card in (stored.card for stored in new if stored.card.id in former_ids):
        before = old_cards[former_ids[card.id]]
        if before != card:
            found = changes_between(BENCHES[file.ruleset], replace(before, id=card.id), card, library, rulebook)
            changes += [change for change in found if change.old]
    return changes


@dataclass(frozen=True)
class Study(HasCommand):
    ruleset: str
    games: int
    bot: str = "greedy"
    seed: int = 0
    #: Ids. None at all means every one.
    encounters: Sequence[str] = ()
    cards: Sequence[str] = ()
    #: Weighs this release's changes, and not the library's cards.
    release: str | None = None
    opponent: str | None = None
    #: Scales each battle's enemies until the deck wins 60–80% of its fights.
    scale: bool = False
    #: Plays on while verdicts are in doubt. `games` is then what each card starts with.
    settle: bool = False

    @cached_property
    def matchup(self) -> Matchup:
        ruleset = RULESETS[self.ruleset]
        if self.opponent and ruleset.seats == 1:
            raise Refused(f"opponent: a {ruleset.shape.label} has only one seat")
        for role, name in (("bot", self.bot), ("opponent", self.opponent)):
            if name and (fault := choice_fault(name, tuple(ruleset.bots))):
                raise Refused(f"{role} for {ruleset.shape.label} cards: {fault}")
        return Matchup(self.ruleset, self.bot, self.opponent)

    @cached_property
    def file(self) -> ReleaseFile | None:
        return release_file(self.release, self.ruleset) if self.release else None

    @cached_property
    def rulebook(self) -> Rulebook:
        return self.file.release.rulebook if self.file else Library.current().rulebook

    def for_the_game(self, card: Any) -> Any:
        """The card without its private fields."""
        return self.rulebook.for_the_game(card) if isinstance(card, CardDefinition) else card

    @cached_property
    def library(self) -> CardLibrary[Any]:
        """The release's cards, or else the published ones."""
        if self.file:
            cards = [stored.card for stored in self.file.stored()]
        else:
            cards = list(DatabaseCards(self.ruleset).get_all_cards())
        return CardLibrary(map(self.for_the_game, cards), playing_rules(self.rulebook))

    @cached_property
    def nameable(self) -> CardService[Any]:
        """The cards that scripts can add to a fight. As in a playtest, drafts are among them."""
        if self.file or self.rulebook.is_format:
            return self.library
        return CardLibrary(
            map(self.for_the_game, DatabaseCards(self.ruleset, drafts=True).get_all_cards()), self.rulebook
        )

    @cached_property
    def released_encounters(self) -> ReleasedEncounters | None:
        """The release's own, if it has any for the ruleset."""
        own = ReleasedEncounters(self.file.release) if self.file else None
        return own if own and own.choices(self.ruleset) else None

    @cached_property
    def arenas(self) -> list[Arena]:
        if self.released_encounters:
            arenas = self.released_encounters.arenas(self.ruleset, self.encounters, self.library)
            return [arena._replace(setup=under(self.rulebook, arena.setup, self.library)) for arena in arenas]
        arenas = [arena_of(encounter) for encounter in encounters_named(self.ruleset, self.encounters)]
        return [self._as_released(arena) for arena in arenas] if self.file else arenas

    def _as_released(self, arena: Arena) -> Arena:
        """The arena with the release's version of the deck's cards, so that later edits leave its report as it is."""
        ids = {f"{new}+": f"{old}+" for new, old in self.renamed.items()} | self.renamed

        def released(card: Any) -> Any:
            return find_card(self.library, ids.get(card.id, card.id)) or card

        setup = BENCHES[self.ruleset].with_versions(arena.setup, released)
        return arena._replace(setup=under(self.rulebook, setup, self.library))

    @cached_property
    def renamed(self) -> dict[str, str]:
        """The release's id for each card that has another today."""
        old = {stored.pk: stored.card.id for stored in self.file.stored()} if self.file else {}
        today = (stored for stored in all_cards(self.ruleset) if stored.pk in old)
        return {stored.card.id: old[stored.pk] for stored in today if stored.card.id != old[stored.pk]}

    @cached_property
    def wanted(self) -> list[Entry] | None:
        """The forms of the named cards, or None for every card."""
        if not self.cards and not self.library.get_all_cards():
            raise Refused(f"the library has no {SHAPES[self.ruleset].label} cards")
        entries = {entry.card.id: entry for card_id in self.cards for entry in self.forms(card_id)}
        return list(entries.values()) or None

    def forms(self, card_id: str) -> list[Entry]:
        """A card with its upgrade or, for `strike+`, the upgrade alone. A draft may be named too."""
        library = self.library if self.file else DatabaseCards(self.ruleset, drafts=True)
        if forms := self._checked_forms(card_id, library):
            return forms
        if upgrades := self._checked_forms(card_id.removesuffix("+"), library)[1:]:
            return upgrades
        hint = typo_hint(card_id, [card.id for card in self.library.get_all_cards()])
        raise Refused(f"there is no {SHAPES[self.ruleset].label} card with the id {show(card_id)}{hint}")

    def _checked_forms(self, card_id: str, library: CardService[Any]) -> list[Entry]:
        """The card with exactly that id and its upgrade, or nothing if there is none. Refuses an invalid card."""
        card = library.get_card(card_id)
        if not card:
            return []
        problems = SHAPES[self.ruleset].validate(card, playing_rules(self.rulebook))
        refuse_errors(problem.of(f"card {card_id}") for problem in problems)
        return forms_of(self.for_the_game(card), library)

    @cached_property
    def changes(self) -> list[Revision]:
        assert self.file
        if not self.file.release.previous:
            raise Refused(f"release {self.file.release} is the first, so there is none to weigh it against")
        named = {entry.card.id for entry in self.wanted or ()}
        if changes := [change for change in changes_in(self.file) if not named or change.new.card.id in named]:
            return changes
        which = "none of those cards" if named else f"no {SHAPES[self.ruleset].label} card"
        raise Refused(f"{which} plays differently in release {self.release} than in the one before")

    def check(self) -> None:
        """Reads all that the lab will need, and so refuses now what cannot be run."""
        _ = self.matchup
        _ = self.changes if self.file else self.wanted
        _ = self.arenas

    def lab(self, crew: WorkerPool, progress: Progress) -> Lab:
        lab = Lab(self.matchup, self.arenas, self.games, self.seed, crew, progress, self.nameable)
        if self.scale:
            lab.arenas = calibrated(lab)
        if self.settle:
            lab.looks = looks_for(self.matchup)
        return lab

    def weigh(self, crew: WorkerPool, progress: Progress) -> Json:
        lab = self.lab(crew, progress)
        result = weigh_changes(lab, self.changes) if self.file else weigh(lab, self.library, self.wanted)
        return result | {"release": self.release, "command": self.command, **self.hashes()}

    def hashes(self) -> Json:
        """Digests that tell later whether the cards or encounters have changed. The cards' is of `cards export`."""
        setups = [dump_setup(RULESETS[self.ruleset], arena.setup) for arena in self.arenas]
        cards = sha256(dump_cards(self.library.get_all_cards())).hexdigest()
        return {"cards_sha256": cards, "encounters_fingerprint": fingerprint(setups)}

    @property
    def arguments(self) -> list[str]:
        """The command's words. Every encounter is named, so that adding one later does not change what it does."""
        return combat_arguments(
            "balance",
            ruleset=self.ruleset,
            release=self.file.release.name if self.file else None,
            card=list(self.cards),
            encounter=[arena.id for arena in self.arenas],
            bot=self.bot,
            opponent=self.opponent,
            games=self.games,
            seed=self.seed,
            scale=self.scale,
            settle=self.settle,
        )

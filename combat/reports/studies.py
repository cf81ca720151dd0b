"""A question for the lab as a user asks it, and the cards and encounters that it comes to."""

import json
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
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
from combat.balance.crews import Crew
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
from combat.releases.arenas import ReleasedEncounters
from combat.tables import TABLES

#: The folder that holds our packages: a checkout, or site-packages.
ROOT = Path(__file__).resolve().parents[2]
IN_CHECKOUT = (ROOT / "manage.py").exists()
PROGRAM = "python manage.py" if IN_CHECKOUT else "cardsite"


def arena_of(encounter: Encounter) -> Arena:
    return Arena(encounter.key, encounter.name, TABLES[encounter.ruleset].setup(encounter))


def fingerprint(data: object) -> str:
    return sha256(json.dumps(data).encode()).hexdigest()[:16]


def _own(rulebook: Rulebook) -> Rulebook | None:
    """None for a released format, since the lab takes the cards of either."""
    return None if rulebook.is_format else rulebook


def changes_in(file: ReleaseFile) -> list[Revision]:
    """The cards that play differently than in the release before, renamed ones included."""
    previous = file.release.previous
    earlier = previous.files.filter(ruleset=file.ruleset).first() if previous else None
    old, new = earlier.stored() if earlier else [], file.stored()
    ids_then, ids_now = ({stored.pk: stored.card.id for stored in side} for side in (old, new))
    by_id = {stored.card.id: stored.card for stored in old}
    was = old_ids(ids_then.values(), ids_now.values(), renames(ids_then, ids_now))
    pairs = [(by_id[was[stored.card.id]], stored.card) for stored in new if stored.card.id in was]
    library = CardLibrary((stored.card for stored in new), _own(file.release.rulebook))
    return [
        change
        for before, card in pairs
        if before != card
        for change in changes_between(
            BENCHES[file.ruleset], replace(before, id=card.id), card, library, file.release.rulebook
        )
        if change.old
    ]


@dataclass(frozen=True)
class Study:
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
        cards = (
            [stored.card for stored in self.file.stored()] if self.file else DatabaseCards(self.ruleset).get_all_cards()
        )
        return CardLibrary(map(self.for_the_game, cards), _own(self.rulebook))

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
        chosen: Iterable[Encounter] = [Encounter.find(self.ruleset, key) for key in dict.fromkeys(self.encounters)]
        chosen = chosen or Encounter.objects.filter(ruleset=self.ruleset) or [Encounter.find(self.ruleset)]
        return [self._as_released(arena) if self.file else arena for arena in map(arena_of, chosen)]

    def _as_released(self, arena: Arena) -> Arena:
        """With the release's version of the deck's cards, so that later edits leave its report as it is."""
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
        if not self.cards and not self.library.get_all_cards():
            raise Refused(f"the library has no {SHAPES[self.ruleset].label} cards")
        entries = {entry.card.id: entry for card_id in self.cards for entry in self.forms(card_id)}
        return list(entries.values()) or None

    def forms(self, card_id: str) -> list[Entry]:
        """A card with its upgrade or, for `strike+`, the upgrade alone. A draft may be named too."""
        library = self.library if self.file else DatabaseCards(self.ruleset, drafts=True)
        for source in (card_id, card_id.removesuffix("+")):
            if card := library.get_card(source):
                refuse_errors(
                    problem.of(f"card {source}") for problem in SHAPES[self.ruleset].validate(card, _own(self.rulebook))
                )
                if forms := forms_of(self.for_the_game(card), library)[source != card_id :]:
                    return forms
        hint = suggest(card_id[:60], tuple(card.id for card in self.library.get_all_cards()))
        hint = f". {hint}" if hint.endswith("?") else ""
        raise Refused(f"there is no {SHAPES[self.ruleset].label} card with the id {show(card_id)}{hint}")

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
        _ = self.matchup, self.changes if self.file else self.wanted, self.arenas

    def lab(self, crew: Crew, progress: Progress) -> Lab:
        lab = Lab(self.matchup, self.arenas, self.games, self.seed, crew, progress, self.nameable)
        if self.scale:
            lab.arenas = calibrated(lab)
        if self.settle:
            lab.looks = looks_for(self.matchup)
        return lab

    def weigh(self, crew: Crew, progress: Progress) -> Json:
        lab = self.lab(crew, progress)
        result = weigh_changes(lab, self.changes) if self.file else weigh(lab, self.library, self.wanted)
        return result | {"release": self.release, "command": self.command, **self.hashes()}

    def hashes(self) -> Json:
        """The cards' hash is that of the file which `cards export` writes."""
        setups = [dump_setup(RULESETS[self.ruleset], arena.setup) for arena in self.arenas]
        cards = sha256(dump_cards(self.library.get_all_cards())).hexdigest()
        return {"cards_sha256": cards, "encounters_fingerprint": fingerprint(setups)}

    @property
    def arguments(self) -> list[str]:
        """Every encounter is named, so that adding one later does not change what the command does."""
        options = [
            ("ruleset", self.ruleset),
            ("release", self.file and self.file.release.name),
            *(("card", card_id) for card_id in self.cards),
            *(("encounter", arena.id) for arena in self.arenas),
            *((name, getattr(self, name)) for name in ("bot", "opponent", "games", "seed")),
        ]
        return [
            "combat",
            "balance",
            *(f"--{name}={value}" for name, value in options if value is not None),
            *self.flags,
        ]

    @property
    def flags(self) -> list[str]:
        return [f"--{name}" for name in ("scale", "settle") if getattr(self, name)]

    @property
    def command(self) -> str:
        return f"{PROGRAM} {shlex.join(self.arguments)}"

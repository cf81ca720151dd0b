"""What leaves the library: validated cards, as bytes or into a file."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

from cards.disk.neighbours import dangling_ids
from cards.files import Seen, write_atomically
from cards.library import Format, Rulebook, limits
from cards.library.containers import is_our_sheet, is_sheet, is_workbook, read_file, write_file
from cards.library.decoding import UNSURE_ENCODING
from cards.library.diff import Difference
from cards.library.layouts.files import GameFile, as_read_back, edit_game_file
from cards.library.learning import Learnt, read_learning
from cards.library.problems import CardLoadError, Problem, Refused, refuse_errors
from cards.library.reader import NO_CARDS, CardFile
from cards.library.rewriting import can_edit, edit_cards, needs_mending
from cards.library.rulebook import rulebook_for
from cards.library.rulebook.layout import Layout
from cards.library.shapes import BATTLE, SHAPES, Shape
from cards.library.sheets.table import SheetFile
from cards.library.team import TeamValues
from cards.models import MODELS, Library, ReleaseFile, Stored

from . import syncing
from .bases import Base
from .plan import card_problems
from .privacy import public_cards
from .renames import last_holders
from .team import foreign_team_edits, team_differences, team_in, team_values

#: Codes of what a fresh file lacks. Notes in a spreadsheet may exist nowhere else, so only --force drops those.
_SHEET_NOTES = ("other column", "other sheet")
_DROPPED = ("comment", "other key", *_SHEET_NOTES)


class NoCards(Refused):
    pass


@dataclass(frozen=True)
class Export:
    shape: Shape[Any]
    stored: Sequence[Stored]
    format: Format
    #: A release's own bytes, which stand whatever later versions of the writer do.
    frozen: bytes | None = None
    #: None for a library that is just its format.
    rulebook: Rulebook | None = None
    #: With the drafts, and with the private fields, sets and notes, which `stored` never has.
    for_the_team: Sequence[Stored] | None = None

    @classmethod
    def of_library(cls, ruleset: str, name: str = "") -> "Export":
        """The library's published cards, validated, since the ORM can leave one that the game would refuse.

        If `name` is that of a spreadsheet for the team, drafts are enough.
        """
        shape, rulebook = SHAPES[ruleset], Library.current().rulebook
        every = MODELS[ruleset].objects.stored()
        stored = [each for each in every if not each.draft]
        if not stored and not (every and is_our_sheet(name, shape, rulebook)):
            raise NoCards(f"the library has no {shape.label} cards, drafts aside, and the game refuses an empty file")
        if Library.current().rulebook != rulebook:  # It was changed while we read.
            return cls.of_library(ruleset, name)
        refuse_errors(card_problems(ruleset, stored, rulebook))
        public = public_cards(stored, rulebook)
        if shape is BATTLE and rulebook.layout:
            read_back = as_read_back([each.card for each in public], rulebook)
            public = [replace(each, card=card) for each, card in zip(public, read_back, strict=True)]
        return cls(shape, public, rulebook.format, rulebook=rulebook, for_the_team=every)

    @classmethod
    def of_release(cls, file: ReleaseFile) -> "Export":
        return cls(SHAPES[file.ruleset], file.stored(), Format(file.format), bytes(file.content), file.release.rulebook)

    @property
    def rules(self) -> Rulebook:
        return self.rulebook or rulebook_for(self.format)

    @property
    def layout(self) -> Layout | None:
        """How another game's file is laid out. Only battle cards can have that."""
        return self.rules.layout if self.shape is BATTLE else None

    @property
    def filename(self) -> str:
        """What the game's file is called in a download."""
        return "cards.csv" if self.layout and self.layout.is_csv else self.shape.filename

    @property
    def path_in_zip(self) -> str:
        """Where a zip has the game's file. Only the game of our own formats is known to keep it in `configs`."""
        return self.filename if self.layout else f"configs/{self.filename}"

    def is_sheet(self, name: str) -> bool:
        """Whether a file of that name is a spreadsheet for the team, and not the game's own file."""
        return is_our_sheet(name, self.shape, self.rules)

    def for_file(self, name: str) -> "Export":
        """The export as a file of that name has it: a spreadsheet is for the team, and has all that is private."""
        return replace(self, stored=self.for_the_team) if self.for_the_team and self.is_sheet(name) else self

    @property
    def cards(self) -> tuple[Any, ...]:
        return tuple(stored.card for stored in self.stored)

    @property
    def team(self) -> TeamValues:
        return team_values(self.stored)

    def content(self, name: str = "cards.json") -> bytes:
        if self.frozen and not self.is_sheet(name):
            return self.frozen
        export = self.for_file(name)
        cards, team = export.cards, export.team
        base = syncing.digest_of(cards, team) if is_workbook(name) else ""
        return _within_limit(write_file(name, cards, self.shape, self.rules, base=base, team=team))

    def remember(self, path: Path | str, *, downloaded_by: Any = None) -> None:
        """Keeps these cards as the base for merging the file when it comes back."""
        pks = [stored.pk for stored in self.stored]
        syncing.remember(path, self.shape.ruleset, self.cards, pks=pks, downloaded_by=downloaded_by, team=self.team)


class Destination:
    """The file that an export would replace."""

    def __init__(self, path: Path, export: Export, encoding: str | None = None) -> None:
        self.path, self.export, self._encoding = path, export, encoding
        self.file: CardFile[Any] = CardFile(export.shape)
        self.problems: list[Problem] = []
        #: Set if the file has what the rulebook lacks, and is valid otherwise. It is then read by what this learnt.
        self.beyond_rulebook: Learnt | None = None
        self._seen: Seen | None = None
        try:
            self.export = export.for_file(path.name)
            self._seen = Seen(path)
            if (data := self._seen.data).strip():
                self._read(data)
        except CardLoadError as error:
            self.problems = list(error.problems)

    def _read(self, data: bytes) -> None:
        rulebook = None if self.export.rules.is_format else self.export.rules
        try:
            self.file = read_file(self.path.name, data, self.export.shape, encoding=self._encoding, rulebook=rulebook)
            self.problems = [problem for problem in self.file.problems(rulebook) if problem != NO_CARDS]
        except CardLoadError as error:
            self.problems = list(error.problems)
        if self.errors and self.export.shape is BATTLE:
            # The rulebook may have dropped or renamed something since the file was written, which is nobody's edit.
            with suppress(CardLoadError):
                file, learnt = read_learning(self.path.name, data, rulebook_for(rulebook), encoding=self._encoding)
                if not any(problem.is_error for problem in file.problems(learnt.rulebook)):
                    self.file, self.beyond_rulebook = file, learnt

    @property
    def is_current(self) -> bool:
        """Whether it holds the same data, in a form that the game loads."""
        ours = self.export.cards
        if self.errors:
            return False
        same = self.file.cards == ours if self.file.ordered else set(self.file.cards) == set(ours)
        if not same or self.team_differences:
            return False
        return not any(map(needs_mending, self.file.problems(self.export.rules)))

    @property
    def team_differences(self) -> dict[str, list[Difference]]:
        """What an export would do to a spreadsheet's sets, notes and drafts, by card."""
        return team_differences(team_in(self.file), self.export.team)

    @property
    def extras(self) -> list[Problem]:
        """Comments and the like, which writing the file afresh drops."""
        return [problem for problem in self.problems if problem.code in _DROPPED]

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.is_error]

    @property
    def _is_understood(self) -> bool:
        return not self.errors or self.beyond_rulebook is not None

    @property
    def _is_under_our_layout(self) -> bool:
        is_other_game = self.beyond_rulebook is not None and self.beyond_rulebook.is_new_game
        return isinstance(self.file, GameFile) and self.export.layout is not None and not is_other_game

    @cached_property
    def can_be_edited(self) -> bool:
        """Whether only what changed need be written. A release has its own bytes, and so cannot be fitted in."""
        if self.export.frozen or not self._is_understood:
            return False
        if isinstance(self.file, GameFile) or self.export.layout:
            return self._is_under_our_layout
        return not is_sheet(self.path.name) and can_edit(self.file)

    @cached_property
    def ids_gone(self) -> dict[str, str | None]:
        """The file's ids that the export lacks, each with its card's new id if it was renamed."""
        ids = {stored.pk: stored.card.id for stored in self.export.stored}
        staying = set(ids.values())
        gone = [card.id for card in self.file.cards if isinstance(card.id, str) and card.id not in staying]
        holders = last_holders(self.export.shape.ruleset) if gone else {}
        return {old_id: ids.get(holders[old_id]) if old_id in holders else None for old_id in gone}

    def neighbour_warnings(self) -> list[Problem]:
        """Where the game's other files name an id that the export takes away."""
        return [] if self.export.is_sheet(self.path.name) else list(dangling_ids(self.path, self.ids_gone))

    def content(self, *, afresh: bool = False) -> bytes:
        """The bytes that an export puts in the file."""
        export, file = self.export, self.file
        if afresh or not self._seen or not self.can_be_edited:
            if isinstance(file, GameFile) and self._is_under_our_layout:  # It may hold more than when it was imported.
                export = replace(export, rulebook=file.with_surroundings(export.rules))
            return export.content(self.path.name)
        renamed = {old_id: new_id for old_id, new_id in self.ids_gone.items() if new_id}
        if isinstance(file, GameFile):
            return _within_limit(
                edit_game_file(self._seen.data, file, export.cards, export.rules, renamed, self._encoding)
            )
        return _within_limit(edit_cards(self._seen.data, self.file, self.export.cards, self.export.rules, renamed))

    def guard(self) -> None:
        """Refuses if writing would lose somebody else's work."""
        if not self._is_understood:
            self._refuse_errors()
        if notes := [problem for problem in self.extras if problem.code in _SHEET_NOTES]:
            hint = f"{self.path} holds more than cards, and an export would drop that. Use another name, or --force"
            raise Refused([*notes, Problem(hint)])
        base = syncing.find_base(self.path, self.export.shape.ruleset)
        edits = self._foreign_edits(base)
        if not (self.file.cards and edits):
            return
        if self.errors:
            self._refuse_errors(merge=base is not None)
        encoding_warnings = [problem for problem in self.problems if problem.code == UNSURE_ENCODING]
        raise Refused([*edits[:20], *encoding_warnings, self._import_hint(merge=base is not None)])

    def _foreign_edits(self, base: Base | None) -> list[Problem]:
        """What was done to the file since `base`, and the export lacks."""
        file = self.file
        if base and isinstance(file, SheetFile) and file.missing_columns:  # Leaving a column out is no edit to lose.
            file = file.completed({card.id: card for card in base.cards})
        was = base.cards if base else ()
        renamed = base.renamed(self.export.shape.ruleset, self.export.stored) if base else {}
        edits = [*syncing.foreign_edits(file.cards, was, self.export.cards, ordered=file.ordered, renamed=renamed)]
        edits += foreign_team_edits(team_in(file), base.team if base else {}, self.export.team)
        return edits

    def _import_hint(self, *, merge: bool) -> Problem:
        command = f"cards import {self.path}"
        if self.export.shape is not BATTLE:
            command += f" --ruleset {self.export.shape.ruleset}"
        if merge:
            command += " --merge"
            state = "has been edited since it was last imported or exported"
        else:
            state = "holds other cards, and has never been imported or exported"
        return Problem(f"{self.path} {state}. Bring that in with `{command}`, or overwrite it with --force")

    def _refuse_errors(self, *, merge: bool = False) -> NoReturn:
        learnt = self.beyond_rulebook
        if learnt and learnt.has_new_names:
            command = f"cards import {self.path} --merge --learn" if merge else f"cards import {self.path} --learn"
            hint = f"{self.path} has what the rulebook lacks ({learnt.summary}). Bring that in with `{command}`"
        else:
            hint = f"{self.path} has these problems, so it may hold an unfinished edit"
            hint += ". Mend it, or replace it with --force"
        raise Refused([*self.errors[:20], Problem(hint)])

    def write(self, *, force: bool = False) -> bool:
        """Returns whether the file had to be written."""
        needed = force or not self.is_current
        if needed:
            if not force:
                self.guard()
            last_check = self._seen.refuse_if_changed if self._seen and not force else None
            write_atomically(self.path, self.content(afresh=force), last_check=last_check)
        self.export.remember(self.path)
        return needed


def _within_limit(data: bytes) -> bytes:
    if len(data) > limits.FILE_BYTES:
        raise Refused(f"the file would be larger than the limit of {limits.FILE_BYTES >> 20} MB")
    return data

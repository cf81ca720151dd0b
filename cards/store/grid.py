"""Plans the cells that were typed over in the table, and finds those that someone else has changed since."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from cards.library import Rulebook
from cards.library.fields import Unreadable
from cards.library.grid import cell_text, edited_card, is_editable, kept_value, text_warnings
from cards.library.problems import Problem, Refused, refuse_errors
from cards.library.search import Key
from cards.library.shapes import shape_of
from cards.library.values import unix_lines
from cards.models import Edit, Library, Stored

from .fingerprints import fingerprint_of
from .plan import Plan
from .searching import catalogue


@dataclass(frozen=True)
class TypedCell:
    pk: int
    #: The card's name when it was typed, for when the card is gone.
    card: str
    column: str
    #: What the cell showed, and what was typed over it.
    was: str
    text: str


@dataclass(frozen=True)
class StaleCell:
    typed: TypedCell
    #: What it shows now. None if the cell is gone, with its card, its upgrade or its field.
    now: str | None

    @property
    def mark(self) -> str:
        """A token that a post sends back to overwrite this very value, and no later one."""
        return fingerprint_of((self.typed.pk, self.typed.column, self.now))[:16]


@dataclass
class GridEdit:
    ruleset: str
    cells: Iterable[TypedCell]
    #: The marks of the stale cells to save all the same. The others are left out.
    overwrite: Collection[str] = ()
    #: What the latest `plan` found.
    stale: list[StaleCell] = field(default_factory=list, init=False)
    warnings: list[str] = field(default_factory=list, init=False)

    @property
    def left_out(self) -> list[StaleCell]:
        return [cell for cell in self.stale if cell.now is None or cell.mark not in self.overwrite]

    def plan(self) -> Plan:
        """Changes only those cells, on the cards as they are now. Raises Refused, with every cell that is wrong."""
        rulebook = Library.current().rulebook
        plan = Plan(self.ruleset)
        problems: list[Problem] = []
        self.warnings = []
        for old, typed in self._by_card():
            try:
                new = _edited(old, typed, rulebook)
            except Refused as refusal:
                problems += (problem.of(plan.kind.owner(old)) for problem in refusal.problems)
                continue
            if new != old:
                plan.edits.append(Edit(old, new))
                self.warnings += text_warnings(old.card, new.card, rulebook)
        refuse_errors(problems)
        return plan

    def _by_card(self) -> list[tuple[Stored, dict[Key, str]]]:
        library = catalogue(self.ruleset)
        cards = {stored.pk: stored for stored in library.entries}
        typed: dict[int, dict[Key, str]] = defaultdict(dict)
        self.stale = []
        for cell in self.cells:
            stored, key = cards.get(cell.pk), library.keys.get(cell.column)
            if not (stored and key and is_editable(key, stored)):
                self.stale.append(StaleCell(cell, None))
                continue
            now = unix_lines(cell_text(key, stored))
            if now == cell.text:
                continue
            if now != cell.was:
                stale = StaleCell(cell, now)
                self.stale.append(stale)
                if stale.mark not in self.overwrite:
                    continue
            typed[cell.pk][key] = cell.text
        return [(stored, typed[pk]) for pk, stored in cards.items() if pk in typed]


def _edited(old: Stored, typed: Mapping[Key, str], rulebook: Rulebook) -> Stored:
    card = edited_card(old.card, {key: text for key, text in typed.items() if not key.kept_as}, rulebook)
    new = replace(old, card=card)
    for key, text in typed.items():
        if not key.kept_as:
            continue
        try:
            new = replace(new, **{key.kept_as: kept_value(key, text)})
        except Unreadable as error:
            raise Refused([Problem(str(error), (key.name,))]) from error
    refuse_errors(shape_of(card).validate(card, rulebook, draft=new.draft))
    return new

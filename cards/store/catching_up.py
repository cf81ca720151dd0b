"""Reads a file that still has the names that the rulebook had before, so that they do not look like its own edits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from cards.library import CardDefinition, Rulebook
from cards.library.problems import Level, Problem
from cards.library.reader import CardFile
from cards.library.rulebook import rulebook_for
from cards.library.rulebook.bridging import bridge
from cards.library.rulebook.refitting import Refit
from cards.library.rulebook.terms import Term, declared_keys, terms_of
from cards.library.shapes import BATTLE
from cards.models import Change, Library, Snapshot
from cards.models.history import renames_from_json
from cards.models.library import rulebook_of
from cards.models.rulebook import RULEBOOK

from .bases import Base

OLD_NAME = "old name"


@dataclass(frozen=True)
class CatchUp:
    """What the rulebook's changes did to the library's cards, to be done to a file's cards and to its base's."""

    rulebook: Rulebook
    refits: list[Refit]

    @classmethod
    def since(cls, when: datetime | None, base: Sequence[CardDefinition] = ()) -> Self:
        """All that was done after `when`, which is when the file last held the cards of `base`.

        A merge leaves the file as it is. So from before then come the new names of what the rulebook still lacks, and
        the dropping of what `base` still has.
        """
        library = Library.current()
        return cls(library.rulebook, list(_refits(library, when, base)))

    @cached_property
    def lenient(self) -> Rulebook:
        """The rulebook that takes the old names as well as the new."""
        rulebook = self.rulebook
        for refit in reversed(self.refits):
            rulebook = bridge(rulebook, refit.old)
        return rulebook

    def card(self, card: CardDefinition) -> CardDefinition:
        for refit in self.refits:
            card = refit.card(card)
        return card

    def base(self, base: Base) -> Base:
        cards = [self.card(card) if isinstance(card, CardDefinition) else card for card in base.cards]
        return replace(base, cards=cards)

    def file(self, file: CardFile[Any]) -> CardFile[Any]:
        """Returns the file, which was read by `lenient`, after giving it today's names and a warning for each."""
        lenient = rulebook_for(file.rulebook)  # With whatever was learnt from it.
        used: set[Term] = set()
        keys = declared_keys(lenient)
        for index, card in enumerate(file.entries):
            if card and not any(problem.is_error for problem in BATTLE.validate(card, lenient, draft=True)):
                used |= terms_of(card, keys)
                file.entries[index] = self.card(card)
        file.rulebook = self.rulebook
        for cached in ("cards", "record"):
            vars(file).pop(cached, None)
        for refit in self.refits:
            file.notes += (_old_name_warning(term, name) for term, name in refit.renames.items() if term in used)
        return file


def _old_name_warning(term: Term, new_name: str | None) -> Problem:
    if new_name:
        message = f"the {term} is read as {new_name}, as the rulebook has it now"
    else:
        message = f"the {term} is left out, as the rulebook dropped it"
    return Problem(message, level=Level.WARNING, code=OLD_NAME)


def _refits(library: Library, when: datetime | None, base: Sequence[CardDefinition]) -> Iterator[Refit]:
    def is_recent(change: Change) -> bool:
        return when is not None and change.created_at > when

    def refit_of(snapshot: Snapshot) -> Refit:
        old, new = (rulebook_of(library.format, side["rules"]) for side in (snapshot.before, snapshot.after))
        return Refit(old, new, renames_from_json(snapshot.change.renames))

    edits = Snapshot.objects.filter(kind=RULEBOOK).select_related("change").order_by("pk")
    by_change = {snapshot.change_id: snapshot for snapshot in edits}
    undone = {snapshot.change.undoes_id for snapshot in by_change.values()}
    for snapshot in by_change.values():
        change, original = snapshot.change, by_change.get(snapshot.change.undoes_id or 0)
        if (change.pk in undone and is_recent(change)) or (original and is_recent(original.change)):
            continue  # The two cancel out.
        refit = refit_of(original).reversed() if original else refit_of(snapshot)
        if is_recent(change):
            if refit.renames or refit.requires_more:
                yield refit
        elif renames := _still_lost(refit, library.rulebook, base):
            yield replace(refit, renames=renames, fills=False)


def _still_lost(refit: Refit, rulebook: Rulebook, base: Sequence[CardDefinition]) -> dict[Term, str | None]:
    today, keys = replace(refit, new=rulebook), declared_keys(refit.old)
    lost = {term: name for term, name in refit.renames.items() if today.is_lost(term)}
    in_base = {term for card in base for term in terms_of(card, keys)} if None in lost.values() else set()
    return {term: name for term, name in lost.items() if name or term in in_base}

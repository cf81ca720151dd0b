"""Gives a proposed edit today's names, so that a rename since does not look like an edit of either side."""

from dataclasses import replace
from datetime import datetime
from functools import cached_property

from cards.library import CardDefinition
from cards.library.rulebook.references import References
from cards.library.rulebook.refitting import Refit
from cards.library.rulebook.script_mentions import CARDS
from cards.library.rulebook.terms import Term, declared_keys, terms_of
from cards.library.shapes import BATTLE
from cards.models import Edit, Kind, Library, Stored

from ..catching_up import CatchUp
from ..plan import Plan
from ..renames import renamed_since


def refitted(kind: Kind, stored: Stored, refit: Refit) -> Stored:
    """An item of any kind, with the names that a change to the rulebook gives it."""
    if isinstance(stored.card, CardDefinition):
        return replace(stored, card=refit.card(stored.card))
    return kind.refitted(stored, refit)


class RenamesSince:
    """The new names of the rulebook's terms, and the new ids of cards and other content, since a moment."""

    def __init__(self, when: datetime) -> None:
        self.refits = CatchUp.since(when).refits
        self.ids = renamed_since(BATTLE.ruleset, when)
        self.rulebook = Library.current().rulebook

    @cached_property
    def _references(self) -> References:
        return References(self.rulebook)

    def edit(self, kind: Kind, edit: Edit) -> Edit:
        return Edit(edit.old and self._item(kind, edit.old), edit.new and self._item(kind, edit.new))

    def dropped_from(self, stored: Stored | None) -> list[Term]:
        """The terms that this card loses, because the rulebook has dropped them."""
        if not (stored and isinstance(stored.card, CardDefinition)):
            return []
        card = stored.card
        dropped: list[Term] = []
        for refit in self.refits:
            dropped += (term for term in terms_of(card, declared_keys(refit.old)) if refit.name_for(term) is None)
            card = refit.card(card)
        return sorted(dropped, key=str)

    def _item(self, kind: Kind, stored: Stored) -> Stored:
        for refit in self.refits:
            stored = refitted(kind, stored, refit)
        if self.ids and isinstance(stored.card, CardDefinition):
            return replace(stored, card=self._references.following(stored.card, stored.card, self.ids))
        if self.ids:
            new_ids = {Term(CARDS, old): new for old, new in self.ids.items()}
            stored = kind.refitted(stored, Refit(self.rulebook, self.rulebook, new_ids, fills=False))
        return Plan(kind.name, [Edit(None, stored)]).outcome().linked(stored) if stored.references else stored

"""The library as a plan would leave it, which is what the plan is checked against."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from cards.library import Rulebook
from cards.models import KINDS, Document, Edit, Reference, Stored


class Outcome:
    """Finds whatever the edits refer to, in a few queries for each kind."""

    def __init__(self, edits: Mapping[str, Sequence[Edit]], rules: Rulebook) -> None:
        self.rules = rules
        self._by_pk: dict[tuple[str, int], Stored] = {}
        self._by_id: dict[tuple[str, str], Stored] = {}
        self._wanted: dict[str, set[Reference]] = defaultdict(set)
        for edit in chain.from_iterable(edits.values()):
            if edit.new:
                for reference in edit.new.references:
                    self._wanted[reference.kind].add(reference)
        for kind, references in self._wanted.items():
            self._load(kind, references, edits.get(kind, ()))

    def find(self, reference: Reference) -> Stored | None:
        """The very item, whatever its id is now. If that is gone, the one that has its id."""
        return self._by_pk.get((reference.kind, reference.pk)) or self._by_id.get((reference.kind, reference.id))

    def linked(self, stored: Stored) -> Stored:
        """The item with the ids and primary keys that its references have after the plan."""
        if not isinstance(stored.card, Document):
            return stored
        return replace(stored, card=stored.card.relinked(self._link))

    def note(self, kind: str, items: Iterable[Stored]) -> None:
        """Takes in items that will be there. The writer tells it so the primary keys that new ones got."""
        if kind not in self._wanted:
            return
        for stored in items:
            self._by_id[kind, stored.card.id] = stored
            if stored.pk:
                self._by_pk[kind, stored.pk] = stored

    def _link(self, reference: Reference) -> Reference:
        found = self.find(reference)
        return Reference(reference.kind, found.card.id, found.pk) if found else reference

    def _load(self, kind: str, references: set[Reference], edits: Sequence[Edit]) -> None:
        edited = {edit.latest.pk for edit in edits}
        self.note(kind, (edit.new for edit in edits if edit.new))
        self.note(kind, KINDS[kind].stored({reference.pk for reference in references} - edited))
        if ids := {reference.id for reference in references if not self.find(reference)}:
            pks = KINDS[kind].pks_by_id()
            self.note(kind, KINDS[kind].stored({pks[id] for id in ids if id in pks} - edited))

"""What the ORM changes inside a `change` block, as a plan that can be checked and recorded."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from cards.library.shapes import BATTLE
from cards.models import KINDS, Edit, Library, Stored
from cards.models.rulebook import RULEBOOK

from .plan import Plan
from .written_rules import checked_format

#: For each kind and primary key, the item as it was before it was touched. None if it is new.
Originals = dict[str, dict[int, Stored | None]]


class Watch:
    """The items that the ORM has touched in one `change` block, as they were before.

    An item belongs to the outermost block that has touched it, so that its history tells each edit once.
    """

    def __init__(self, outer: "Watch | None") -> None:
        self.originals: Originals = defaultdict(dict)
        #: The library's format before the ORM wrote to its row. Empty if it has not.
        self.old_format = ""
        self._outer: list[Watch] = [outer, *outer._outer] if outer else []
        #: For `roll_back`: what each outer block had when this one began.
        self._outer_originals = [watch._copy_of_originals() for watch in self._outer]

    def _copy_of_originals(self) -> Originals:
        return {kind: dict(items) for kind, items in self.originals.items()}

    def before_write(self, kind: str, pks: Iterable[int]) -> None:
        if unseen := self._unseen(kind, pks):
            saved = {stored.pk: stored for stored in KINDS[kind].stored(unseen)}
            self.originals[kind] |= {pk: saved.get(pk) for pk in unseen}

    def before_rules_write(self) -> None:
        library = Library.current()
        self.before_write(RULEBOOK, [library.pk])
        if not any(watch.old_format for watch in (self, *self._outer)):
            self.old_format = library.format

    def after_insert(self, kind: str, pks: Iterable[int]) -> None:
        self.originals[kind] |= dict.fromkeys(self._unseen(kind, pks))

    def originals_of(self, kind: str) -> dict[int, Stored | None]:
        """The items that this block and those around it have touched, as they were before."""
        return {pk: old for watch in (self, *self._outer) for pk, old in watch.originals[kind].items()}

    def hand_over(self, plan: Plan) -> Plan:
        """The plan as history is to tell it: from the originals of any items that the ORM has touched first."""
        parts = []
        for part in plan.parts:
            edits = part.edits
            for watch in (self, *self._outer):
                if originals := watch.originals[part.ruleset]:
                    edits = [Edit(originals.pop(edit.latest.pk, edit.old), edit.new) for edit in edits]
                    for pk, _, position in part.moves:
                        if original := originals.get(pk):
                            originals[pk] = replace(original, position=position)
            parts.append(replace(part, edits=[edit for edit in edits if edit.old or edit.new]))
        return Plan.together(*parts)

    def roll_back(self) -> None:
        """Gives the outer blocks back what this one's plans took over."""
        for watch, originals in zip(self._outer, self._outer_originals, strict=True):
            watch.originals = defaultdict(dict, originals)

    def take(self) -> list[Plan]:
        """What has been done to each kind. The watch then starts afresh."""
        plans = []
        if self.old_format:
            format = checked_format(Library.current())
            if format != self.old_format:
                plans.append(Plan(BATTLE.ruleset, format=format))
        self.old_format = ""
        for kind, originals in self.originals.items():
            now = {new.pk: new for new in KINDS[kind].stored(originals)} if originals else {}
            plan = Plan(kind, [Edit(old, now.get(pk)) for pk, old in originals.items() if old != now.get(pk)])
            for pk, new in now.items():
                old = originals[pk]
                if old and old.position != new.position:
                    plan.moves.append((pk, old.position, new.position))
            plans.append(plan)
        self.originals.clear()
        return plans

    def _unseen(self, kind: str, pks: Iterable[int]) -> list[int]:
        watched = [watch.originals[kind] for watch in (self, *self._outer)]
        return [pk for pk in dict.fromkeys(pks) if not any(pk in originals for originals in watched)]

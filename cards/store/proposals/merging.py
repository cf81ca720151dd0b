"""What a proposal would do today: each of its edits, merged with what the library has done since.

The merge is an import's, with the proposal in the place of the file.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from django.db.models import Max

from cards.library import Format
from cards.library.merge import Conflict, Merger, Side
from cards.library.problems import Problem, Refused, refuse_errors
from cards.library.rulebook.refitting import Refit
from cards.library.rulebook.sections import SECTIONS
from cards.library.rulebook.terms import Term
from cards.library.shapes import BATTLE
from cards.models import KINDS, Edit, Kind, Library, Proposal, ProposedEdit, Stored
from cards.models.history import renames_from_json
from cards.models.rulebook import RULEBOOK

from ..fingerprints import fingerprint_of
from ..followers import with_followers
from ..importing import in_order
from ..plan import Plan
from ..references import following_renames
from .following import RenamesSince, refitted


@dataclass
class Item:
    """One of a proposal's edits, as it stands today."""

    row: ProposedEdit
    #: As it was proposed, with today's names.
    proposed: Edit
    #: From the library's version to the merged one.
    edit: Edit
    conflicts: list[Conflict] = field(default_factory=list)
    #: What the proposed card has lost, because the rulebook no longer has it.
    dropped: list[Term] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        return KINDS[self.row.kind]

    @property
    def is_done(self) -> bool:
        return self.edit.old == self.edit.new

    @property
    def live(self) -> Stored | None:
        """The library's version of this very item. Another that has taken a new item's id is not that."""
        return self.edit.old if self.proposed.old or self.is_done else None

    @property
    def has_moved_on(self) -> bool:
        """Whether the library's version is no longer the one that the author saw."""
        return self.edit.old != self.proposed.old


@dataclass
class Merged:
    proposal: Proposal
    items: list[Item]
    #: Also has what follows from the items, such as the cards that name one which gets a new id.
    plan: Plan
    conflicts: list[Conflict]

    def check(self) -> None:
        """Refuses a result that the library could not hold."""
        for part in self.plan.parts:
            ids = Counter(edit.new.card.id for edit in part.edits if edit.new)
            message = f"the proposal gives this id to more than one {part.kind.noun}"
            refuse_errors(Problem(message, owner=f"{part.kind.noun} {id}") for id, times in ids.items() if times > 1)
        self.plan.check()

    @cached_property
    def problems(self) -> Sequence[Problem]:
        try:
            self.check()
        except Refused as refusal:
            return refusal.problems
        return ()

    @property
    def fingerprint(self) -> str:
        """A digest that stays the same for as long as the proposal would do the same, and ask the same."""
        keys = [conflict.key for conflict in self.conflicts]
        return fingerprint_of((self.plan.fingerprint, keys))


def merge(proposal: Proposal, choices: Mapping[str, Side] | None = None) -> Merged:
    """What the proposal would do to the library as it is now.

    `choices` has the side that wins each conflict, by its key. The proposal wins any other.
    """
    merger, library = Merger(choices or {}, prefer="file"), Library.current()
    rows, since = list(proposal.edits.all()), cache(RenamesSince)
    format = Format(proposal.format) if proposal.format not in ("", library.format) else None
    plans, items, refit = [Plan(BATTLE.ruleset, format=format)], [], None
    # The rulebook comes first, since what it renames holds for all the rest.
    for kind in sorted(KINDS.values(), key=lambda kind: kind.name != RULEBOOK):
        own = [row for row in rows if row.kind == kind.name]
        proposed = [since(row.written_at).edit(kind, row.edit) for row in own]
        for row, edit, live in zip(own, proposed, _in_library(kind, proposed), strict=True):
            item = _item(row, edit, live, merger, refit)
            item.dropped = since(row.written_at).dropped_from(row.edit.new)
            items.append(item)
        edits = [item.edit for item in items if item.kind is kind and not item.is_done]
        if refit and kind.name == BATTLE.ruleset:
            edits += _refitted_cards(kind, refit, items)
        order = proposal.orders.get(kind.name)
        part = _reordered(kind, edits, order, merger) if order else Plan(kind.name, _placed(kind, edits))
        plans.append(part)
        if kind.name == RULEBOOK and edits and proposal.renames:
            part.renames = renames_from_json(proposal.renames)
            refit = Refit(library.rulebook, Plan.together(*plans).rules, part.renames)
    plan = Plan.together(*plans)
    plan = following_renames(with_followers(plan, refit) if refit else plan)
    return Merged(proposal, items, replace(plan.linked(), renames=plan.renames), merger.conflicts)


def merged_versions(
    kind: Kind, merger: Merger, base: Stored | None, live: Stored | None, proposed: Stored | None
) -> Stored | None:
    """One item from its base, the library's version and the proposed one. None stands for one that is not there."""
    if live in (base, proposed):
        return proposed
    known = live or proposed or base
    assert known
    old, ours, theirs = (_for_merging(kind, version) for version in (base, live, proposed))
    data = merger.merge(known.card.id, old, ours, theirs)
    if kind.name == RULEBOOK:
        data = _as_lists(data)
    return kind.from_json(data, known.pk, known.position) if data else None


def _for_merging(kind: Kind, version: Stored | None) -> dict[str, Any] | None:
    if version is None:
        return None
    return _by_name(version.to_json()) if kind.name == RULEBOOK else version.to_json()


def _by_name(document: Mapping[str, Any]) -> dict[str, Any]:
    """A rulebook with its lists as objects, so that two sides which declare different things do not conflict."""
    rules = dict(document["rules"])
    for key in rules.keys() & SECTIONS.keys():
        record = SECTIONS[key].record
        rules[key] = {entry[record.fields[0].key] if record else entry: entry for entry in rules[key]}
    return {**document, "rules": rules}


def _as_lists(document: Mapping[str, Any]) -> dict[str, Any]:
    rules = {key: list(value.values()) if key in SECTIONS else value for key, value in document["rules"].items()}
    return {**document, "rules": rules}


def _in_library(kind: Kind, edits: Sequence[Edit]) -> list[Stored | None]:
    """What each edit meets: the very item, whatever its id is now, or else another that has its id."""
    if not edits:
        return []
    own = {stored.pk: stored for stored in kind.stored(edit.latest.pk for edit in edits)}
    ids = [(edit.old or edit.latest).card.id for edit in edits]
    pks = kind.pks_by_id() if len(own) < len(edits) else {}
    others = {stored.card.id: stored for stored in kind.stored({pks[id] for id in ids if id in pks} - own.keys())}
    return [own.get(edit.latest.pk) or others.get(id) for edit, id in zip(edits, ids, strict=True)]


def _item(row: ProposedEdit, proposed: Edit, live: Stored | None, merger: Merger, refit: Refit | None) -> Item:
    kind, known = KINDS[row.kind], len(merger.conflicts)
    base, ours = (refitted(kind, side, refit) if side and refit else side for side in (proposed.old, live))
    if ours and proposed.new and not base and ours != proposed.new:
        # Two items that were made apart share nothing but an id, so their fields are not mixed.
        names = (f"“{side.card.name}”" for side in (ours, proposed.new))
        conflict = Conflict(ours.card.id, (), "nothing", *(f"{name}, added with this id" for name in names))
        new: Stored | None = proposed.new if _wins(conflict, merger) else ours
    else:
        new = merged_versions(kind, merger, base, ours, proposed.new)
    if new and live:
        new = replace(new, pk=live.pk, position=live.position)
    return Item(row, proposed, Edit(live, new), merger.conflicts[known:])


def _wins(conflict: Conflict, merger: Merger) -> bool:
    """Lists the conflict, and returns whether the proposal wins it."""
    merger.conflicts.append(conflict)
    return merger.choices.get(conflict.key, merger.prefer) == "file"


def _refitted_cards(kind: Kind, refit: Refit, items: list[Item]) -> Iterator[Edit]:
    """An edit for each card that has taken up a term since the proposal renamed it."""
    edited = {item.edit.old.pk for item in items if item.kind is kind and item.edit.old}
    edits = (Edit(stored, refitted(kind, stored, refit)) for stored in kind.stored() if stored.pk not in edited)
    return (edit for edit in edits if edit.old != edit.new)


def _placed(kind: Kind, edits: list[Edit]) -> list[Edit]:
    """The edits, with new cards at the library's end. One that comes back from history returns to its own place."""
    if not kind.ordered or all(edit.latest.pk for edit in edits):
        return edits
    position, placed = kind.rows().aggregate(last=Max("position"))["last"] or 0, []
    for edit in edits:
        if not edit.latest.pk:
            position += 1
            edit = Edit(None, replace(edit.latest, position=position))
        placed.append(edit)
    return placed


def _reordered(kind: Kind, edits: list[Edit], order: list[list[int | str]], merger: Merger) -> Plan:
    current, (before, after) = kind.stored(), order
    becomes = {edit.old.pk: edit.new for edit in edits if edit.old}
    kept = filter(None, (becomes.get(stored.pk, stored) for stored in current))
    wanted = [*kept, *(edit.latest for edit in edits if not edit.old)]
    now = [stored.pk for stored in current]
    library_moved = _differ(now, before) and _differ(now, after)
    conflict = Conflict("the order of the cards", ("order",), "as before", "its own order", "the proposal's order")
    if not library_moved or _wins(conflict, merger):
        ids: dict[int | str, str] = {stored.pk or stored.card.id: stored.card.id for stored in wanted}
        if len({stored.card.id for stored in wanted}) == len(wanted):  # Or else the check refuses the plan.
            wanted = in_order(wanted, [ids[key] for key in after if key in ids])
    return Plan.between(kind.name, current, wanted)


def _differ(one: Iterable[object], other: Iterable[object]) -> bool:
    """Whether what both have is in another order."""
    one, other = list(one), list(other)
    both = set(one) & set(other)
    return [key for key in one if key in both] != [key for key in other if key in both]

"""What a write will do, worked out before it does it. Imports, bulk edits, undo and restore all make one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Self

from django.db.models import PROTECT, Model

from cards.library import Format, Rulebook
from cards.library.problems import Problem, count, listing, refuse_errors
from cards.library.rulebook import Rules
from cards.library.rulebook.refitting import Renames
from cards.library.shapes import BATTLE
from cards.library.validation import lookalike_faults, size_fault
from cards.models import KINDS, MODELS, Edit, Kind, Library, Stored
from cards.models.library import rulebook_of, rules_problems
from cards.models.rows import integers
from cards.models.rulebook import RULEBOOK

from .fingerprints import fingerprint_of
from .outcome import Outcome


@dataclass
class Plan:
    #: The name of a kind of content: a ruleset for its cards, or such as "deck".
    ruleset: str
    edits: list[Edit] = field(default_factory=list)
    #: (primary key, old position, new position) of each card that moves.
    moves: list[tuple[int, int, int]] = field(default_factory=list)
    #: The format to switch to, if it changes.
    format: Format | None = None
    #: What the same change does to other kinds. `together` fills this.
    others: list["Plan"] = field(default_factory=list)
    #: The terms that its rulebook edit renames or drops. History keeps them, for files that still have the old ones.
    renames: Renames = field(default_factory=dict)

    @classmethod
    def between(cls, ruleset: str, current: Sequence[Stored], wanted: Sequence[Stored]) -> Self:
        """The plan that turns one whole library into another, order included."""
        if fault := size_fault(len(wanted)):
            refuse_errors([Problem(f"with this change the library {fault}")])
        plan, remaining = cls(ruleset), {stored.pk: stored for stored in current}
        positions = _positions(current, wanted) if plan.kind.ordered else [0] * len(wanted)
        for stored, position in zip(wanted, positions, strict=True):
            old = remaining.pop(stored.pk, None)
            if old != stored:
                plan.edits.append(Edit(old, replace(stored, position=position)))
            if old and old.position != position:
                plan.moves.append((old.pk, old.position, position))
        plan.edits += (Edit(old, None) for old in remaining.values())
        return plan

    @classmethod
    def together(cls, *plans: "Plan") -> Self:
        """One plan that does all of these, and is checked, recorded and undone as a whole."""
        parts = {name: cls(name) for name in KINDS}
        for part in (part for plan in plans for part in plan.parts):
            parts[part.ruleset].edits += part.edits
            parts[part.ruleset].moves += part.moves
            if part.format:
                parts[BATTLE.ruleset].format = part.format
        filled = [part for part in parts.values() if part]
        if not filled:
            filled = [cls(plans[0].ruleset if plans else BATTLE.ruleset)]
        first, *others = filled
        renames = {term: name for plan in plans for term, name in plan.renames.items()}
        return replace(first, others=list(others), renames=renames)

    def __bool__(self) -> bool:
        return bool(self.edits or self.moves or self.format or any(self.others))

    @property
    def parts(self) -> list["Plan"]:
        """A plan for each kind."""
        return [replace(self, others=[]), *self.others]

    @property
    def kind(self) -> Kind:
        return KINDS[self.ruleset]

    @property
    def model(self) -> Any:
        return self.kind.model

    @property
    def all_edits(self) -> list[Edit]:
        """Those of every kind, as are `added`, `changed` and `removed`. `edits` has only the first kind's."""
        return [edit for part in self.parts for edit in part.edits]

    @property
    def added(self) -> list[Edit]:
        return [edit for edit in self.all_edits if not edit.old]

    @property
    def changed(self) -> list[Edit]:
        return [edit for edit in self.all_edits if edit.old and edit.new]

    @property
    def removed(self) -> list[Edit]:
        return [edit for edit in self.all_edits if not edit.new]

    @property
    def summary(self) -> str:
        sizes: Counter[tuple[str, str, str]] = Counter()
        for part in self.parts:
            for verb, edits in (("added", part.added), ("changed", part.changed), ("removed", part.removed)):
                sizes[part.kind.noun, part.kind.plural, verb] += len(edits)
        phrases = []
        for (noun, plural, verb), size in sizes.items():
            if size:
                subject = noun if noun == RULEBOOK else count(size, noun, plural)
                phrases.append(f"{subject} {verb}")
        return self._sentence(phrases)

    @property
    def headline(self) -> str:
        """The summary, which names the item if there is just one."""
        edits = self.all_edits
        if len(edits) != 1:
            return self.summary
        [edit] = edits
        if not edit.old:
            verb = "added"
        elif edit.new:
            verb = "changed"
        else:
            verb = "removed"
        return self._sentence([f"{edit.latest.card.name} {verb}"])

    def _sentence(self, phrases: list[str]) -> str:
        if any(part.moves for part in self.parts):
            phrases.append("order changed")
        if self.format and not self._has_other_base:
            phrases.append(f"format switched to {self.format}")
        return ", ".join(phrases) or "nothing changed"

    @property
    def _has_other_base(self) -> bool:
        """Whether the rulebook, before or after, extends neither format, which then says nothing about the file."""
        edit = self.rulebook_edit
        if not edit:
            return False
        return any("extends" in side.card.own_rules for side in (edit.old, edit.new) if side)

    @property
    def fingerprint(self) -> str:
        """A digest that is equal for plans that do the same to the same content. It tells a stale preview."""
        contents = [
            (part.ruleset, [(edit.latest.pk, edit.to_json()) for edit in part.edits], part.moves, part.format)
            for part in self.parts
        ]
        return fingerprint_of(contents)

    @property
    def rulebook_edit(self) -> Edit | None:
        return next(iter(self.edits_of(RULEBOOK)), None)

    @property
    def rules(self) -> Rulebook:
        """What cards are checked by once this plan is applied."""
        library, edit = Library.current(), self.rulebook_edit
        return rulebook_of(self.format or library.format, edit.latest.card.own_rules if edit else library.own_rules)

    def edits_of(self, kind_name: str) -> list[Edit]:
        return [edit for part in self.parts if part.ruleset == kind_name for edit in part.edits]

    def untouched_followers(self) -> Iterator[tuple[Kind, Stored]]:
        """The items that go by the rulebook, such as enemies, and that this plan leaves alone. Cards are not listed."""
        for kind in KINDS.values():
            if kind.follows_rulebook:
                edited = {edit.latest.pk for edit in self.edits_of(kind.name)}
                yield from ((kind, stored) for stored in kind.stored() if stored.pk not in edited)

    def outcome(self) -> Outcome:
        return Outcome({part.ruleset: part.edits for part in self.parts}, self.rules)

    def linked(self) -> Self:
        """This plan with each reference as it will stand, and without the edits that then change nothing."""
        outcome, parts = self.outcome(), []
        for part in self.parts:
            edits = (Edit(edit.old, edit.new and outcome.linked(edit.new)) for edit in part.edits)
            parts.append(replace(part, edits=[edit for edit in edits if edit.old != edit.new]))
        return self.together(*parts)

    def check(self) -> None:
        """Refuses a plan after which an item would be invalid, an id there twice, or something in use gone."""
        outcome, changes_rules = self.outcome(), self.format or self.rulebook_edit
        if changes_rules:
            refuse_errors(problem.of(RULEBOOK) for problem in rules_problems(outcome.rules, self.format))
        problems = [problem for part in self.parts for problem in part._invalid(outcome)]
        if changes_rules:
            problems += (*self._unfit_cards(outcome), *self._unfit_content(outcome))
        for part in self.parts:
            problems += (*part._taken_ids(), *part._lookalike_ids(), *self._in_use(part))
            if part.edits:
                problems += part.kind.link_problems(part.edits, outcome.rules)
        refuse_errors(problems)

    def _invalid(self, outcome: Outcome) -> Iterator[Problem]:
        kind = self.kind
        for stored in (edit.new for edit in self.edits if edit.new):
            if not stored.has_passed(outcome.rules):
                yield from (problem.of(kind.owner(stored)) for problem in kind.problems(stored, outcome))
            for gone in (reference for reference in stored.references if not outcome.find(reference)):
                message = f"needs the {KINDS[gone.kind].label} {gone.id}, which is deleted: restore that first"
                yield Problem(message, owner=kind.owner(stored))

    def _unfit_cards(self, outcome: Outcome) -> Iterator[Problem]:
        """What the new rules find wrong with the cards that the plan leaves alone."""
        cards = KINDS[BATTLE.ruleset]
        edited = [edit.latest.pk for edit in self.edits_of(cards.name)]
        # With the 0, which no row has, the list is never empty: SQL's `NOT IN (NULL)` would select nothing.
        untouched = cards.read(cards.rows().exclude(pk__in=integers([0, *edited])))
        if self.rulebook_edit:
            refusal = "cannot change the rulebook so"
        else:
            refusal = f"cannot switch to the {self.format} format"
        for problem in card_problems(cards.name, untouched, outcome.rules):
            yield problem.of(f"{refusal}: stored {problem.owner}")

    def _unfit_content(self, outcome: Outcome) -> Iterator[Problem]:
        """What the new rules find wrong with the other content that the plan leaves alone, such as enemies."""
        for kind, stored in self.untouched_followers():
            owner = f"cannot change the rulebook so: stored {kind.owner(stored)}"
            yield from (problem.of(owner) for problem in kind.problems(stored, outcome))

    def _with_new_ids(self) -> list[Stored]:
        """The items that the plan adds or gives another id, as they will be."""
        found = []
        for edit in self.edits:
            if edit.new and (not edit.old or edit.old.card.id != edit.new.card.id):
                found.append(edit.new)
        return found

    def _untouched_ids(self) -> list[str]:
        edited = {edit.latest.pk for edit in self.edits}
        return [id for id, pk in self.kind.pks_by_id().items() if pk not in edited]

    def _taken_ids(self) -> Iterator[Problem]:
        """A problem for each item that is renamed, or comes back from history, to an id that another has now."""
        returning = [stored for stored in self._with_new_ids() if stored.pk]
        if not returning:
            return
        taken = set(self._untouched_ids())
        for stored in returning:
            if stored.card.id in taken:
                message = f"another {self.kind.noun} has this id now: rename that one first"
                yield Problem(message, owner=self.kind.owner(stored))

    def _lookalike_ids(self) -> Iterator[Problem]:
        """A problem for each new id that differs from another in invisible characters only. Old ones are let be."""
        arriving = self._with_new_ids()
        if not arriving:
            return
        ids = self._untouched_ids() + [edit.new.card.id for edit in self.edits if edit.new]
        faults = lookalike_faults((stored.card.id for stored in arriving), ids)
        for stored in arriving:
            if fault := faults.get(stored.card.id):
                yield Problem(fault, ("id",), owner=self.kind.owner(stored))

    def _in_use(self, part: "Plan") -> Iterator[Problem]:
        """A problem for each item that `part` removes while another uses it.

        Users that the plan rewrites or removes do not count: `_invalid` checks what they refer to afterwards.
        """
        if not (removed := {edit.latest.pk: edit.latest for edit in part.removed}):
            return
        edited = {(each.ruleset, edit.latest.pk) for each in self.parts for edit in each.edits}
        for pk, rows in users_of(part.model, removed).items():
            if users := [row for row in rows if _item_of(row) not in edited]:
                message = f"cannot be removed while it is used: {'; '.join(listing(users, 5))}"
                yield Problem(message, owner=part.kind.owner(removed[pk]))


def card_problems(ruleset: str, cards: Iterable[Stored], format: Rules) -> Iterator[Problem]:
    validate = MODELS[ruleset].shape.validate
    for stored in cards:
        for problem in validate(stored.card, format, draft=stored.draft):
            yield problem.of(f"card {stored.card.id}")


def users_of(model: type[Model], pks: Iterable[int]) -> dict[int, list[Any]]:
    """The rows, such as a deck's entries, that keep each of these items from being deleted."""
    users: dict[int, list[Any]] = {}
    among = integers(pks)
    for relation in model._meta.get_fields(include_hidden=True):
        if getattr(relation, "on_delete", None) is PROTECT:
            link: Any = relation.remote_field
            for row in link.model._base_manager.filter(**{f"{link.name}__in": among}):
                users.setdefault(getattr(row, link.attname), []).append(row)
    return users


def _item_of(row: Model) -> tuple[str, int] | None:
    """The kind and primary key of the item that a row is, or is a part of."""
    for kind in KINDS.values():
        if type(row) is kind.model or type(row) in kind.parts:
            return kind.name, getattr(row, kind.parts.get(type(row), "pk"))
    return None


def _positions(current: Sequence[Stored], wanted: Sequence[Stored]) -> Iterable[int]:
    """A position for each wanted card: those that the kept cards hold, and then new ones.

    Gaps stay, so that a restored card returns to its own.
    """
    kept_pks = {stored.pk for stored in wanted}
    kept = [stored for stored in current if stored.pk in kept_pks]
    end = current[-1].position + 1 if current else 1
    places = [*(stored.position for stored in kept), *range(end, end + len(wanted) - len(kept))]
    if all(a.pk == b.pk for a, b in zip(kept, wanted, strict=False)):
        return places
    return accumulate(places, lambda last, place: max(last + 1, place))  # Rows saved from a shell can share a place.

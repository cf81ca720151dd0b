"""What a write will do, worked out before it does it. Imports, bulk edits, undo and restore all make one."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Self

from django.db.models import PROTECT

from cards.library import Format
from cards.library.problems import Problem, count, listing, refuse_errors
from cards.library.validation import size_fault
from cards.models import MODELS, BaseCard, Edit, Library, Stored
from cards.models.rows import integers


@dataclass
class Plan:
    ruleset: str
    edits: list[Edit] = field(default_factory=list)
    #: (primary key, old position, new position) of each card that moves.
    moves: list[tuple[int, int, int]] = field(default_factory=list)
    #: The format to switch to, if it changes.
    format: Format | None = None

    @classmethod
    def between(cls, ruleset: str, current: Sequence[Stored], wanted: Sequence[Stored]) -> Self:
        """The plan that turns one whole library into another, order included."""
        if fault := size_fault(len(wanted)):
            refuse_errors([Problem(f"with this change the library {fault}")])
        plan, remaining = cls(ruleset), {stored.pk: stored for stored in current}
        for stored, position in zip(wanted, _positions(current, wanted), strict=True):
            old = remaining.pop(stored.pk, None)
            if old != stored:
                plan.edits.append(Edit(old, replace(stored, position=position)))
            if old and old.position != position:
                plan.moves.append((old.pk, old.position, position))
        plan.edits += (Edit(old, None) for old in remaining.values())
        return plan

    def __bool__(self) -> bool:
        return bool(self.edits or self.moves or self.format)

    @property
    def model(self) -> type[BaseCard]:
        return MODELS[self.ruleset]

    @property
    def added(self) -> list[Edit]:
        return [edit for edit in self.edits if not edit.old]

    @property
    def changed(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.old and edit.new]

    @property
    def removed(self) -> list[Edit]:
        return [edit for edit in self.edits if not edit.new]

    @property
    def summary(self) -> str:
        sizes = {"added": len(self.added), "changed": len(self.changed), "removed": len(self.removed)}
        parts = [f"{count(size, 'card')} {verb}" for verb, size in sizes.items() if size]
        parts += ["order changed"] * bool(self.moves) + [f"format switched to {self.format}"] * bool(self.format)
        return ", ".join(parts) or "nothing changed"

    @property
    def headline(self) -> str:
        """The summary, which names the card if there is just one."""
        return self.summary.replace("1 card", self.edits[0].latest.card.name) if len(self.edits) == 1 else self.summary

    @property
    def fingerprint(self) -> str:
        """Equal for plans that do the same to the same cards, so it tells whether a preview still holds."""
        contents = [(edit.latest.pk, edit.to_json()) for edit in self.edits]
        return hashlib.sha256(ascii((self.ruleset, contents, self.moves, self.format)).encode()).hexdigest()

    def check(self) -> None:
        """Refuses a plan that would leave an invalid card or an id twice, or remove one that is in use."""
        refuse_errors((*self._invalid_cards(), *self._taken_ids(), *self._cards_in_use()))

    def _invalid_cards(self) -> Iterator[Problem]:
        cards = [edit.new for edit in self.edits if edit.new]
        format = self.format or Library.current().card_format
        yield from card_problems(self.ruleset, cards, format)
        if self.format:
            untouched = self.model.objects.exclude(pk__in=integers([0, *(edit.latest.pk for edit in self.edits)]))
            for problem in card_problems(self.ruleset, untouched.stored(), format):
                yield problem.of(f"cannot switch to the {format} format: stored {problem.owner}")

    def _taken_ids(self) -> Iterator[Problem]:
        """A card that comes back from history may find that another has its id now."""
        returning = [e.new for e in self.edits if e.new and e.new.pk and not (e.old and e.old.card.id == e.new.card.id)]
        if returning:
            others = self.model.objects.exclude(pk__in=integers(edit.latest.pk for edit in self.edits))
            taken = set(others.values_list("game_id", flat=True))
            for stored in (stored for stored in returning if stored.card.id in taken):
                yield Problem("another card has this id now: rename that one first", owner=f"card {stored.card.id}")

    def _cards_in_use(self) -> Iterator[Problem]:
        removed = {edit.latest.pk: edit.latest.card.id for edit in self.removed}
        for pk, users in users_of(self.model, removed).items():
            yield Problem(
                f"cannot be removed while it is used: {'; '.join(listing(users, 5))}", owner=f"card {removed[pk]}"
            )


def card_problems(ruleset: str, cards: Iterable[Stored], format: Format) -> Iterator[Problem]:
    validate = MODELS[ruleset].shape.validate
    for stored in cards:
        for problem in validate(stored.card, format, draft=stored.draft):
            yield problem.of(f"card {stored.card.id}")


def users_of(model: type[BaseCard], pks: Iterable[int]) -> dict[int, list[Any]]:
    """The rows, such as a deck's entries, that keep each of these cards from being deleted."""
    users: dict[int, list[Any]] = {}
    among = integers(pks)
    for relation in model._meta.get_fields(include_hidden=True):
        if getattr(relation, "on_delete", None) is PROTECT:
            link: Any = relation.remote_field
            for row in link.model._base_manager.filter(**{f"{link.name}__in": among}):
                users.setdefault(getattr(row, link.attname), []).append(row)
    return users


def _positions(current: Sequence[Stored], wanted: Sequence[Stored]) -> Iterable[int]:
    """The places that the kept cards hold, then new ones. Gaps stay, so that a restored card returns to its own."""
    kept_pks = {stored.pk for stored in wanted}
    kept = [stored for stored in current if stored.pk in kept_pks]
    end = current[-1].position + 1 if current else 1
    places = [*(stored.position for stored in kept), *range(end, end + len(wanted) - len(kept))]
    if all(a.pk == b.pk for a, b in zip(kept, wanted, strict=False)):
        return places
    return accumulate(places, lambda last, place: max(last + 1, place))  # Rows saved from a shell can share a place.

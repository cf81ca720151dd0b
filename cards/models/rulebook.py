"""The rulebook as content like any other: one row, with history, undo and restore."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self

from django.db.models import QuerySet

from cards.library import Problem
from cards.library.diff import Difference
from cards.library.rulebook.outline import outline, rulebook_differences

from .battle import Card, Effect
from .documents import Document
from .kinds import Kind, Surroundings
from .library import Library
from .stored import Stored

RULEBOOK = "rulebook"


class LibraryRulebook(Library):
    """Gives the library's `own_rules` permissions and pages of their own. `store.rulebook` changes them."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = RULEBOOK
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        return "Rulebook"


class RulebookDocument(Document):
    @classmethod
    def of(cls, own_rules: Mapping[str, Any]) -> Self:
        return cls({"id": RULEBOOK, "name": "Rulebook", "rules": dict(own_rules)})

    @property
    def own_rules(self) -> dict[str, Any]:
        return dict(self.data["rules"])

    def outline(self) -> Mapping[str, object]:
        return outline(self.own_rules)

    def differences_from(self, old: Self) -> list[Difference]:
        return rulebook_differences(old.own_rules, self.own_rules)


class RulebookKind(Kind):
    name = noun = plural = RULEBOOK
    model = LibraryRulebook

    def read(self, rows: QuerySet[Any]) -> list[Stored]:
        return [Stored(RulebookDocument.of(own_rules), pk=pk) for pk, own_rules in rows.values_list("pk", "own_rules")]

    @contextmanager
    def around_change(self, items: Sequence[Stored]) -> Iterator[None]:
        """The released constraints stand aside before any card is written, and hold again only after the last."""
        has_own_rules = any(stored.card.own_rules for stored in items)
        if has_own_rules:
            self.write(items)
            _mark_rows(has_own_rules=True)
        yield
        if items and not has_own_rules:
            _mark_rows(has_own_rules=False)

    def write(self, items: Sequence[Stored]) -> list[int]:
        for stored in items:
            Library.objects.update(own_rules=stored.card.own_rules)
        return [stored.pk for stored in items]

    def from_json(self, data: Mapping[str, Any], pk: int = 0, position: int = 0) -> Stored:
        return Stored(RulebookDocument.from_json(data), pk=pk)

    def problems(self, stored: Stored, surroundings: Surroundings) -> Iterator[Problem]:
        """Nothing: the plan checks the rulebook that it leads to, which a switch of format changes too."""
        return iter(())


def _mark_rows(*, has_own_rules: bool) -> None:
    for model in (Card, Effect):
        model.objects.exclude(has_own_rules=has_own_rules).update(has_own_rules=has_own_rules)

"""What every row of the card library has in common."""

from collections.abc import Iterable
from typing import Any, ClassVar, Self, TypeVar

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models, transaction
from django.db.models.expressions import RawSQL
from django.dispatch import Signal

from cards.library.definitions import label
from cards.library.problems import Problem
from cards.library.shapes import SHAPES

M = TypeVar("M", bound=models.Model)
RULESET_CHOICES = [(name, shape.label.capitalize()) for name, shape in SHAPES.items()]

#: Sent before the writes that Django has no signal for, with `rows` and `values` for an update.
#: For an insert `rows` is None, and `instances` are the new rows.
pre_bulk_write = Signal()
#: Sent after an insert, with its `instances`.
post_bulk_create = Signal()


def choices(constants: Iterable[str]) -> list[tuple[str, str]]:
    return [(constant, label(constant)) for constant in constants]


def sentence(message: str) -> str:
    """The message with a capital letter, and with a full stop unless it is a question."""
    return f"{message[0].upper()}{message[1:]}{'' if message.endswith('?') else '.'}"


def field_message(problem: Problem) -> str:
    """A problem as it reads beside its field."""
    message = problem.message
    return sentence(f"this {message}" if message.startswith(("is ", "has ", "needs ", "contains ")) else message)


def integers(numbers: Iterable[int]) -> RawSQL:
    """A list for an `in` lookup that may be longer than the database's limit on parameters."""
    return RawSQL(",".join(str(int(number)) for number in numbers) or "NULL", ())


class Position(models.BigIntegerField[int | None, int]):
    """A row saved without a position goes last among its `peers()`."""

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        if getattr(model_instance, self.attname) is None:
            peers = model_instance.peers()  # type: ignore[attr-defined]
            last = peers.aggregate(last=models.Max(self.attname))["last"]
            setattr(model_instance, self.attname, (last or 0) + 1)
        return super().pre_save(model_instance, add)


class LibraryQuerySet(models.QuerySet[M]):
    def among(self, pks: Iterable[int]) -> Self:
        return self.filter(pk__in=integers(pks))

    @transaction.atomic(savepoint=False)
    def update(self, **values: Any) -> int:
        pre_bulk_write.send(self.model, rows=self, values=values)
        return super().update(**values)

    @transaction.atomic
    def bulk_create(self, objs: Iterable[M], *args: Any, **kwargs: Any) -> list[M]:
        instances = list(objs)
        pre_bulk_write.send(self.model, rows=None, instances=instances)
        super().bulk_create(instances, *args, **kwargs)
        post_bulk_create.send(self.model, instances=instances)
        return instances


class LibraryRow(models.Model):
    objects: ClassVar[Any] = LibraryQuerySet.as_manager()

    class Meta:
        abstract = True
        base_manager_name = "objects"  # `card.effects.add()` writes through it.

    def save(self, **kwargs: Any) -> None:
        # The library's token is replaced by a signal, and must change in the same transaction as the row.
        with transaction.atomic():
            super().save(**kwargs)

    def full_clean(self, exclude: Iterable[str] | None = None, *args: Any, **kwargs: Any) -> None:
        """Says each fault once: Django's field checks and `clean()` overlap, and a form excludes what it reported."""
        try:
            super().full_clean(exclude, *args, **kwargs)
        except ValidationError as error:
            kept: dict[str, list[ValidationError]] = {}
            for field, found in error.error_dict.items():
                if field in (exclude or ()):
                    continue
                if field == NON_FIELD_ERRORS:
                    kept[field] = found
                else:
                    kept[field] = _own_errors(found) or found[-1:]
            if kept:
                raise ValidationError(kept) from None


def _own_errors(errors: list[ValidationError]) -> list[ValidationError]:
    """Those that `clean()` raised. Each of Django's own has a code."""
    return [error for error in errors if error.code is None]

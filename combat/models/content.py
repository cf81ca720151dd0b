"""What enemies, decks and encounters share."""

from collections.abc import Iterator
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models

from cards.library import Problem, limits
from cards.library.validation import faults
from cards.library.values import id_fault, line_fault
from cards.models.rows import LibraryRow, field_message
from combat.engine import Json


class CheckedRow(LibraryRow):
    class Meta:
        abstract = True

    def clean(self) -> None:
        if errors := {str(problem.path[0]): field_message(problem) for problem in self.problems()}:
            raise ValidationError(errors)

    def problems(self) -> Iterator[Problem]:
        """What is wrong with this row, each at the name of a field."""
        raise NotImplementedError


class Content(CheckedRow):
    key = models.CharField("id", max_length=limits.NAME, unique=True, help_text="What files and commands call it.")
    name = models.CharField(max_length=limits.NAME)

    class Meta:
        abstract = True
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name

    def problems(self) -> Iterator[Problem]:
        return faults(key=id_fault(self.key), name=line_fault(self.name))

    def to_json(self) -> Json:
        """Its entry in the content file."""
        raise NotImplementedError

    @classmethod
    def write(cls, entry: Json) -> Self:
        """Adds or replaces the row that a checked entry of the content file describes."""
        raise NotImplementedError

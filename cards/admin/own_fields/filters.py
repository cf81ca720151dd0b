"""The battle list's filters that follow the rulebook."""

from copy import copy
from typing import Any, ClassVar

from django.contrib import admin
from django.http import HttpRequest

from cards.library.fields import Choice, Field, Flag, ListOf, Number, Unreadable
from cards.library.rulebook import CardReference, Rulebook
from cards.models import Library
from cards.models.rows import choices
from cards.store.field_index import field_index

from .inputs import option_label

#: So many values of a field are offered. A link may name any other.
_MOST_OFFERED = 25


class ConstantFilter(admin.ChoicesFieldListFilter):
    """By type or by rarity, with the rulebook's in place of the column's."""

    def __init__(self, field: Any, *args: Any, **kwargs: Any) -> None:
        rulebook, field = Library.current().rulebook, copy(field)
        field.choices = choices(rulebook.types if field.name == "type" else rulebook.rarities)
        super().__init__(field, *args, **kwargs)


class _LinkedFilter(admin.SimpleListFilter):
    def has_output(self) -> bool:
        """Also true if only the address names a value: the admin does not apply a filter that it does not show."""
        return super().has_output() or bool(self.value())


class UsesFilter(_LinkedFilter):
    title, parameter_name = "field in use", "uses"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(field.key, field.title) for field in Library.current().rulebook.fields]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        key = self.value()
        return queryset.among(field_index().using(key)) if key else queryset


class FieldFilter(_LinkedFilter):
    field: ClassVar[Field]

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        field = self.field
        if isinstance(field, Flag):
            return [("yes", "Yes"), ("no", "No")]
        offered: list[Any] = []
        if isinstance(field, Choice | ListOf) and field.choices:
            offered = list(field.choices)
        elif isinstance(field, Number | ListOf | CardReference):
            offered = sorted(field_index().commonest(field, _MOST_OFFERED))
        texts = dict.fromkeys(filter(None, (*map(str, offered), self.value())))
        return [(text, text if isinstance(field, CardReference) else option_label(text)) for text in texts]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        if not (text := self.value()):
            return queryset
        try:
            return queryset.among(field_index().matching(self.field, text))
        except Unreadable:
            return queryset.none()


def field_filters(rulebook: Rulebook) -> list[type[admin.SimpleListFilter]]:
    """A filter for each field, as `?field.KEY=VALUE`, and `?uses=KEY`."""
    filters = []
    for field in rulebook.fields:
        attributes = {"field": field, "title": field.title.lower(), "parameter_name": f"field.{field.key}"}
        filters.append(type("FieldFilter", (FieldFilter,), attributes))
    return [*filters, UsesFilter]

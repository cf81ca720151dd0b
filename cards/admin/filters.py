"""The card lists' own filters."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from cards.library import design, duel
from cards.library.effects import effect_types
from cards.models import Library
from cards.models.battle import having_effects
from cards.models.rows import choices
from cards.store.warnings import open_warnings


class WarningFilter(admin.SimpleListFilter):
    title = parameter_name = "warning"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.kinds = open_warnings(model_admin.model.shape.ruleset).kinds
        present = {kind for kinds in set(self.kinds.values()) for kind in kinds}
        return [("any", "Any warning"), *((code, title) for code, title in design.KINDS.items() if code in present)]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        if not (kind := self.value()):
            return queryset
        return queryset.among(pk for pk, kinds in self.kinds.items() if kind == "any" or kind in kinds)


class EffectFilter(admin.SimpleListFilter):
    title = parameter_name = "effect"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return choices(effect_types(Library.current().rulebook))

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        effect = self.value()
        return queryset.filter(having_effects(effect)) if effect else queryset


class ElementFilter(admin.SimpleListFilter):
    title = parameter_name = "element"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return choices(duel.ELEMENTS)

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(elements__contains=self.value() or "")


class ViewFilter(admin.SimpleListFilter):
    """Filters nothing. As a filter, the choice of the gallery survives searching, paging and editing a card."""

    title = parameter_name = "view"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("gallery", "Gallery")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset

    def choices(self, changelist: Any) -> Any:
        table, gallery = super().choices(changelist)
        return [table | {"display": "Table"}, gallery]

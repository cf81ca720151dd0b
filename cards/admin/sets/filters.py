"""The card lists' filter by set."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

#: No set has this name, as none starts with a space.
_NO_SET = " none"


class SetFilter(admin.SimpleListFilter):
    title = parameter_name = "set"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        names = model_admin.model.objects.set_names()
        asked = self.value()
        if asked and asked != _NO_SET and asked not in names:
            names.append(asked)  # A link to a set that is empty by now must show no cards, and not all of them.
        if not names:
            return []
        return [*((name, name) for name in names), (_NO_SET, "In no set")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        if not (name := self.value()):
            return queryset
        return queryset.filter(card_set="") if name == _NO_SET else queryset.in_set(name)

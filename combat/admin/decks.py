from typing import Any

from django.contrib import admin
from django.db.models import QuerySet, Sum
from django.http import HttpRequest

from combat.models import Deck, DeckEntry
from combat.models.decks import CARD_FIELDS, deck_size_fault

from .base import CountedRows, RowsInline, RulesetAdmin


class Entries(CountedRows):
    def fault(self, rows: list[dict[str, Any]]) -> str | None:
        return deck_size_fault(self.instance.ruleset, sum(row["count"] for row in rows))


class EntryInline(RowsInline):
    model = DeckEntry
    formset = Entries
    autocomplete_fields = tuple(CARD_FIELDS.values())  # A library can be too long for a menu.
    verbose_name, verbose_name_plural = "card", "cards"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        ruleset = RulesetAdmin.ruleset(request, obj)
        return [CARD_FIELDS[ruleset], "count", *(["upgraded"] if ruleset == "battle" else [])]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("deck", *CARD_FIELDS.values())


@admin.register(Deck)
class DeckAdmin(RulesetAdmin):
    fields = ("name", "key", "ruleset", "opened_as")
    inlines = [EntryInline]
    list_display = ("name", "key", "ruleset", "size")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        decks: QuerySet[Any] = super().get_queryset(request).annotate(size=Sum("entries__count"))
        return decks.order_by("pk")

    @admin.display(description="cards", ordering="size")
    def size(self, deck: Any) -> int:
        return deck.size or 0

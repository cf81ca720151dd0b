from functools import cached_property
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet, Sum
from django.http import HttpRequest

from cards.admin.bulk import NUMBERS
from cards.models import MODELS, BaseCard
from combat.models import Deck, DeckEntry
from combat.models.decks import CARD_FIELDS, deck_size_fault

from .base import RulesetAdmin, primary_keys
from .card_picker import CardChoice, CardPicker, ChosenCard
from .deck_faces import faces_view, numbers_of
from .rows import CountedRows, RowsInline


class Entries(CountedRows):
    @property
    def ruleset(self) -> str:
        """The ruleset of the rows' cards. It is read off the form, since a new deck has none yet."""
        return next(ruleset for ruleset, name in CARD_FIELDS.items() if name in self.form.base_fields)

    @property
    def number(self) -> str:
        return NUMBERS[self.ruleset]

    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        name = CARD_FIELDS[self.ruleset]
        field = form.fields[name]
        field.known, form.picker = self.chosen_cards, form[name]
        chosen = form.data.get(form.add_prefix(name)) if form.is_bound else form.initial.get(name)
        if card := self.chosen_cards.get(str(chosen)):
            field.widget = ChosenCard(card)
            form.card_row, form.numbers = card, numbers_of(card)

    @cached_property
    def chosen_cards(self) -> dict[str, BaseCard]:
        """The cards of all rows, by their primary key as text."""
        if not self.is_bound:
            return {str(entry.chosen.pk): entry.chosen for entry in self.get_queryset()}
        name = CARD_FIELDS[self.ruleset]
        typed = [value for key, value in self.data.items() if key.endswith(f"-{name}")]
        return {str(card.pk): card for card in MODELS[self.ruleset].objects.among(primary_keys(typed))}

    def fault(self, rows: list[dict[str, Any]]) -> str | None:
        return deck_size_fault(self.instance.ruleset, sum(row["count"] for row in rows))


class EntryInline(RowsInline):
    model = DeckEntry
    formset = Entries
    verbose_name, verbose_name_plural = "card", "cards"
    template = "admin/combat/deck/entries.html"

    class Media:
        css = {"all": ["combat/deck-editor.css"]}

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name in CARD_FIELDS.values():
            picker = CardPicker(db_field, self.admin_site, attrs={"aria-label": "Card"})
            kwargs |= {"form_class": CardChoice, "widget": picker}
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        ruleset = RulesetAdmin.ruleset(request, obj)
        fields = [CARD_FIELDS[ruleset], "count"]
        if ruleset == "battle":
            fields.append("upgraded")
        return fields

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("deck", *CARD_FIELDS.values())


@admin.register(Deck)
class DeckAdmin(RulesetAdmin):
    fields = ("name", "key", "ruleset", "opened_as")
    inlines = [EntryInline]
    list_display = ("name", "key", "ruleset", "size")

    def own_views(self) -> dict[str, Any]:
        return super().own_views() | {"faces": faces_view}

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        decks: QuerySet[Any] = super().get_queryset(request).annotate(size=Sum("entries__count"))
        return decks.order_by("pk")

    @admin.display(description="cards", ordering="size")
    def size(self, deck: Any) -> int:
        return deck.size or 0

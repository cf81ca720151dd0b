"""The Gwent and duel cards."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import admin

from cards.library import duel
from cards.library.fields import Choice, Flag, ListOf, Number, Text
from cards.models import BaseCard, DuelCard, GwentCard
from cards.models.rows import choices

from .cards import BaseCardAdmin
from .filters import ElementFilter, ViewFilter, WarningFilter
from .forms import CardForm
from .sets.filters import SetFilter


class DeclaredCardAdmin(BaseCardAdmin):
    """Its form, its list's columns and its filters follow from the card's declared fields."""

    #: By column: what stands for it in the list, and among the filters.
    shown_as: Mapping[str, str] = {}
    filtered_by: Mapping[str, type[admin.SimpleListFilter]] = {}

    def __init__(self, model: type[BaseCard], admin_site: admin.AdminSite) -> None:
        own = model.own_fields()
        short = [each.column for each in own if not isinstance(each.field, Text | ListOf)]
        self.card_fields = (tuple(short), *(each.column for each in own if each.column not in short))
        listed = [each.column for each in own if not isinstance(each.field, Text)]
        self.list_display = ("name", "game_id", *(self.shown_as.get(column, column) for column in listed), "status")
        filtered = [each.column for each in own if isinstance(each.field, Choice | Flag | Number | ListOf)]
        self.list_filter = (  # type: ignore[misc]  # The stubs allow it only on the class.
            ViewFilter,
            WarningFilter,
            SetFilter,
            *(self.filtered_by.get(name, name) for name in filtered),
            "draft",
        )
        super().__init__(model, admin_site)


@admin.register(GwentCard)
class GwentCardAdmin(DeclaredCardAdmin):
    pass


class DuelCardForm(CardForm):
    elements = forms.MultipleChoiceField(
        choices=choices(duel.ELEMENTS),
        widget=forms.CheckboxSelectMultiple({"class": "inline"}),
        help_text=DuelCard._meta.get_field("elements").help_text,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["elements"] = self.initial.get("elements", "").split()

    def clean_elements(self) -> str:
        """The ticked elements as the column has them. The card's own keep their order, which boxes cannot show."""
        ticked = self.cleaned_data["elements"]
        return " ".join(element for element in dict.fromkeys([*self.initial["elements"], *ticked]) if element in ticked)


@admin.register(DuelCard)
class DuelCardAdmin(DeclaredCardAdmin):
    form = DuelCardForm
    shown_as = {"elements": "elements_"}
    filtered_by = {"elements": ElementFilter}

    @admin.display(description="elements", ordering="elements")
    def elements_(self, card: DuelCard) -> str:
        return card.elements.title().replace(" ", ", ")

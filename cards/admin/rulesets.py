"""The Gwent and duel cards."""

from typing import Any

from django import forms
from django.contrib import admin

from cards.library import duel
from cards.models import DuelCard, GwentCard
from cards.models.rows import choices

from .cards import BaseCardAdmin
from .filters import ElementFilter, ViewFilter, WarningFilter
from .forms import CardForm


@admin.register(GwentCard)
class GwentCardAdmin(BaseCardAdmin):
    list_display = ("name", "game_id", "type", "strength", "ability", "status")
    list_filter = (ViewFilter, WarningFilter, "type", "ability", "strength", "draft")
    card_fields = (("type", "strength", "ability"),)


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
        """Those that the card had keep their order, which checkboxes cannot show."""
        ticked = self.cleaned_data["elements"]
        return " ".join(element for element in dict.fromkeys([*self.initial["elements"], *ticked]) if element in ticked)


@admin.register(DuelCard)
class DuelCardAdmin(BaseCardAdmin):
    form = DuelCardForm
    list_display = ("name", "game_id", "level", "elements_", "status")
    list_filter = (ViewFilter, WarningFilter, "level", ElementFilter, "draft")
    card_fields = ("level", "elements")

    @admin.display(description="elements", ordering="elements")
    def elements_(self, card: DuelCard) -> str:
        return card.elements.title().replace(" ", ", ")

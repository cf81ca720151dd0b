"""The choice of a card in a deck's row. Django's own takes a query for each row, to show it and again to save it."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.admin.widgets import AutocompleteSelect
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString

from cards.models import BaseCard


class CardChoice(forms.ModelChoiceField[Any]):
    #: The cards of all rows, by their primary key as text. The formset reads them at once.
    known: Mapping[str, BaseCard] = {}

    def to_python(self, value: Any) -> Any:
        if value in self.empty_values:
            return None
        if str(value) not in self.known:
            raise forms.ValidationError("This card has been deleted. Choose another, or remove the row.")
        return self.known[str(value)]


class CardPicker(AutocompleteSelect):
    """Searches as one types, since a library can be too long for a menu."""

    def optgroups(self, name: str, value: Any, attr: Any = None) -> list[Any]:
        known = self.choices.field.known
        options = [self.create_option(name, "", "", False, 0)]
        options += (self.create_option(name, pk, str(known[pk]), True, 1) for pk in value if pk in known)
        return [(None, options, 0)]


class ChosenCard(forms.Select):
    """Stands in for the picker of a filled row until that is scrolled to, when `deck-editor.js` puts one there.

    A thousand pickers take seconds to render, and a browser over a minute to set up.
    """

    def __init__(self, card: BaseCard) -> None:
        super().__init__()
        self.card = card

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        select = '<select class="chosen-card" name="{}"{}><option value="{}" selected>{}</option></select>'
        return format_html(select, name, flatatt(attrs or {}), self.card.pk, self.card)

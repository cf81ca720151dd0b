"""The input that takes a set's name."""

from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from cards.library import limits
from cards.library.problems import Problem
from cards.library.values import id_fault
from cards.models import BaseCard
from cards.models.rows import field_message


class SetInput(forms.TextInput):
    """Suggests the sets that there are, and takes a new one too."""

    def __init__(self, model: type[BaseCard]) -> None:
        super().__init__({"list": "set-names", "class": "vTextField"})
        self.model = model

    def render(self, *args: Any, **kwargs: Any) -> SafeString:
        options = format_html_join("", '<option value="{}">', ((name,) for name in self.model.objects.set_names()))
        return format_html('{}<datalist id="set-names">{}</datalist>', super().render(*args, **kwargs), options)


class SetField(forms.CharField):
    def __init__(self, model: type[BaseCard], help_text: str = "") -> None:
        super().__init__(
            label="Set", required=False, max_length=limits.NAME, widget=SetInput(model), help_text=help_text
        )

    def validate(self, value: str) -> None:
        if value and (fault := id_fault(value)):
            raise forms.ValidationError(field_message(Problem(fault)))

"""The input for each kind of declared field: how it shows a value, and how it reads what was typed."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

from django import forms
from django.utils.html import format_html
from django.utils.safestring import SafeString

from cards.library.definitions import label
from cards.library.fields import AnyJson, Choice, Field, Flag, Line, ListOf, Number, Path, Unreadable
from cards.library.fields.structures import typed_json
from cards.library.frozen import json_text, thawed
from cards.library.rulebook import CardReference
from cards.library.values import unix_lines

INHERITED = "As on the card"


def name_for(key: str) -> str:
    """The key as a part of an input's name, in letters, digits and `_` only."""
    return re.sub(r"[^A-Za-z0-9]", lambda found: f"_{ord(found[0]):x}_", key)


def key_in(name: str) -> str:
    """The reverse of `name_for`."""
    return re.sub(r"_([0-9a-f]{1,5})_", lambda found: chr(int(found[1], 16)), name).encode(errors="replace").decode()


def option_label(choice: str) -> str:
    return label(choice) if choice.isupper() else choice


@dataclass(frozen=True)
class Input:
    """Text of any number of lines. All inputs post text, and `None` stands for a key that is left out."""

    field: Field
    #: In a partial upgrade, where blank means that the card's value stays.
    inherits: bool = False

    #: A part of the input's name, so that what was typed for one kind is never read as another.
    kind: ClassVar[str] = "text"
    #: What a blank input means where the field cannot just be left out.
    blank: ClassVar[Any] = ""

    @property
    def name(self) -> str:
        return f"{self.kind}-{name_for(self.field.key)}"

    @property
    def hint(self) -> str:
        return ""

    def widget(self, text: str) -> forms.Widget:
        return forms.Textarea({"rows": 2})

    def shown(self, value: Any) -> str:
        """The input's text for a card's value. One that it lacks shows as the default."""
        value = thawed(self.field.default) if value is None else value
        return "" if value is None else unix_lines(self.written(value))

    def written(self, value: Any) -> str:
        return str(value)

    def value(self, text: str) -> Any:
        """The JSON value for what was typed. Raises Unreadable."""
        if text.strip():
            return self.read(text)
        return self.blank if self.field.required or self.field.default else None

    def edited(self, text: str, first: Any) -> Any:
        """The JSON value for what was typed over the value `first`. Raises Unreadable."""
        return self.value(text)

    def read(self, text: str) -> Any:
        return text


class LineInput(Input):
    kind, blank = "line", None

    def widget(self, text: str) -> forms.Widget:
        return forms.TextInput()


class CardInput(LineInput):
    kind = "card"

    def widget(self, text: str) -> forms.Widget:
        return forms.TextInput({"list": "card-ids", "autocomplete": "off", "placeholder": "A card's id"})

    def read(self, text: str) -> Any:
        return text.strip()


class NumberInput(Input):
    kind, blank = "number", None

    def widget(self, text: str) -> forms.Widget:
        return forms.NumberInput()

    def read(self, text: str) -> Any:
        return self.field.from_cell(text)


class ChoiceInput(Input):
    field: Choice
    kind, blank = "choice", None

    def widget(self, text: str) -> forms.Widget:
        offered = dict.fromkeys(filter(None, (*self.field.choices, text)))
        nothing = INHERITED if self.inherits else "—"
        return forms.Select(choices=[("", nothing), *((choice, option_label(choice)) for choice in offered)])


class FlagInput(Input):
    kind = "flag"

    def widget(self, text: str) -> forms.Widget:
        return forms.Select(choices=[("", INHERITED), ("yes", "Yes"), ("no", "No")]) if self.inherits else Tick()

    def written(self, value: Any) -> str:
        if value:
            return "yes"
        return "no" if self.inherits else ""

    def value(self, text: str) -> Any:
        if text:
            return self.field.from_cell(text)
        return False if self.field.required or self.field.default else None


class LinesInput(Input):
    """A list with an item on each line, or as JSON where lines would not read back the same."""

    field: ListOf
    kind, blank = "list", ()

    @property
    def hint(self) -> str:
        among = f" Any of: {', '.join(self.field.choices)}." if self.field.choices else ""
        emptied = " Write [] for none." if self.inherits else ""
        return f"One on each line.{among}{emptied}"

    def written(self, value: Any) -> str:
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            return json_text(value)
        text = "\n".join(value)
        is_plain = not text.lstrip().startswith("[") and "\r" not in text and self.read(text) == value
        return text if is_plain and (value or not self.inherits) else json_text(value)

    def read(self, text: str) -> Any:
        if not text.lstrip().startswith("["):
            return [line.strip() for line in text.split("\n") if line.strip()]
        try:
            return typed_json(text)
        except Unreadable as error:
            raise Unreadable(f'a list that starts with [ is read as JSON, such as ["[a]", "b"]: {error}') from error


class TicksInput(LinesInput):
    """A list of choices. What is ticked posts as lines, in the order of the choices."""

    kind = "ticks"

    @property
    def hint(self) -> str:
        return ""

    def widget(self, text: str) -> forms.Widget:
        offered = dict.fromkeys(filter(None, (*self.field.choices, *text.split("\n"))))
        return Ticks(choices=[(choice, option_label(choice)) for choice in offered])

    def written(self, value: Any) -> str:
        return "\n".join(choice for choice in self.field.choices if isinstance(value, list) and choice in value)

    def read(self, text: str) -> Any:
        return text.split("\n")

    def edited(self, text: str, first: Any) -> Any:
        """The ticked items. Boxes show no order or repeat, so what stays ticked keeps both, and new ticks come last."""
        ticked = self.value(text)
        before = thawed(self.field.default) if first is None else first
        if not ticked or not isinstance(before, list):
            return ticked
        return [item for item in before if item in ticked] + [item for item in ticked if item not in before]


class JsonInput(Input):
    kind, blank = "json", None

    @property
    def hint(self) -> str:
        return 'As JSON, such as {"x": 1} or "text".'

    def widget(self, text: str) -> forms.Widget:
        return forms.Textarea({"rows": 2, "spellcheck": "false"})

    def written(self, value: Any) -> str:
        return json_text(value)

    def read(self, text: str) -> Any:
        return typed_json(text)


def input_for(field: Field, *, inherits: bool = False) -> Input:
    if isinstance(field, ListOf) and field.choices and not inherits:
        return TicksInput(field)
    for field_class, input_class in _INPUTS.items():
        if isinstance(field, field_class):
            return input_class(field, inherits)
    return Input(field, inherits)


_INPUTS: dict[type[Field], type[Input]] = {
    Flag: FlagInput,
    Number: NumberInput,
    Choice: ChoiceInput,
    ListOf: LinesInput,
    CardReference: CardInput,
    Line: LineInput,
    Path: LineInput,
    AnyJson: JsonInput,
}


def _always_posted(name: str, html: SafeString) -> SafeString:
    """The boxes after a blank hidden input. Without it, empty boxes would look like a page that lacks the field."""
    return format_html('<input type="hidden" name="{}" value="">{}', name, html)


class Tick(forms.CheckboxInput):
    def __init__(self) -> None:
        super().__init__(check_test=lambda text: text == "yes")

    def format_value(self, value: Any) -> str:
        return "yes"

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return data.get(name)

    def render(self, name: str, *args: Any, **kwargs: Any) -> SafeString:
        return _always_posted(name, super().render(name, *args, **kwargs))


class Ticks(forms.CheckboxSelectMultiple):
    def format_value(self, value: Any) -> list[str]:  # type: ignore[override]  # As in Django's ChoiceWidget.
        return str(value or "").split("\n")

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        return "\n".join(filter(None, data.getlist(name)))

    def render(self, name: str, *args: Any, **kwargs: Any) -> SafeString:
        return _always_posted(name, super().render(name, *args, **kwargs))

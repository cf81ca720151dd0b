"""The inputs that the rulebook's forms share, and those that declare a field or a parameter."""

from dataclasses import replace
from typing import Any

from django import forms

from cards.library import Rulebook
from cards.library.fields import Unreadable
from cards.library.fields.structures import typed_json
from cards.library.frozen import frozen, json_text, thawed
from cards.library.rulebook import FieldDeclaration
from cards.library.rulebook.declarations import KINDS


class OptionalText(forms.CharField):
    """Optional text, which is None when it is blank."""

    def __init__(self, rows: int = 0, **options: Any) -> None:
        if rows:
            options["widget"] = forms.Textarea({"rows": rows})
        super().__init__(required=False, empty_value=None, **options)

    def to_python(self, value: Any) -> Any:
        text = super().to_python(value)
        return text and text.replace("\r\n", "\n")


class Lines(OptionalText):
    """A tuple of texts, typed one to a line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(rows=3, **options)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, tuple) else value

    def to_python(self, value: Any) -> Any:
        lines = (super().to_python(value) or "").split("\n")
        return tuple(line.strip() for line in lines if line.strip())

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(self.to_python(self.prepare_value(initial)) != self.to_python(data))


#: The kinds that have each input that not all of them have. The page shows an input only for those.
KINDS_WITH = {"choices": ("choice", "list"), "min": ("number",), "max": ("number",)} | {
    f"default_{kind}": (kind,) for kind in KINDS
}


class KeyInputs(forms.Form):
    key = forms.CharField(help_text="As the game's file spells it.")
    kind = forms.ChoiceField(choices=list(KINDS.items()), initial="flag")
    label = OptionalText(help_text="What forms call it, if not its key.")
    help = OptionalText(rows=2, help_text="Shown under it on a card's form.")
    choices = Lines(help_text="One to a line. A list without any takes any text.")
    min = forms.IntegerField(label="Least", required=False)
    max = forms.IntegerField(label="Most", required=False)
    default_flag = forms.BooleanField(label="Yes by default", required=False)
    default_number = forms.IntegerField(label="Default", required=False)
    default_text = OptionalText(label="Default", rows=2)
    default_choice = OptionalText(label="Default", widget=forms.Select)
    default_list = Lines(label="Default", help_text="One to a line.")
    default_card = OptionalText(label="Default", help_text="A card's id.")
    default_status = OptionalText(label="Default", widget=forms.Select)
    default_json = OptionalText(label="Default", rows=2, help_text="A JSON value, as the game's file would have it.")
    required = forms.BooleanField(required=False, help_text="Cards that lack it get the default written in.")

    def prepare(self, declared: FieldDeclaration | None, rulebook: Rulebook) -> None:
        self.declared = declared
        if declared:
            self.initial.update({name: getattr(declared, name) for name in self.fields if hasattr(declared, name)})
            if (default := declared.default) is not None:
                as_typed = json_text(thawed(default)) if declared.kind == "json" else default
                self.initial[f"default_{declared.kind}"] = as_typed
        choices = self["choices"].value() or ()
        for name, options in (("default_choice", choices), ("default_status", rulebook.statuses)):
            names = options.splitlines() if isinstance(options, str) else options
            self.fields[name].widget.choices = [("", "None"), *((each.strip(), each) for each in names)]
        for name, kinds in KINDS_WITH.items():
            self.fields[name].widget.attrs["data-kinds"] = " ".join(kinds)

    def clean(self) -> None:
        """What was typed for another kind is out of sight, and counts for nothing."""
        kind = self.cleaned_data.get("kind")
        for name, kinds in KINDS_WITH.items():
            if kind not in kinds:
                self.errors.pop(name, None)
                self.cleaned_data[name] = () if name == "choices" else None
        if text := self.cleaned_data.get("default_json"):
            try:
                self.cleaned_data["default_json"] = frozen(typed_json(text))
            except Unreadable as error:
                self.add_error("default_json", str(error))

    def key_declaration(self) -> FieldDeclaration:
        data, old = self.cleaned_data, self.declared
        name = self.input_for("default")
        if old and old.kind == data["kind"] and name not in self.changed_data:
            default = old.default
        elif data["kind"] in ("flag", "list"):  # An empty box or list is no default.
            default = data[name] or None
        else:
            default = data[name]
        base = old or FieldDeclaration(data["key"], data["kind"])
        return replace(base, default=default, **{key: value for key, value in data.items() if hasattr(base, key)})

    def input_for(self, key: object) -> str:
        return f"default_{self.cleaned_data.get('kind')}" if key == "default" else str(key)

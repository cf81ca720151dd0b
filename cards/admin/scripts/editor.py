"""The form field for a script, and its widget."""

from typing import Any

from django import forms

from cards.library.rulebook.script_fields import ScriptText


class ScriptEditor(forms.Textarea):
    """A textarea with line numbers, errors as you type and the names in scope. The page needs the form's `media`.

    `place` says where the script stands, and is a key of `checking.PLACES`.
    """

    template_name = "admin/cards/scripts/editor.html"

    class Media:
        css = {"all": ("cards/scripts/editor.css",)}
        js = (forms.Script("cards/scripts/editor.js", type="module"),)

    def __init__(self, place: str, rows: int = 1, attrs: dict[str, Any] | None = None) -> None:
        as_code = {"spellcheck": "false", "autocapitalize": "off", "autocomplete": "off", "wrap": "off"}
        super().__init__({"rows": rows, "data-place": place, **as_code, **(attrs or {})})

    def format_value(self, value: Any) -> str | None:
        return super().format_value("\n".join(value) if isinstance(value, tuple | list) else value)


class ScriptInput(forms.CharField):
    """An optional script, cleaned to None, one line, or a tuple of lines. Whatever owns the script compiles it."""

    def __init__(self, place: str, rows: int = 1, **options: Any) -> None:
        super().__init__(required=False, strip=False, widget=ScriptEditor(place, rows), **options)

    def to_python(self, value: Any) -> ScriptText | None:  # type: ignore[override]
        text = "\n".join(value) if isinstance(value, tuple | list) else super().to_python(value) or ""
        lines = tuple(text.replace("\r\n", "\n").rstrip().split("\n"))
        if len(lines) > 1:
            return lines
        return lines[0] or None

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)

"""The script editor: a form field, its widget, and the route that checks a script as it is typed."""

from .editor import ScriptEditor, ScriptInput

__all__ = ["ScriptEditor", "ScriptInput"]

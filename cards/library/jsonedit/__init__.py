"""Changes the values in a JSON text, and leaves the rest of the text as it is. It knows nothing of cards."""

from .editing import edit_json

__all__ = ["edit_json"]

"""Cards as cells that can be typed over. A column is one of the search's keys."""

from .editing import edited_card, kept_value, text_warnings
from .showing import cell_text, is_editable

__all__ = ["cell_text", "edited_card", "is_editable", "kept_value", "text_warnings"]

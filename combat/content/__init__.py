"""Enemies, decks and encounters, to and from files."""

from .transfer import Imported, export_content, import_content, is_content_file

__all__ = ["Imported", "export_content", "import_content", "is_content_file"]

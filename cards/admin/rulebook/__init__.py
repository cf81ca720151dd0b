"""The Rulebook pages. Importing this registers their admin."""

from . import routes

__all__ = ["routes"]

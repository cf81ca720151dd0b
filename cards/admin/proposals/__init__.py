"""The list of proposals, and each one's page."""

from . import routes

__all__ = ["routes"]

"""Patch notes in Markdown: what changed in a player's words, then what a programmer must know."""

from .cards import NOTHING, patch_notes

__all__ = ["NOTHING", "patch_notes"]

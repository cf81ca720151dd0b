"""Combos and loops: as a user asks for them, and as they are worded, drawn and replayed."""

"""Decks against encounters: as a user asks for the grid, and as it is worded and drawn."""

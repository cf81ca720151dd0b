from . import decks, encounters, enemies

__all__ = ["decks", "encounters", "enemies"]

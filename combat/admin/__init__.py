from . import decks, encounters, enemies, reports

__all__ = ["decks", "encounters", "enemies", "reports"]

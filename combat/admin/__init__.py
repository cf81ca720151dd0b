from . import campaigns, decks, encounters, enemies, reports

__all__ = ["campaigns", "decks", "encounters", "enemies", "reports"]

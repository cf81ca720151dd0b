from .content import Content
from .decks import Deck, DeckEntry
from .encounters import Encounter, EncounterEnemy
from .enemies import Enemy, EnemyMove
from .sessions import CombatSession

__all__ = ["CombatSession", "Content", "Deck", "DeckEntry", "Encounter", "EncounterEnemy", "Enemy", "EnemyMove"]

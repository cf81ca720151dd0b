from .content import Content
from .decks import Deck, DeckEntry
from .encounters import Encounter, EncounterEnemy
from .enemies import Enemy, EnemyMove
from .reports import BalanceReport
from .sessions import CombatSession

__all__ = [
    "BalanceReport",
    "CombatSession",
    "Content",
    "Deck",
    "DeckEntry",
    "Encounter",
    "EncounterEnemy",
    "Enemy",
    "EnemyMove",
]

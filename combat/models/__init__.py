from cards.models.kinds import register

from .content import Content, ContentKind
from .decks import Deck, DeckEntry
from .encounters import Encounter, EncounterEnemy
from .enemies import Enemy, EnemyMove
from .reports import BalanceReport
from .sessions import CombatSession

register(ContentKind(Enemy), ContentKind(Deck), ContentKind(Encounter))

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

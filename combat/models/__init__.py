from cards.models.kinds import register

from .campaigns import Campaign, PoolEntry
from .content import Content, ContentKind
from .decks import Deck, DeckEntry
from .encounters import Encounter, EncounterEnemy
from .enemies import Enemy, EnemyMove
from .reports import BalanceReport
from .runs import CampaignRun, RunFight
from .sessions import CombatSession

register(ContentKind(Enemy), ContentKind(Deck), ContentKind(Encounter), ContentKind(Campaign))

__all__ = [
    "BalanceReport",
    "Campaign",
    "CampaignRun",
    "CombatSession",
    "Content",
    "Deck",
    "DeckEntry",
    "Encounter",
    "EncounterEnemy",
    "Enemy",
    "EnemyMove",
    "PoolEntry",
    "RunFight",
]

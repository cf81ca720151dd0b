"""Cards as plain, frozen data, with their rules and their file format. Needs no Django."""

from .definitions import CardDefinition, CardType, EffectDefinition, Format, Rarity, Target, UpgradeDefinition
from .problems import CardLoadError, Problem
from .reader import load_cards
from .rulebook import Rulebook, load_rulebook
from .service import CardLibrary, CardService
from .writer import dump_cards

__all__ = [
    "CardDefinition",
    "CardLibrary",
    "CardLoadError",
    "CardService",
    "CardType",
    "EffectDefinition",
    "Format",
    "Problem",
    "Rarity",
    "Rulebook",
    "Target",
    "UpgradeDefinition",
    "dump_cards",
    "load_cards",
    "load_rulebook",
]

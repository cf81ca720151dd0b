"""The one way to change cards (`change`), and the ways to read them."""

from .plan import Plan
from .reading import DatabaseCards, all_cards, prepared
from .writing import change, locked

__all__ = ["DatabaseCards", "Plan", "all_cards", "change", "locked", "prepared"]

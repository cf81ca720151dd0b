"""The one way to change cards (`change`), and the ways to read them."""

from .plan import Plan
from .reading import DatabaseCards, all_cards, prepared
from .writing import Writer, change, locked

__all__ = ["DatabaseCards", "Plan", "Writer", "all_cards", "change", "locked", "prepared"]

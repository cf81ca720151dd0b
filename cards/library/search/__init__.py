"""The query language of the card list, the API and `cards find`: `rarity:common cost=1 damage>6`."""

from .catalogue import Catalogue
from .keys import Entry, Key, Keys, Kind, card_keys
from .meaning import find
from .syntax import QueryError, parse

__all__ = ["Catalogue", "Entry", "Key", "Keys", "Kind", "QueryError", "card_keys", "find", "parse"]

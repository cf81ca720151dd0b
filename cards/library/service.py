"""Looking cards up, wherever they are kept."""

from collections.abc import Iterable
from typing import Generic, Protocol, runtime_checkable

from typing_extensions import TypeVar

from .definitions import CardDefinition
from .problems import refuse_errors
from .rulebook import Rules
from .shapes import Definition, validate_cards

D_co = TypeVar("D_co", bound=Definition, covariant=True, default=CardDefinition)


@runtime_checkable
class CardService(Protocol[D_co]):
    def get_card(self, card_id: str | None) -> D_co | None:
        """The card with exactly this id, or None."""

    def get_all_cards(self) -> tuple[D_co, ...]:
        """Every card, in the library's order."""


class CardLibrary(Generic[D_co]):
    """A CardService in memory. Raises CardLoadError for a duplicate id, or a card that the rulebook refuses.

    Without a rulebook, it takes the cards of either released format.
    """

    def __init__(self, cards: Iterable[D_co], rulebook: Rules = None) -> None:
        self._cards = tuple(cards)
        refuse_errors(validate_cards(self._cards, rulebook))
        self._by_id: dict[str | None, D_co] = {card.id: card for card in self._cards}

    def get_card(self, card_id: str | None) -> D_co | None:
        return self._by_id.get(card_id)

    def get_all_cards(self) -> tuple[D_co, ...]:
        return self._cards

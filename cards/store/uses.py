"""Where a card is used: by the rows of other content, and by whatever names its id."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Model

from cards.library.rulebook.references import References
from cards.library.rulebook.script_renames import cards_in_scripts
from cards.models import KINDS, BaseCard, Card, Library, kind_of
from cards.models.rulebook import RULEBOOK

from .plan import Plan
from .reading import all_cards


@dataclass(frozen=True)
class Use:
    #: The item that uses the card.
    model: type[Model]
    pk: int
    name: str
    #: Such as "3 copies".
    how: str


def naming(card: BaseCard) -> Iterator[Use]:
    """The cards, enemies and scripts that name its id. Only a battle card can be named."""
    library = Library.current()
    if not isinstance(card, Card) or library.rulebook.is_format:
        return
    rulebook, cards = library.rulebook, kind_of(Card)
    if references := References(rulebook):
        for stored in all_cards(cards.name):
            if any(mention.id == card.game_id for mention in references.on(stored.card, defaults=True)):
                yield Use(Card, stored.pk, stored.card.name, "card that names it")
    for kind, stored in Plan(cards.name).untouched_followers():
        if card.game_id in kind.cards_named(stored, rulebook):
            yield Use(kind.model, stored.pk, stored.card.name, f"{kind.noun} that names it")
    for place in dict.fromkeys(place for card_id, place in cards_in_scripts(rulebook) if card_id == card.game_id):
        yield Use(KINDS[RULEBOOK].model, library.pk, "Rulebook", f"the {place}")

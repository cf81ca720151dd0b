"""A card's new id changes the decks that list it, and the patch notes say so."""

import pytest

from cards.store.releases import make_release
from tests.samples import edit


@pytest.mark.usefixtures("content")
def test_a_deck_is_not_said_to_hold_the_same_when_its_card_has_a_new_id():
    make_release("1")
    edit("strike", game_id="smite")
    notes = make_release("2").notes
    assert "- Deck `starter` now lists `strike` as `smite`" in notes
    assert "holds the same" not in notes

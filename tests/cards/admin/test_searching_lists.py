"""Every list finds a word whatever its letter case and accents, as the cards' does."""

import json

import pytest

from combat.content import import_content
from tests.forms import text_of
from tests.samples import add_cards, card

WORDS = [("epee", True), ("ÉPÉE", True), ("щит", True), ("epee ЩИТ", True), ("epee axe", False), ("e.ee", False)]


def results(client, address, words):
    return text_of(client.get(address, {"q": words}), "//*[@id='result_list']/tbody")


@pytest.mark.parametrize(("words", "found"), WORDS)
def test_the_history(words, found, admin_client):
    add_cards(card("a", name="Épée и Щит"), card("b"))
    assert bool(results(admin_client, "/admin/cards/change/", words)) is found


@pytest.mark.parametrize(("words", "found"), WORDS)
def test_the_enemies(words, found, admin_client):
    import_content(json.dumps({"enemies": [{"id": "a", "name": "Épée и Щит", "health": 3}]}).encode())
    assert bool(results(admin_client, "/admin/combat/enemy/", words)) is found

"""What the deck editor is sent, and where a card says that it is used."""

import lxml.html
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from combat.models import Deck
from tests.forms import admin_url, text_of
from tests.rulebooks import adopt
from tests.samples import add_cards, card, many_cards, upgrade

pytestmark = pytest.mark.django_db
FACES = "/admin/combat/deck/faces/"


def write_deck(key, *lines):
    return Deck.write({"id": key, "name": key.title(), "ruleset": "battle", "cards": list(lines)})


def test_faces_come_by_key_or_by_search_with_their_costs(admin_client):
    jab, _ = add_cards(card(cost=2, upgrade=upgrade(cost=0)), card("cut", name='"><i>Cut'))
    [found] = lxml.html.fromstring(admin_client.get(FACES, {"card": [jab.pk, "x", "9" * 30]}).text)
    assert (found.get("data-numbers"), found.xpath(".//*[contains(@class, 'face-name')]/text()")) == (
        "2 0",
        ["Jab", "Jab+"],
    )
    [found] = lxml.html.fromstring(admin_client.get(FACES, {"q": "cut"}).text)
    assert found.get("data-name") == '"><i>Cut'
    assert admin_client.get(FACES, {"ruleset": "chess"}).status_code == 404


def test_more_cards_take_no_more_queries(admin_client):
    rows = add_cards(*many_cards(30))

    def queries(some):
        deck = write_deck(f"d{len(some)}", *({"id": row.game_id, "count": 1} for row in some))
        with CaptureQueriesContext(connection) as made:
            admin_client.get(f"/admin/combat/deck/{deck.pk}/change/")
            admin_client.get(FACES, {"card": [row.pk for row in some]})
        return len(made)

    queries(rows[:1])
    assert queries(rows[:2]) == queries(rows)


def test_a_card_lists_its_decks(admin_client):
    jab, cut = add_cards(card(upgrade=upgrade()), card("cut"))
    write_deck("rush", {"id": "jab", "count": 2}, {"id": "jab", "count": 1, "upgraded": True})
    write_deck("slow", {"id": "jab", "count": 1})
    used, unused = (text_of(admin_client.get(admin_url("change", row.pk)), "//*[@id='used-in']") for row in (jab, cut))
    assert used == "Used in Rush 3 copies Slow 1 copy"
    assert "No deck has this card" in unused


def test_a_card_lists_the_cards_that_name_it(admin_client):
    rules = {"extends": "extended", "fields": [{"key": "becomes", "kind": "card"}]}
    moth, _ = adopt(rules, card("moth"), card("grub", name="Grub", becomes="moth"))
    page = admin_client.get(admin_url("change", moth.pk))
    assert text_of(page, "//*[@id='used-in']") == "Used in Grub card that names it"


def test_the_search_names_a_mistake_in_the_query(admin_client):
    add_cards(card())
    answer = lxml.html.fromstring(admin_client.get(FACES, {"q": "cost=1 damge>3"}).text)
    assert answer.get("data-status") == 'At position 8: there is no key "damge". Did you mean damage?'

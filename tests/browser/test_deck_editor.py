"""Building a deck from faces, by keyboard."""

from playwright.sync_api import expect

from combat.models import Deck
from tests.samples import add_cards, card, upgrade


def test_a_search_adds_cards_and_the_curve_follows(page):
    add_cards(card(cost=2, upgrade=upgrade(cost=0)), card("smash", name="Smash", cost=9))
    page.goto("/admin/combat/deck/add/")
    page.get_by_label("Name:").press_sequentially("Rush")
    search, curve = page.get_by_label("Add cards"), page.locator(".curve span")
    for words, said in (("jab", "Jab: 1"), ("smash", "Smash: 1"), ("jab", "Jab: 2")):
        search.fill(words)
        search.press("Enter")
        expect(page.locator("#deck-status")).to_contain_text(said)
    expect(curve).to_have_text(["0", "0", "2", "0", "0", "0", "1"])
    page.locator("#id_entries-0-upgraded").press("Space")
    expect(curve).to_have_text(["2", "0", "0", "0", "0", "0", "1"])
    expect(page.locator("#entries-group .face-name")).to_have_text(["Jab+", "Smash"])
    with page.expect_event("load"):
        page.get_by_role("button", name="Save", exact=True).press("Enter")
    assert Deck.objects.get().to_json()["cards"] == [
        {"id": "jab", "count": 2, "upgraded": True},
        {"id": "smash", "count": 1},
    ]

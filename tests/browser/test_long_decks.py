"""A deck with many rows, whose pickers are made as they come into view."""

from playwright.sync_api import expect

from cards.models import Card
from combat.models import Deck
from tests.samples import add_cards, card


def test_a_row_far_down_gets_its_picker_when_it_is_reached_and_the_rest_is_saved_as_it_was(page):
    ids = [f"c{number}" for number in range(60)]
    add_cards(*(card(id, name=f"<i>{id}</i>") for id in ids), card("spare", name="Spare"))
    deck = Deck.write({"id": "d", "name": "D", "ruleset": "battle", "cards": [{"id": id, "count": 1} for id in ids]})
    page.goto(f"/admin/combat/deck/{deck.pk}/change/")
    expect(page.locator("#entries-0 .select2-selection")).to_contain_text("<i>c0</i>")
    last = page.locator("#entries-59")
    expect(last.locator(".select2-selection")).to_have_count(0)

    last.scroll_into_view_if_needed()
    own_page = f"/admin/cards/card/{Card.objects.get(game_id='c59').pk}/change/?_to_field=id"
    expect(last.locator(".view-related")).to_have_attribute("href", own_page)
    last.locator(".select2-selection").click()
    page.locator(".select2-search__field").fill("Spare")
    page.locator(".select2-results").get_by_text("Spare", exact=True).click()
    with page.expect_event("load"):
        page.get_by_role("button", name="Save", exact=True).click()
    assert [line["id"] for line in deck.to_json()["cards"]] == [*ids[:-1], "spare"]

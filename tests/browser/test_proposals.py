"""A proposal from the card form to its acceptance, by keyboard where there is a choice."""

from playwright.sync_api import expect

from cards.models import Change
from tests.forms import admin_url
from tests.samples import add_cards, card, edit, library


def test_a_proposal_is_saved_discussed_and_accepted_over_a_conflict(page):
    [row] = add_cards(card())
    page.goto(admin_url("change", row.pk))
    page.locator("#id_cost").fill("2")
    page.get_by_label("Reason").fill("too cheap")
    page.get_by_role("button", name="Save as proposal").press("Enter")
    expect(page.get_by_role("heading", name="too cheap")).to_be_visible()
    page.locator(".lab-edit").scroll_into_view_if_needed()
    expect(page.locator(".lab-answer")).to_be_visible()

    edit("jab", cost=3, name="Poke")
    page.get_by_label("Comment").fill("<b>Try</b> it")
    page.get_by_role("button", name="Comment").press("Enter")
    expect(page.locator(".said")).to_have_text("<b>Try</b> it")

    page.get_by_role("radio", name="2").press("Space")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert library() == [card(cost=3, name="Poke")]
    page.get_by_role("radio", name="2").press("Space")
    page.get_by_role("button", name="Accept").press("Enter")
    expect(page.get_by_role("link", name="Undo")).to_be_visible()
    assert (library(), Change.objects.first().reason) == ([card(cost=2, name="Poke")], "too cheap")

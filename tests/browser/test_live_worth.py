"""A designer types, and the form shows what the card is worth."""

from playwright.sync_api import expect

from cards.models import Card
from combat.balance.live import scores
from combat.engine.kernel.native.library import library
from combat.models import Encounter
from combat.starter import load_starter_content


def test_the_worth_follows_the_typing_and_says_when_the_tab_is_signed_out(
    transactional_db, starter_cards, page, monkeypatch
):
    library().require()
    load_starter_content("battle")
    Encounter.objects.exclude(key="mill").delete()
    monkeypatch.setattr(scores, "STAGE_DECISIONS", (500, 1500, 4000))
    page.goto(f"/admin/cards/card/{Card.objects.get(game_id='strike').pk}/change/")
    panel, value = page.get_by_role("region", name="Worth"), page.locator("[name=effects-0-value]")
    spoken = panel.locator("[aria-live]")
    expect(panel).to_have_attribute("data-state", "done", timeout=30_000)
    expect(panel.locator(".live-band")).to_be_visible()
    expect(spoken).to_be_empty()

    page.get_by_label("Name:", exact=True).fill("Blow")
    assert panel.get_attribute("data-state") == "done"
    value.fill("1")
    value.fill("40")
    expect(spoken).to_contain_text("Stronger than saved", timeout=30_000)
    expect(panel.locator(".lab-verdict")).to_have_text("Strong")
    expect(value).to_be_focused()

    page.context.clear_cookies(name="sessionid")
    value.fill("7")
    expect(panel).to_contain_text("you are signed out")
    expect(panel.locator(".live-dot")).to_have_count(0)

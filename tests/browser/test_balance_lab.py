"""A designer asks what an edit does, and runs a report."""

import pytest
from playwright.sync_api import expect

from cards.models import Card
from combat.starter import load_starter_content
from tests.combat.balance.children import share_database


@pytest.fixture
def content(transactional_db, starter_cards, monkeypatch):
    share_database(monkeypatch)
    load_starter_content("battle")


def test_an_edit_is_answered_in_the_form_and_its_fight_can_be_watched(content, page):
    page.goto(f"/admin/cards/card/{Card.objects.get(game_id='strike').pk}/change/")
    page.locator("[name=effects-0-value]").fill("12")
    page.get_by_role("button", name="What does this edit do?").click()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Watch a fight that it turned").click()
    expect(opened.value.locator(".lab-fight thead")).to_contain_text("Deal 12 damage.")
    expect(page.locator("#edit-answer")).to_contain_text("Strike is stronger")
    expect(page.get_by_text("Ask again")).to_be_hidden()
    page.locator("[name=effects-0-value]").fill("13")
    expect(page.get_by_text("Ask again")).to_be_visible()


def test_a_report_runs_to_its_chart_which_leads_to_the_cards(content, page):
    page.goto("/admin/combat/balancereport/add/")
    page.get_by_label("Games").fill("2")
    page.get_by_role("button", name="Start").click()
    expect(page.locator(".lab-dot")).to_have_count(Card.objects.count(), timeout=120_000)
    page.locator(".lab-chart").get_by_role("link", name="Bandage").click()
    expect(page.get_by_label("Name:", exact=True)).to_have_value("Bandage")

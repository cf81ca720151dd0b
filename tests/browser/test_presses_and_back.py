"""Presses that last a while, and Back after a preview, as people make them."""

import pytest
from playwright.sync_api import expect

from combat.models import CombatSession
from combat.starter import load_starter_content
from tests.conftest import ROOT


@pytest.mark.usefixtures("starter_cards")
def test_a_press_on_undo_counts_though_the_board_is_replaced_under_it(page):
    load_starter_content("battle")
    page.goto("/play/new/")
    page.get_by_role("button", name="The Ditch").click()
    table = page.locator("#table")
    for version in range(1, 4):
        page.get_by_role("button", name="End turn").click()
        expect(table).to_have_attribute("data-version", str(version))
    page.locator("#undo").hover()
    page.mouse.down()
    page.keyboard.press("u")
    expect(table).to_have_attribute("data-version", "4")
    page.mouse.up()
    expect(table).to_have_attribute("data-version", "5")
    assert len(CombatSession.objects.get().answers) == 1


def test_back_after_an_import_shows_the_import_page(page):
    page.goto("/admin/cards/card/import/")
    page.locator("#id_file").set_input_files(ROOT / "fixtures/cards.json")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator(".messagelist .success")).to_have_count(1)
    page.go_back()
    expect(page.get_by_text("File and options")).to_be_visible()

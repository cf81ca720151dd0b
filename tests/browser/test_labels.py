"""A screen reader finds a name on the inputs and links that the stock admin makes."""

from playwright.sync_api import expect

from combat.models import Encounter
from combat.starter import load_starter_content


def test_the_stock_admins_inputs_and_filters_have_names(starter_cards, page, admin_user):
    load_starter_content("battle")
    page.goto(f"/admin/combat/encounter/{Encounter.objects.first().pk}/change/")
    expect(page.locator("#id_lineup-0-DELETE")).to_have_accessible_name("Delete")
    page.get_by_text("Add another Enemy").click()
    expect(page.locator("#lineup-group select:visible").last).to_have_accessible_name("Enemy")

    page.goto("/admin/combat/campaign/add/")
    expect(page.locator(".field-rewards").get_by_role("searchbox")).to_have_accessible_name("Rewards")

    page.goto(f"/admin/auth/user/{admin_user.pk}/change/")
    expect(page.locator("#id_date_joined_1")).to_have_accessible_name("Date joined (time)")
    expect(page.locator("#id_groups_filter").get_by_role("img")).to_have_count(1)

    page.goto("/admin/combat/enemy/")
    expect(page.locator("#searchbar")).to_have_attribute("aria-label", "Search")
    expect(page.locator("#changelist-filter a[href='?tier=']")).to_have_text("No tier")
    page.get_by_role("link", name="Show counts").click()
    expect(page.get_by_role("link", name="No tier (")).to_be_visible()


def test_a_screen_reader_has_a_name_for_each_blank_card_picker(page):
    page.goto("/admin/combat/deck/add/")
    pickers = page.locator("#entries-group .select2").get_by_role("combobox", name="Card")
    expect(pickers).to_have_count(1)
    page.get_by_text("Add another Card").click()
    expect(pickers).to_have_count(2)

"""The card table as a sheet, by keyboard."""

from playwright.sync_api import expect

from tests.samples import add_cards, card, edit, library

PASTE = """(text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def test_cells_are_typed_and_pasted_and_outlast_sorting_until_they_are_saved(page):
    add_cards(card("a", name="Axe"), card("b", name="Bow"), card("c", name="Club " + "of some length " * 12 + "!"))
    page.goto("/admin/cards/card/?columns=cost,damage,description")
    costs, bar = page.locator("td.field-cost"), page.locator("#unsaved-cells")
    assert page.locator(".results").evaluate("(table) => table.scrollWidth <= table.clientWidth")
    page.locator("tbody th").first.focus()
    for key in ("ArrowRight", "2", "Enter", "9", "Escape", "ArrowDown", "7", "ArrowUp", "Control+z", "3", "Tab"):
        page.keyboard.press(key)
    expect(costs).to_have_text(["2", "3", "1"])
    page.evaluate(PASTE, "7\r\n8\r\n9\r\n")
    expect(page.locator("#grid-notice")).to_contain_text("Nothing was pasted")
    page.keyboard.press("ArrowUp")
    page.evaluate(PASTE, '7\r\n8\t"<b>Deal 8 damage.\n""Twang"""\r\n9\r\n')
    expect(bar).to_contain_text("6 unsaved cells on 3 cards")

    edit("b", cost=0)
    page.get_by_role("link", name="Cost", exact=True).click()
    expect(costs).to_have_text(["3", "2", "1"])
    expect(page.locator("td.stale")).to_have_count(1)
    page.keyboard.press("Control+s")
    page.get_by_role("link", name="Back to the table").click()
    bar.get_by_role("button", name="Preview and save").click()
    page.get_by_label("Save 3").check()
    page.get_by_role("button", name="Preview again").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(costs).to_have_text(["1", "2", "3"])
    expect(bar).to_be_hidden()
    assert [each["description"] for each in library()] == [
        "Deal 7 damage.",
        '<b>Deal 8 damage.\n"Twang"',
        "Deal 9 damage.",
    ]

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    costs.first.click()
    page.keyboard.type("5")
    page.get_by_role("link", name="History").click()
    expect(bar).to_contain_text("1 unsaved cell")
    assert asked == ["beforeunload"]

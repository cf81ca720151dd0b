"""The import page shows what it will do with a file."""

from pathlib import Path

from playwright.sync_api import expect

from tests.forms import admin_url
from tests.samples import add_cards, card, edit, file_of, library
from tests.sheets import FILES


def choose(page, label, name, content):
    page.get_by_label(label, exact=True).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def preview(page):
    page.get_by_role("button", name="Preview").click()


def reopen_options(page):
    page.get_by_text("choose another file, merge, or change the options").click()


def test_a_base_file_is_used_only_while_the_form_shows_it(page):
    add_cards(card("a"), card("b"))
    page.goto(admin_url("import"))
    choose(page, "File", "new.json", file_of(card("a")))
    choose(page, "Or against this file", "old.json", file_of(card("a"), card("b")))
    preview(page)
    expect(page.get_by_role("heading", name="Preview: 1 card removed")).to_be_visible()
    reopen_options(page)
    expect(page.get_by_label("Merge against").locator(":checked")).to_contain_text("old.json")
    page.get_by_label("Merge against").select_option("")
    preview(page)
    expect(page.get_by_role("heading", name="Preview: nothing would change")).to_be_visible()


def test_a_downloaded_workbook_comes_back_as_a_merge(page):
    add_cards(card())
    page.goto(admin_url("export"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Excel workbook").click()
    edit("jab", cost=3)
    page.goto(admin_url("import"))
    choose(page, "File", "mine.xlsx", Path(download.value.path()).read_bytes())
    preview(page)
    expect(page.get_by_text("Merging against cards.xlsx, as admin downloaded it")).to_be_visible()
    expect(page.get_by_role("heading", name="Preview: nothing would change")).to_be_visible()


def test_a_sheet_in_a_code_page_without_lore_is_put_right_from_its_warnings(page):
    add_cards(card("blow", lore="Old tale."))
    page.goto(admin_url("import"))
    choose(page, "File", "cards.csv", (FILES / "cp1251.csv").read_bytes())
    preview(page)
    expect(page.get_by_text("erases the lore of 1 card (blow)")).to_be_visible()
    expect(page.get_by_text('which gives "Óäàð"')).to_be_visible()
    reopen_options(page)
    page.get_by_label("Encoding").select_option(label="Cyrillic (Windows-1251)")
    page.get_by_label("Change only the columns that the sheet has").check()
    preview(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Done: 1 card changed")).to_be_visible()
    assert [(found["name"], found["lore"]) for found in library()] == [("Удар", "Old tale.")]

"""The import page says what is new in a file, learns it as corrected, and undoes it."""

from playwright.sync_api import expect

from cards.models import Library
from tests.forms import admin_url
from tests.rulebooks import STUDY
from tests.samples import add_cards, card, file_of, library


def test_a_file_with_new_things_is_learnt_as_corrected_and_undone(page):
    add_cards(card())
    misspelt = {"cots" if key == "cost" else key: value for key, value in card("cut", sound="SWISH").items()}
    page.goto(admin_url("import"))
    upload = {"name": "cards.json", "mimeType": "text/plain", "buffer": file_of(card(), STUDY, misspelt)}
    page.get_by_label("File", exact=True).set_input_files(upload)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("heading", name="New to this library: 4 new fields, 1 new effect type")).to_be_visible()

    page.get_by_role("button", name="Learn it and preview").click()
    expect(page.get_by_text("A misspelling of cost?")).to_be_visible()
    page.get_by_label("Whether cots is new").select_option("cost")
    page.get_by_label("What sound is").select_option("choice")
    page.get_by_role("button", name="Preview with these corrections").click()
    expect(page.get_by_role("heading", name="Preview: 2 cards added, rulebook changed")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()

    expect(page.get_by_text("Done: 2 cards added, rulebook changed.")).to_be_visible()
    assert library() == [card(), STUDY, card("cut", sound="SWISH")]
    kinds = {field.key: field.kind for field in Library.current().rulebook.declared.fields}
    assert kinds == {"exhaust": "flag", "tags": "list", "sound": "choice"}
    page.get_by_role("link", name="Undo", exact=True).click()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Done: 2 cards removed, rulebook changed.")).to_be_visible()
    assert (library(), Library.current().has_own_rules) == ([card()], False)

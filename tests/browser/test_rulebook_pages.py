"""A designer declares things in the Rulebook pages."""

from playwright.sync_api import expect

from cards.models import Card, Library
from tests.rulebooks import RULES, STUDY, adopt


def open_rulebook(page, link):
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Rulebook").click()
    page.get_by_role("link", name=link, exact=True).click()
    page.wait_for_load_state()


def save(page, button="Save"):
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("Done")


def test_a_field_gets_the_inputs_that_fit_its_kind(page):
    open_rulebook(page, "New field")
    page.get_by_label("Key").fill("school")
    expect(page.get_by_label("Choices")).to_be_hidden()
    page.get_by_label("Kind").select_option("choice")
    page.get_by_label("Choices").fill("fire\nfrost")
    page.get_by_role("combobox", name="Default").select_option("frost")
    save(page)
    declared = {"key": "school", "kind": "choice", "default": "frost", "choices": ["fire", "frost"]}
    assert Library.current().own_rules == {"fields": [declared]}


def test_a_rarity_is_declared_and_moved(page):
    open_rulebook(page, "New rarity")
    page.get_by_label("Name").fill("EPIC")
    save(page)
    page.get_by_role("button", name="Move EPIC up").click()
    expect(page.locator("#rarities li b")).to_have_text(["COMMON", "UNCOMMON", "EPIC", "RARE"])


def test_an_effect_types_sentence_is_seen_on_a_face_as_it_is_typed(page):
    open_rulebook(page, "New effect type")
    page.get_by_label("Type", exact=True).fill("FLURRY")
    page.get_by_label("Sentence", exact=True).fill("Deal {value} damage {times")
    expect(page.locator("#sample")).to_contain_text("position 21")
    page.get_by_role("button", name="Add a parameter").click()
    page.get_by_label("Key").fill("times")
    page.get_by_role("spinbutton", name="Default").fill("4")
    page.get_by_label("Sentence", exact=True).fill("Deal {value} <b>damage</b> {times} times.")
    expect(page.locator("#sample .face-text")).to_have_text("Deal 2 <b>damage</b> 4 times.")
    expect(page.locator("#names")).to_contain_text("{times}")
    save(page)
    assert Library.current().rulebook.effects["FLURRY"].params[0].default == 4


def test_a_status_is_checked_and_tried_as_it_is_typed(page):
    open_rulebook(page, "New status")
    page.get_by_label("Id", exact=True).fill("SPIKES")
    page.get_by_label("Trigger to add").select_option(label="When its owner is attacked")
    page.get_by_role("button", name="Add trigger").click()
    page.keyboard.type("hurt(other, stack)")
    expect(page.get_by_role("button", name="Line 1, column 13")).to_be_visible()
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#trial")).to_contain_text("To mend before trying it")
    page.get_by_label("When its owner is attacked").fill("hurt(other, me.SPIKES)")
    expect(page.locator("#trial")).to_contain_text("Brute loses 2 health.")
    save(page)
    assert Library.current().own_rules == {"statuses": [{"id": "SPIKES", "on": {"attacked": "hurt(other, me.SPIKES)"}}]}


def test_a_rename_is_previewed_on_the_cards_and_then_made(page):
    adopt(RULES, STUDY)
    open_rulebook(page, "Edit exhaust")
    page.get_by_label("Key").fill("burn")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("row", name="Study")).to_contain_text("burn")
    save(page, "Save, and change these cards")
    assert Card.objects.get().fields["burn"] is True

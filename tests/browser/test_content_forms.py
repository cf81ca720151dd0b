"""The forms of decks and enemies, with two people at work."""

import pytest
from playwright.sync_api import expect

from cards.models import GwentCard
from combat.models import Deck, Enemy
from combat.starter import load_starter_content
from tests.combat.starter_matches import load_starter_match
from tests.samples import add_cards, card


def save(page):
    with page.expect_event("load"):
        page.get_by_role("button", name="Save", exact=True).click()


def add_card_row(page, name):
    page.get_by_text("Add another Card").click()
    page.locator("#entries-group tr.form-row:not(.empty-form)").last.locator(".select2-selection").click()
    page.locator(".select2-search__field").fill(name)
    page.locator(".select2-results").get_by_text(name, exact=True).click()


def copies(page, row):
    return page.locator(f"#id_entries-{row}-count")


def shift(page, row, by):
    copies(page, row).fill(str(int(copies(page, row).input_value()) + by))


@pytest.fixture
def gwent_deck(page):
    """A Gwent deck, open in two tabs."""
    load_starter_match("gwent")
    deck, second = Deck.objects.first(), page.context.new_page()
    for tab in (page, second):
        tab.goto(f"/admin/combat/deck/{deck.pk}/change/")
    return deck, page, second


def test_saving_over_a_colleague_gives_ones_own_deck_and_no_mixture(gwent_deck):
    deck, first, second = gwent_deck
    before = deck.to_json()
    extra = GwentCard.objects.exclude(deck_entries__deck=deck).first()
    shift(first, 0, -1)
    add_card_row(first, extra.name)
    save(first)
    second.get_by_label("Name:").fill("Mine")
    save(second)
    expect(second.locator(".callout.warning")).to_contain_text(f"copies of {extra.game_id}")
    save(second)
    assert deck.entries.count() == len(before["cards"])
    assert Deck.objects.get(pk=deck.pk).to_json() == before | {"name": "Mine"}


def test_a_row_that_a_colleague_deleted_does_not_trap_the_form(gwent_deck):
    deck, first, second = gwent_deck
    lines = deck.to_json()["cards"]
    for tab, row in ((first, 1), (second, 2)):
        tab.locator(f"#id_entries-{row}-DELETE").check()
        shift(tab, 0, lines[row]["count"])
        save(tab)
    expect(second.locator("#entries-group output")).to_have_text("(25 in all)")
    save(second)
    expect(second.locator(".messagelist")).to_contain_text("changed successfully")
    assert [line["id"] for line in deck.to_json()["cards"]] == [line["id"] for line in (*lines[:2], *lines[3:])]


def test_a_double_click_and_another_save_store_a_new_move_once(page, starter_cards):
    load_starter_content("battle")
    enemy = Enemy.objects.first()
    page.goto(f"/admin/combat/enemy/{enemy.pk}/change/")
    page.get_by_text("Add another Move").click()
    page.locator("#id_moves-3-type").select_option("HEAL")
    page.locator("#id_moves-3-value").fill("2")
    # As if the first click's request had arrived, and its answer had not.
    page.evaluate("""async () => {
        const body = new FormData(document.getElementById("enemy_form"));
        await fetch(location.href, { method: "POST", body, headers: { "X-Requested-With": "fetch" } });
    }""")
    save(page)
    with page.expect_event("load"):
        page.get_by_role("button", name="Save and continue editing").dblclick()
    save(page)
    assert [move.type for move in enemy.moves.all()] == ["DAMAGE", "DAMAGE", "BLOCK", "HEAL"]


def test_a_deck_that_takes_a_draft_without_effects_says_so_and_stops_no_trial(page, starter_cards):
    load_starter_content("battle")
    add_cards(card("idea", name="Idea", effects=[]), draft=True)
    address = f"/admin/combat/deck/{Deck.objects.get().pk}/change/"
    page.goto(address)
    add_card_row(page, "Idea")
    save(page)
    expect(page.locator(".messagelist .warning")).to_contain_text("a draft without effects: Idea")
    page.goto(address)
    expect(page.locator(".callout.warning")).to_contain_text("a draft without effects: Idea")
    page.goto(f"/admin/cards/card/{starter_cards[0].pk}/change/")
    page.locator("#id_effects-0-value").fill("20")
    page.get_by_role("button", name="What does this edit do?").click()
    expect(page.locator(".lab-answer")).to_contain_text("is stronger", timeout=30_000)
    expect(page.locator(".lab-answer")).to_contain_text("left out of the deck: Idea")


def test_the_examples_go_with_one_click_and_come_back(page, run):
    run("setup")
    add_cards(card("ours"))
    page.goto("/admin/")
    page.get_by_role("button", name="Remove the examples").click()
    expect(page.get_by_role("heading", name="1 battle card")).to_be_visible()
    expect(page.get_by_role("link", name="Gwent cards")).to_have_count(0)
    page.get_by_role("link", name="Undo", exact=True).click()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("25 battle cards")).to_be_visible()
    page.goto("/admin/")
    expect(page.get_by_role("link", name="Gwent cards")).to_be_visible()
    assert Enemy.objects.count() == 5

"""The Gwent and duel boards, as a designer uses them."""

import pytest
from playwright.sync_api import expect

from combat import sessions
from combat.models import CombatSession, Deck
from tests.combat.starter_matches import load_starter_match

ENCOUNTERS = {"gwent": "The Ford", "duel": "The Kiln"}


@pytest.fixture
def start(page):
    def start(ruleset, seed=1, opponent="greedy"):
        load_starter_match(ruleset)
        page.goto("/play/new/")
        form = page.locator("form", has_text=ENCOUNTERS[ruleset])
        form.get_by_label("Seed").fill(str(seed))
        form.get_by_label("Against").select_option(opponent)
        form.get_by_label("Your name").fill("Ana")
        if opponent == "person":
            form.get_by_label("Their name").fill("Bo")
        form.get_by_role("button", name=ENCOUNTERS[ruleset]).click()
        at_version(page, 0)
        page.wait_for_load_state()  # Keys work once the scripts have run.

    return start


def at_version(page, version):
    expect(page.locator("#table")).to_have_attribute("data-version", str(version))


def game():
    return sessions.sit(CombatSession.objects.get()).fight.game


def play_out(page, move):
    version = 0
    while not page.locator(".result").count():
        move()
        at_version(page, version := version + 1)


def duel_move(page):
    """Places or fuses if it can, else attacks with as few cards as will do, else ends the phase."""
    if (card := page.locator(".hand .held:not([aria-disabled]), .field [name=action].held").first).count():
        fuses = card.get_attribute("data-select")
        card.click()
        if fuses:
            page.locator(".prompt button:visible").first.click()
        return
    for attacker in page.locator("[data-pick]").all():
        attacker.click()
        if (target := page.locator(".strike:visible").first).count():
            target.click()
            return
    page.locator("#end-phase").click()


def test_a_whole_gwent_match_by_mouse(page, start):
    start("gwent")
    play_out(page, lambda: page.locator("#pass.urged, .held").first.click())
    expect(page.locator(".result")).to_have_attribute("data-result", game().result)
    expect(page.locator(".log")).to_contain_text("out of gems")
    expect(page.locator(".total b")).to_have_text([str(total) for total in reversed(game().totals())])


def test_a_whole_duel_by_mouse(page, start):
    start("duel", seed=5)
    play_out(page, lambda: duel_move(page))
    expect(page.locator(".result")).to_have_attribute("data-result", game().result)
    for line in ("Ana fuses", "Ana attacks", "Ana strikes the deck", "wins the match"):
        expect(page.locator(".log")).to_contain_text(line)
    expect(page.locator(".theirs .damage .token")).to_have_count(len(game().players[1].damage))


def test_gwent_forecasts_a_card_and_marks_changed_strengths(page, start):
    start("gwent", seed=3)
    for version, total in ((1, "3"), (2, "12")):
        oarsman = page.locator(".held", has_text="Oarsman").first
        oarsman.focus()
        expect(page.locator(".mine .becomes:visible")).to_have_text(f"→ {total}")
        page.keyboard.press(oarsman.get_attribute("data-key"))
        at_version(page, version)
    expect(page.locator(".mine .strength.raised")).to_have_text(["6, printed 3"] * 2)


def test_attackers_are_picked_by_keyboard(page, start):
    start("duel", seed=0)
    for version, key in enumerate("112e", 1):
        page.keyboard.press(key)
        at_version(page, version)
    page.keyboard.press("1")
    expect(page.locator(".theirs .stamp:visible")).to_have_text("1 of 2 needed")
    page.keyboard.press("Escape")
    expect(page.locator(".theirs .stamp:visible")).to_have_count(0)
    for key in "21a":
        page.keyboard.press(key)
    expect(page.locator(".spent")).to_have_count(2)
    expect(page.locator(".theirs .damage")).to_contain_text("1 of 7")


def test_two_people_hand_the_screen_over(page, start):
    start("gwent", seed=3, opponent="person")
    for version, name in enumerate(("Ana", "Bo", "Bo", "Ana"), 1):
        if version != 3:  # Bo ends the first round and starts the second, so keeps the screen.
            expect(page.get_by_role("heading", name=f"{name}’s turn")).to_be_visible()
            expect(page.locator(".card-face")).to_have_count(0)
            page.get_by_role("link", name="Show my hand").click()
        expect(page.locator(".mine h2").first).to_have_text(name)
        page.locator("#pass").click()
        at_version(page, version)
    expect(page.get_by_role("heading", name="Draw", exact=True)).to_be_visible()


@pytest.mark.parametrize("ruleset", ENCOUNTERS)
def test_the_board_fits_a_phone(page, start, ruleset):
    page.set_viewport_size({"width": 360, "height": 740})
    start(ruleset)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator(".hand .held").first).to_be_in_viewport()


def test_picking_an_attacker_by_key_takes_the_focus_off_end_turn(page, start):
    start("duel", seed=3)
    version = 0
    while not page.locator("[data-pick]").count():
        duel_move(page)
        at_version(page, version := version + 1)
    page.locator("#end-phase").focus()
    page.keyboard.press(page.locator("[data-pick]").first.get_attribute("data-key"))
    expect(page.locator("[data-pick]:focus, [data-for]:focus")).to_have_count(1)


def test_an_encounter_makes_a_deck_of_its_own_ruleset_which_adds_itself_up(page):
    load_starter_match("gwent")
    page.goto("/admin/combat/encounter/add/?ruleset=gwent")
    with page.expect_popup() as popup:
        page.locator("#add_id_deck").click()
    expect(popup.value.locator("#id_ruleset")).to_have_value("gwent")
    page.goto(f"/admin/combat/deck/{Deck.objects.first().pk}/change/")
    expect(page.locator("#entries-group output")).to_have_text("(25 in all)")
    copies = page.locator("#id_entries-0-count")
    copies.fill(str(int(copies.input_value()) + 2))
    expect(page.locator("#entries-group output")).to_have_text("(27 in all)")

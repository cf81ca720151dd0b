"""The battle's table, as a designer uses it."""

import pytest
from playwright.sync_api import expect

from combat.models import CombatSession, Enemy
from combat.starter import load_starter_content


@pytest.fixture
def start(page, starter_cards):
    load_starter_content("battle")

    def start(encounter, seed=1):
        page.goto("/play/new/")
        page.get_by_label("Seed").first.fill(str(seed))
        page.get_by_role("button", name=encounter).click()
        at_version(page, 0)
        page.wait_for_load_state()  # Keys work once the scripts have run.

    return start


def at_version(page, version):
    expect(page.locator("#table")).to_have_attribute("data-version", str(version))


def test_a_whole_fight_by_mouse(page, start):
    start("The Ditch")
    version = 0
    while not page.locator(".result").count():
        playable = page.locator(".held:not([aria-disabled])")
        (playable.first if playable.count() else page.get_by_role("button", name="End turn")).click()
        for target in page.locator(".selecting .target:visible").all()[:1]:
            target.click()
        at_version(page, version := version + 1)
    expect(page.get_by_role("heading", name="Victory")).to_be_visible()
    expect(page.locator(".log")).to_contain_text("Ditch Lurker is defeated.")
    page.goto("/play/")
    expect(page.get_by_role("heading", name="Victory")).to_be_visible()


def test_aiming_playing_and_undoing_by_keyboard(page, start):
    start("The Granary")
    key = page.locator(".held", has_text="Strike").first.get_attribute("data-key")
    second = page.get_by_role("meter", name="Grain Weevil B")
    page.keyboard.press(key)
    expect(page.get_by_role("button", name="Play Strike on Grain Weevil A: 6 damage")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".target:visible")).to_have_count(0)
    page.keyboard.press("Enter")
    page.keyboard.press("2")
    expect(second).to_have_text("11 / 17")
    expect(page.locator(".held:focus")).to_have_count(1)
    page.keyboard.press("u")
    expect(second).to_have_text("17 / 17")


def test_a_double_click_ends_one_turn(page, start):
    start("The Ditch")
    page.get_by_role("button", name="End turn").click()
    at_version(page, 1)
    page.mouse.down(click_count=2)  # The second click, arriving after the new board has.
    page.mouse.up(click_count=2)
    page.keyboard.press("u")
    at_version(page, 2)
    assert CombatSession.objects.get().answers == []


def test_an_old_tab_catches_up_and_a_signed_out_one_asks_to_sign_in(page, start):
    start("The Ditch")
    CombatSession.objects.update(version=1, answers=[["end_turn"]])
    page.get_by_role("button", name="End turn").click()
    expect(page.get_by_role("alert")).to_contain_text("already moved on")
    expect(page.locator(".round")).to_have_text("Round 2")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="End turn").click()
    expect(page.get_by_label("Password")).to_be_visible()


def test_the_table_fits_a_phone(page, start):
    page.set_viewport_size({"width": 360, "height": 740})
    start("The Granary")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.get_by_role("button", name="End turn")).to_be_in_viewport()


def test_an_enemys_moves_are_reordered_with_arrows(page, start):
    enemy = Enemy.objects.first()
    first, second, third = enemy.definition.moves
    page.goto(f"/admin/combat/enemy/{enemy.pk}/change/")
    page.get_by_role("button", name="Move up").nth(2).click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("changed successfully")
    assert enemy.definition.moves == (first, third, second)


def test_a_move_leaves_a_scrolled_phone_where_it_is(page, start):
    page.set_viewport_size({"width": 375, "height": 667})
    start("The Granary", seed=3)
    page.mouse.wheel(0, 60)
    page.wait_for_function("scrollY === 60")
    page.keyboard.press("e")
    at_version(page, 1)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate("scrollY") == 60


def test_a_restart_asks_before_it_drops_moves(page, start):
    start("The Ditch")
    page.keyboard.press("e")
    at_version(page, 1)
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.locator("#restart").click()
    page.keyboard.press("e")
    expect(page.locator(".round")).to_have_text("Round 3")
    page.once("dialog", lambda dialog: dialog.accept())
    page.locator("#restart").click()
    expect(page.locator(".round")).to_have_text("Round 1")

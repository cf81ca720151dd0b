"""Every form saves what it shows, is taken once, and keeps what was typed."""

import pytest
from playwright.sync_api import expect

from cards.models import ApiKey, Change, Release
from combat.models import CombatSession, Deck, Enemy
from combat.starter import load_starter_content
from tests.samples import add_cards, card, edit, effect, library

DIG_IN = card(target="SELF", type="SKILL", effects=[effect("BLOCK", 12), effect("STRENGTH", 3)])
# The form's first post is sent and its answer dropped, as when a browser acts on the second click of a double click.
SEND_UNSEEN = """(button) => {
  const body = new FormData(button.form, button);
  return fetch(location.href, { method: "POST", body, redirect: "manual" }).then(() => null);
}"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def save(page):
    button(page, "Save").click()
    expect(page.locator(".messagelist .success")).to_have_count(1)


def open_card(page, data):
    [row] = add_cards(data)
    page.goto(f"/admin/cards/card/{row.pk}/change/")
    return row


def shown_effects(page):
    rows = page.locator(".effect:visible").all()
    return [effect(row.locator("select").input_value(), int(row.get_by_label("value").input_value())) for row in rows]


@pytest.fixture
def content(starter_cards):
    load_starter_content("battle")


@pytest.mark.parametrize("change", ["Move up", "Remove this effect"])
def test_saving_again_after_back_changes_nothing(change, page):
    open_card(page, DIG_IN | {"effects": [*DIG_IN["effects"], effect("HEAL", 1)]})
    button(page, change).nth(1).click()
    save(page)
    saved = library()
    page.go_back()
    assert shown_effects(page) == saved[0]["effects"]
    save(page)
    assert library() == saved


def test_a_second_tab_of_one_card_is_stopped_with_its_order_kept(page):
    row = open_card(page, DIG_IN)
    button(page, "Move up").nth(1).click()
    twin = page.context.new_page()
    twin.goto(f"/admin/cards/card/{row.pk}/change/")
    twin.get_by_label("Name:").fill("Twin")
    save(twin)
    button(page, "Save").click()
    expect(page.locator(".errornote")).to_be_visible()
    assert shown_effects(page) == DIG_IN["effects"][::-1]
    assert library() == [DIG_IN | {"name": "Twin"}]


def test_back_does_not_revert_another_tabs_edit(page):
    open_card(page, card())
    page.get_by_label("Rarity:").select_option("UNCOMMON")
    save(page)
    edit("jab", rarity="RARE")
    page.go_back()
    expect(page.get_by_label("Rarity:")).to_have_value("RARE")
    page.get_by_label("Name:").fill("Poke")
    save(page)
    assert library() == [card(name="Poke", rarity="RARE")]


@pytest.mark.parametrize("way", ["back", "forward", "reload"])
def test_an_enemys_form_comes_back_as_it_is_stored(way, page, content):
    enemy = Enemy.objects.first()
    page.goto(f"/admin/combat/enemy/{enemy.pk}/change/")
    page.get_by_label("Name:").fill("Typed")
    Enemy.objects.filter(pk=enemy.pk).update(name="Theirs")
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.get_by_label("Name:").click()
    if way == "back":
        page.goto("/admin/")
        page.go_back()
    elif way == "forward":
        page.go_back()
        page.go_forward()
    else:
        page.reload()
    expect(page.get_by_label("Name:")).to_have_value("Theirs")
    assert asked == ["beforeunload"]


def test_no_form_that_posts_lets_the_browser_restore_it(page, content):
    pages = "cards/card/import cards/library/1/change cards/apikey/add cards/release/add cards/card combat/deck/add"
    pages += " combat/encounter/add combat/balancereport/add auth/user/add ../play/new"
    for address in pages.split():
        page.goto(f"/admin/{address}/")
        assert page.locator("form[method=post]").count()
        expect(page.locator("form[method=post]:not([autocomplete=off])")).to_have_count(0)


def test_a_double_click_sends_one_post(page):
    open_card(page, card())
    posts = []
    page.on("request", lambda request: request.is_navigation_request() and posts.append(request.method))
    page.get_by_label("Cost:").fill("2")
    button(page, "Save").dblclick()
    expect(page.locator(".messagelist li")).to_have_count(1)
    assert (posts.count("POST"), library()[0]["cost"]) == (1, 2)


def test_a_save_that_arrives_twice_is_one_success(page):
    open_card(page, card())
    page.get_by_label("Cost:").fill("2")
    expect(page.locator(".face-number")).to_contain_text("2")
    changes = Change.objects.count()
    button(page, "Save").evaluate(SEND_UNSEEN)
    button(page, "Save").click()
    expect(page.locator(".messagelist li")).to_contain_text(["was changed"])
    assert (page.locator(".messagelist li").count(), Change.objects.count()) == (1, changes + 1)


def test_a_release_that_arrives_twice_is_one_success(page):
    add_cards(card())
    page.goto("/admin/cards/release/add/")
    page.get_by_label("Name").fill("1.0")
    button(page, "Release").evaluate(SEND_UNSEEN)
    button(page, "Release").click()
    expect(page.locator(".messagelist li")).to_have_text(["Released 1.0."])
    assert Release.objects.count() == 1


def test_a_key_that_is_asked_for_twice_is_shown_once_and_stored_nowhere(page, settings):
    page.goto("/admin/cards/apikey/add/")
    page.get_by_label("Name:").fill("builds")
    button(page, "Save").evaluate(SEND_UNSEEN)
    button(page, "Save").click()
    key = page.locator("#key").inner_text()
    assert (ApiKey.objects.count(), ApiKey.accepts(key)) == (1, True)
    # Closing one of SQLite's files would take its locks away from this whole process. Only its log has none.
    files = [path for path in settings.CARDSITE_HOME.rglob("*") if ".sqlite3" not in path.name or path.match("*-wal")]
    assert not any(key.encode() in path.read_bytes() for path in files if path.is_file())
    page.reload()
    assert key not in page.content()


def test_the_same_fight_can_be_started_again_after_back(page, content):
    page.goto("/play/new/")
    for _ in range(2):
        page.get_by_role("button", name="The Ditch").click()
        expect(page.locator("#table")).to_be_visible()
        page.go_back()
    assert CombatSession.objects.count() == 2


def test_quick_clicks_on_a_fights_undo_all_count(page, content):
    page.goto("/play/new/")
    page.get_by_role("button", name="The Ditch").click()
    for version in range(1, 5):
        page.get_by_role("button", name="End turn").click()
        expect(page.locator("#table")).to_have_attribute("data-version", str(version))
    page.locator("#undo").click(click_count=3)
    expect(page.locator("#table")).to_have_attribute("data-version", "7")
    assert len(CombatSession.objects.get().answers) == 1


@pytest.mark.parametrize("trouble", ["signed out", "server away"])
def test_a_deck_keeps_what_was_typed_until_it_can_be_saved(trouble, page, content):
    deck = Deck.objects.first()
    page.goto(f"/admin/combat/deck/{deck.pk}/change/")
    page.get_by_label("Name:").fill("Renamed")
    cookies = page.context.cookies()
    if trouble == "signed out":
        page.context.clear_cookies()
    else:
        page.route("**/*", lambda route: route.abort())
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.get_by_label("Name:")).to_have_value("Renamed")
    page.context.add_cookies(cookies)
    page.unroute("**/*")
    save(page)
    assert Deck.objects.get(pk=deck.pk).name == "Renamed"


def test_only_a_changed_form_asks_before_it_is_left(page, content):
    address, asked = f"/admin/combat/deck/{Deck.objects.first().pk}/change/", []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    home = page.get_by_role("link", name="Home")
    page.goto(address)
    page.get_by_label("Name:").click()
    home.click()
    page.goto(address)
    page.get_by_label("Name:").fill("Renamed")
    save(page)
    assert asked == []
    page.goto(address)
    page.locator(".select2-selection").first.click()  # The card picker sends no input event.
    page.locator(".select2-results__option[aria-selected=false]").last.click()
    home.click()
    assert asked == ["beforeunload"]


def test_our_own_pages_forms_are_guarded_too(page):
    add_cards(card())
    page.goto("/admin/cards/release/add/")
    page.get_by_label("Name").fill("1.0")
    page.context.clear_cookies()
    button(page, "Release").click()
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.get_by_label("Name")).to_have_value("1.0")

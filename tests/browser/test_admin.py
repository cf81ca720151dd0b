import json
import re

import pytest
from playwright.sync_api import expect

from tests.samples import (
    add_cards,
    card,
    duel_card,
    effect,
    gwent_card,
    library,
    many_cards,
    picture,
    set_format,
    upgrade,
)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.locator("#content").get_by_role("link", name=name, exact=True)


def fill_effect(row, kind, value):
    row.get_by_label("Effect type").select_option(kind)
    row.get_by_label("Effect value").fill(str(value))


def test_a_new_card_goes_from_the_form_to_the_api(page):
    page.goto("/admin/cards/card/add/")
    page.get_by_label("Name:").fill("Éclat d'acier")
    page.get_by_label("Cost:").fill("2")
    for label, value in (("Type:", "ATTACK"), ("Rarity:", "RARE"), ("Target:", "ALL_ENEMIES")):
        page.get_by_label(label).select_option(value)
    rows = page.locator(".effect:visible")
    fill_effect(rows.first, "DAMAGE", 4)
    expect(rows.first.get_by_label("Effect duration")).to_be_hidden()
    button(page, "Add an effect").click()
    fill_effect(rows.last, "POISON", 3)
    rows.last.get_by_label("Effect duration").fill("3")
    rows.last.locator(".handle").drag_to(rows.first.locator(".handle"))
    text = "Apply 3 Poison to all enemies for 3 turns. Deal 4 damage to all enemies."
    expect(page.locator(".card-face")).to_contain_text(text)
    page.get_by_label("Picture:").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture()})
    expect(page.locator(".face-art img")).to_have_js_property("naturalWidth", 8)
    button(page, "Save").click()
    expect(page.locator(".messagelist")).to_contain_text("was added")
    assert page.request.get("/api/v1/cards/eclat_dacier/").json() == card(
        "eclat_dacier",
        name="Éclat d'acier",
        description=text,
        cost=2,
        rarity="RARE",
        target="ALL_ENEMIES",
        effects=[effect("POISON", 3, 3), effect(value=4)],
        texturePath="images/cards/eclat_dacier.png",
    )


def test_the_keyboard_reorders_and_the_id_stays(page):
    [row] = add_cards(card(description="\nIt bites. Deal 1 damage.", effects=[effect(value=n) for n in (1, 2, 3)]))
    page.goto(f"/admin/cards/card/{row.pk}/change/")
    page.get_by_label("Name:").fill("Poke")
    page.locator(".handle").first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    button(page, "Remove this effect").first.press("Enter")
    button(page, "Write the text from the effects").click()
    expect(page.get_by_label("Description:")).to_have_value(text := "It bites. Deal 3 damage. Deal 1 damage.")
    page.get_by_label("Cost:").press("Enter")
    expect(page.locator(".messagelist")).to_contain_text("was changed")
    assert library() == [card(name="Poke", description=text, effects=[effect(value=3), effect(value=1)])]


def test_an_upgrade_starts_as_a_copy_and_can_be_removed(page):
    set_format("extended")
    [row] = add_cards(card())
    page.goto(f"/admin/cards/card/{row.pk}/change/")
    button(page, "Add an upgrade").click()
    expect(page.locator("#preview")).to_contain_text("no better than the card itself")
    page.locator("[name=upgrade_effects-0-value]").fill("9")
    button(page, "Fix the text").click()
    button(page, "Save and continue editing").click()
    expect(page.locator(".messagelist")).to_contain_text("was changed")
    assert library() == [card(upgrade=upgrade())]
    button(page, "Remove the upgrade").click()
    button(page, "Save").click()
    page.wait_for_url("**/card/")
    assert library() == [card()]


def test_a_designers_afternoon(page, write):
    cards = [card("a", name="Axe", effects=[effect(value=9)], cost=2), card("b", name="Bolt")]
    link(page, "Import").click()
    page.get_by_label("File", exact=True).set_input_files(write(*cards))
    button(page, "Preview").click()
    button(page, "Import").click()

    page.goto("/admin/")
    link(page, "Axe").click()
    button(page, "Fix the text").click()
    expect(page.locator("#preview")).to_contain_text("no warnings")
    button(page, "Save").click()

    page.locator("#action-toggle").check()
    page.locator("[name=action]").select_option("bulk_edit")
    button(page, "Go").click()
    page.get_by_label("Or shift cost by").fill("1")
    button(page, "Preview").click()
    button(page, "Apply").click()
    expect(page.locator("td.field-cost")).to_have_text(["3", "2"])
    page.get_by_role("link", name="Undo").click()
    button(page, "Undo").click()

    link(page, "Axe").click()
    link(page, "Delete").click()
    button(page, "Yes, I’m sure").click()
    link(page, "Deleted").click()
    link(page, "Restore…").click()
    button(page, "Restore").click()

    page.goto("/admin/")
    link(page, "Export").click()
    with page.expect_download() as download:
        link(page, "cards.json").click()
    assert json.loads(download.value.path().read_bytes())["cards"] == [
        cards[0] | {"description": "Deal 9 damage."},
        cards[1],
    ]


def test_the_gallery_prints_nine_to_a_page(page):
    for cards, sheets in ((many_cards(18), 2), ([card()], 3)):
        add_cards(*cards)
        page.goto("/admin/cards/card/?view=gallery")
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == sheets


@pytest.mark.parametrize(("ruleset", "data"), [("gwent", gwent_card()), ("duel", duel_card())])
def test_the_other_rulesets_have_a_live_face_too(ruleset, data, page):
    [row] = add_cards(data, ruleset=ruleset)
    page.goto(f"/admin/cards/{ruleset}card/{row.pk}/change/")
    page.get_by_label("Name:").fill("Renamed")
    expect(page.locator(".face-name")).to_have_text("Renamed")


def test_a_save_after_signing_out_keeps_what_was_typed(page, admin_user):
    [row] = add_cards(card())
    page.goto(f"/admin/cards/card/{row.pk}/change/")
    page.get_by_label("Cost:").fill("5")
    page.context.clear_cookies()
    button(page, "Save").click()
    expect(page.locator("#preview")).to_contain_text("Not saved")
    other = page.context.new_page()
    other.goto("/admin/login/")
    other.get_by_label("Username").fill(admin_user.username)
    other.get_by_label("Password").fill("password")
    button(other, "Log in").click()
    other.wait_for_url("**/admin/")
    button(page, "Save").click()
    expect(page.locator(".messagelist")).to_contain_text("was changed")
    assert library()[0]["cost"] == 5


def test_a_copys_path_follows_its_new_id_after_a_refusal(page):
    [row] = add_cards(card())
    page.goto(f"/admin/cards/card/{row.pk}/change/")
    button(page, "Save as new").click()
    expect(page.locator("#preview .bad")).to_be_visible()
    page.locator("#id_game_id").fill("hook")
    expect(page.get_by_label("Texture path")).to_have_value("images/cards/hook.png")

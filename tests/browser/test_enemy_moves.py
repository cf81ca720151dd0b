"""The enemy form's lists, which only a browser can rearrange."""

from playwright.sync_api import expect

from combat.models import Enemy
from tests.combat.scripted_content import QUEEN, STING, stock


def test_moves_effects_and_statuses_are_added_moved_and_removed(page):
    stock()
    queen = Enemy.objects.get(key="queen")
    page.goto(f"/admin/combat/enemy/{queen.pk}/change/")
    moves = page.locator(".enemy-move")
    moves.nth(1).get_by_role("button", name="Move this effect up").last.click()
    moves.nth(1).get_by_role("button", name="Move up").click()
    moves.nth(2).get_by_role("button", name="Remove this move").click()

    page.get_by_role("button", name="Add another move").click()
    new = moves.last
    new.get_by_label("Effect type").select_option("CLOG")
    new.get_by_label("Value").fill("2")
    new.get_by_label("Token").fill("jab")
    new.get_by_label("Kind of move").select_option("effects")
    new.get_by_label("Move name").fill("Clog")
    new.get_by_label("Only when").fill("rond > 1")
    expect(new.get_by_text("Line 1, column 1")).to_be_visible()
    page.get_by_role("button", name="Add a status").click()
    page.get_by_label("Status", exact=True).last.select_option("POISON")
    page.get_by_role("button", name="Remove this status").first.click()

    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".errornote")).to_be_visible()
    new.get_by_label("Only when").fill("round > 1")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("changed successfully")
    saved = Enemy.objects.get(key="queen").to_json()
    clog = {"name": "Clog", "effects": [STING[1] | {"value": 2, "token": "jab"}], "when": "round > 1"}
    assert saved["moves"] == [QUEEN["moves"][1] | {"effects": STING[::-1]}, QUEEN["moves"][0], clog]
    assert saved["statuses"] == [{"type": "POISON", "value": 1, "duration": 0}]

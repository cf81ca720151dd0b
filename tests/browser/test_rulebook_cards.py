"""The card form and the list's filters under a rulebook."""

from playwright.sync_api import expect

from cards.library.frozen import same_json
from tests.browser.test_forms import button, save
from tests.rulebooks import FLURRY, RULES, STUDY, adopt
from tests.samples import card, effect, library

SCRY = {"type": "SHUFFLE", "helpful": True, "text": "Shuffle your deck.", "value": "ignored"}
FIELDS = [
    *RULES["fields"],
    {"key": "é'\"; --", "kind": "card", "label": "Becomes", "help": "After it is played."},
    {"key": "elements", "kind": "list", "choices": ["FIRE", "ICE"]},
    {"key": "save", "kind": "json"},
    {"key": "tier", "kind": "number", "default": 1},
]
WHOLE = RULES | {"fields": FIELDS, "effects": [*RULES["effects"], SCRY], "types": ["RELIC"]}
PARTIAL = WHOLE | {"allow": ["partial_upgrades", "effect_targets", "mixed_targets"]}


def open_card(page, row):
    page.goto(f"/admin/cards/card/{row.pk}/change/")


def test_a_new_card_is_made_of_the_rulebooks_own_parts(page):
    adopt(PARTIAL, STUDY)
    page.goto("/admin/cards/card/add/")
    page.locator("#id_name").fill("Storm")
    page.locator("#id_cost").fill("2")
    for name, choice in {"type": "Relic", "rarity": "Basic", "target": "Single enemy"}.items():
        page.locator(f"#id_{name}").select_option(label=choice)
    rows, own, preview = page.locator("#effects-group .effect"), page.locator("#own-fields"), page.locator("#preview")
    rows.first.get_by_label("Effect type").select_option("FLURRY")
    rows.first.get_by_label("Effect value").fill("3")
    expect(rows.first.get_by_label("Times")).to_have_value("2")
    rows.first.get_by_label("Times").fill("4")
    rows.first.get_by_label("Target").select_option("ALL_ENEMIES")
    page.locator("#effects-group").get_by_text("Add an effect").click()
    rows.last.get_by_label("Effect type").select_option("SHUFFLE")
    expect(rows.last.get_by_label("Effect value")).to_be_hidden()
    own.get_by_label("Exhaust").check()
    own.get_by_label("Ice").check()
    own.get_by_label("Notes").fill("Too strong?")
    own.get_by_label("Becomes").fill("stud")
    expect(page.locator("#card-ids option")).to_have_attribute("value", "study")
    own.get_by_label("Becomes").fill("study")
    own.get_by_label("Save").fill("{")
    expect(own.get_by_label("Save")).to_have_attribute("data-invalid", "")
    own.get_by_label("Save").fill("[1]")
    button(page, "Add an upgrade").click()
    page.locator("#upgrade-fields").get_by_label("Exhaust").select_option("no")
    expect(preview.locator(".face-marks")).to_have_text(["Exhaust · Ice", "Ice"])
    expect(preview).not_to_contain_text("Too strong?")
    expect(preview).to_contain_text("not simulated")
    save(page)
    assert library()[1] == card(
        "storm",
        name="Storm",
        description="Deal 3 damage 4 times. Shuffle your deck.",
        cost=2,
        type="RELIC",
        rarity="BASIC",
        effects=[effect("FLURRY", 3) | {"times": 4, "target": "ALL_ENEMIES"}, effect("SHUFFLE", 0)],
        texturePath="images/cards/storm.png",
        upgrade={"name": "Storm+", "exhaust": False},
        **{"exhaust": True, "elements": ["ICE"], "notes": "Too strong?", "é'\"; --": "study", "save": [1]},
    )


def test_an_upgrade_copies_parameters_and_its_text_is_fixed(page):
    [row] = adopt(WHOLE, FLURRY)
    open_card(page, row)
    button(page, "Add an upgrade").click()
    times = page.locator("#upgrade_effects-group .effect").get_by_label("Times")
    expect(times).to_have_value("4")
    times.fill("5")
    button(page, "Fix the text").click()
    expect(page.locator("#id_upgrade_description")).to_have_value("Deal 3 damage 5 times.")
    save(page)
    assert library()[0]["upgrade"]["effects"] == [effect("FLURRY", 3) | {"times": 5}]


def test_what_no_input_can_show_survives_a_save_and_goes_with_its_upgrade(page):
    odd = {"exhaust": False, "tags": ["a\nb", " c,d"], "notes": "", "elements": ["ICE", "FIRE", "ICE"], "tier": None}
    [row] = adopt(PARTIAL, STUDY | odd | {"upgrade": {"tags": [], "exhaust": None}})
    before = library()
    open_card(page, row)
    save(page)
    assert same_json(library(), before)
    open_card(page, row)
    button(page, "Remove the upgrade").click()
    save(page)
    assert same_json(library(), [STUDY | odd])


def test_the_list_is_narrowed_by_the_rulebooks_filters(page):
    adopt(WHOLE, STUDY, FLURRY, card(tags=["calm"]))
    page.goto("/admin/cards/card/")
    names = page.locator("#result_list tbody th")
    page.locator("[data-filter=tags] summary").click()
    page.locator("[data-filter=tags]").get_by_role("link", name="calm").click()
    expect(names).to_have_text(["Study", "Jab"])
    page.locator("[data-filter=exhaust] summary").click()
    page.locator("[data-filter=exhaust]").get_by_role("link", name="No").click()
    expect(names).to_have_text(["Jab"])

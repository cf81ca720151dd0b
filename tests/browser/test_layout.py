"""Nothing is cut off: no page on a phone, and no text on a card's face."""

import random

import pytest
from playwright.sync_api import expect

from cards.library.face import fit_warnings
from cards.models import ApiKey, Card, Change, DuelCard, GwentCard, Release, ReleaseFile, Snapshot
from combat.models import Deck, Encounter, Enemy
from tests.samples import add_cards, card, edit, picture, set_format, upgrade

# What sticks out of the page, and each menu that is too narrow for one of its choices.
CUT = """() => {
  const found = [], { scrollWidth, clientWidth } = document.documentElement;
  const main = document.querySelector("#content-start");
  if (scrollWidth > clientWidth || main?.scrollWidth > main?.clientWidth) found.push(`page ${scrollWidth}`);
  for (const select of document.querySelectorAll(".workbench > div select")) {
    const { width, height } = select.getBoundingClientRect(), style = select.style.cssText;
    select.style.cssText = "width: max-content; height: auto; flex: none; max-width: none";
    const wanted = select.getBoundingClientRect();
    select.style.cssText = style;
    if (wanted.width > width + 1 || wanted.height > height + 1) found.push(select.name);
  }
  return found;
}"""
CUT_TEXTS = """(faces) => faces.filter((face) => {
  const text = face.querySelector(".face-text"), frame = face.querySelector(".face-frame");
  return text.scrollHeight > text.clientHeight + 1 || frame.scrollHeight > frame.clientHeight + 1;
}).map((face) => face.querySelector(".face-name").textContent)"""


def test_every_page_fits_a_phone(page, run, write, admin_user):
    run("setup")
    set_format("extended")
    run("cards", "release", "1.0")
    long = card("a_long_id_" * 4, name="Supercalifragilistic Counteroffensive", upgrade=upgrade())
    run("cards", "import", write(long, name="a_file_with_a_rather_long_name_indeed.json"))
    imported = Change.objects.first()
    edit("strike", admin_user, cost=2)
    run("cards", "release", "1.1")
    ApiKey.objects.create(name="builds")
    rows = [Card.objects.last(), imported, admin_user]
    rows += (model.objects.first() for model in (GwentCard, DuelCard, Release, ApiKey, Deck, Enemy, Encounter))
    addresses = ["", "cards/library/1/change/", "cards/card/?view=gallery", "../play/new/", "password_change/"]
    for row in rows:
        base = f"{row._meta.app_label}/{row._meta.model_name}/"
        addresses += (base, f"{base}{row.pk}/change/")
    addresses += (f"cards/card/{name}/" for name in ("import", "export", "deleted", f"{rows[0].pk}/history"))
    addresses += [f"cards/change/{imported.pk}/undo/", f"cards/change/restore/{Snapshot.objects.earliest('pk').pk}/"]
    addresses += [f"cards/release/roll-back/{ReleaseFile.objects.earliest('pk').pk}/", "cards/release/add/"]
    addresses += ["combat/balancereport/", "combat/balancereport/add/", f"cards/card/{rows[0].pk}/delete/"]
    page.set_viewport_size({"width": 360, "height": 740})
    cut = {}
    for address in addresses:
        assert page.goto(f"/admin/{address}").ok, address
        if page.locator("#deck-found").count():
            page.locator("#deck-found button").first.wait_for()
        if found := page.evaluate(CUT):
            cut[address] = found
    assert cut == {}


@pytest.mark.parametrize("media", ["screen", "print"])
def test_text_is_cut_off_only_on_a_card_with_a_warning(media, page):
    chance = random.Random(1)
    words = [
        "Deal",
        "6",
        "damage.",
        "WOW",
        "Vulnerable",
        "a",
        "to",
        "Уязвимость",
        "造成六点伤害。",
        "\n",
        "immeasurably",
    ]
    texts = ["\n".join(["Deal 6 damage."] * lines) for lines in range(1, 19)]
    texts += (" ".join(chance.choices(words, k=length)) for length in range(3, 140, 2))
    rows = add_cards(*(card(f"c{n}", name=f"c{n}", description=text) for n, text in enumerate(texts)))
    warned = {row.name for row in rows if any(fit_warnings(row.definition))}
    page.goto("/admin/cards/card/?view=gallery")
    page.emulate_media(media=media)
    cut = set(page.locator(".card-face").evaluate_all(CUT_TEXTS))
    assert "c17" in cut <= warned
    assert not warned & {f"c{n}" for n in range(12)}


def test_the_panel_follows_the_chosen_picture_and_the_draft_box(page):
    [row] = add_cards(card())
    page.goto(f"/admin/cards/card/{row.pk}/change/")
    panel, upload = page.locator("#preview"), page.get_by_label("Picture:")
    upload.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture(format="GIF")})
    expect(panel).to_contain_text("not a whole PNG")
    page.get_by_label("Cost:").fill("2")
    expect(panel.locator(".face-number")).to_contain_text("2")
    expect(panel).to_contain_text("not a whole PNG")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".errornote")).to_be_visible()
    expect(panel).to_contain_text("not a whole PNG")
    upload.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture()})
    expect(panel).to_contain_text("Valid")
    page.get_by_label("Draft").check()
    expect(page.locator(".field-draft")).to_contain_text("taken out of the game")

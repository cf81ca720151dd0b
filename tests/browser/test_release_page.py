"""Making a release with its decks and enemies, and rolling back to it."""

from playwright.sync_api import expect

from cards import store
from cards.store.releases import make_release
from combat.content import import_content
from combat.models import Enemy
from combat.starter import load_starter_content
from tests.samples import add_cards, card, edit


def set_health(health):
    with store.change():
        Enemy.objects.filter(key="ditch_lurker").update(health=health)


def test_a_lead_releases_an_enemy_and_brings_it_back(page, starter_cards):
    load_starter_content("battle")
    make_release("1")
    set_health(50)
    edit("strike", cost=2, description="Deal 6 damage, slowly.")
    add_cards(card("idea"), draft=True)
    import_content(b'{"decks": [{"id": "lab", "name": "Lab", "cards": [{"id": "idea"}, {"id": "strike"}]}]}')
    page.goto("/admin/cards/release/add/")
    expect(page.get_by_text("The draft card “idea”, from the deck “Lab”.")).to_be_visible()
    page.get_by_label("Name").fill("2")
    page.get_by_role("button", name="Release").click()
    expect(page.get_by_text("Released 2.")).to_be_visible()
    expect(page.get_by_role("listitem").filter(has_text="Ditch Lurker: health 42 → 50")).to_be_visible()
    set_health(1)
    page.get_by_role("row", name="combat.json").get_by_role("link", name="Roll back to it").click()
    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_text("Done: 1 enemy changed, 1 deck changed.")).to_be_visible()
    assert Enemy.objects.get(key="ditch_lurker").health == 50

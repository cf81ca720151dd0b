"""Saving the cells that were typed over in the table."""

import json

import pytest

from cards.library.grid import cell_text, edited_card, is_editable
from cards.models import Card, Change, GwentCard, Library, Proposal
from cards.store.searching import catalogue
from tests.forms import Form, admin_url, text_of
from tests.other_games import BARE_LIST
from tests.rulebooks import FLURRY, RULES, STUDY, adopt
from tests.samples import add_cards, card, edit, effect, gwent_card, library, upgrade

pytestmark = pytest.mark.django_db
TWICE = card("twice", name="Twice", description="Deal 3 damage. Deal 3 damage.", effects=[effect(value=3)] * 2)


def typed(client, *cells, model=Card):
    """The preview of (card id, column, text) cells, typed over what the table shows now."""
    cards = catalogue(model.shape.ruleset)
    by_id = {stored.card.id: stored for stored in cards.entries}
    posted = [
        {
            "pk": by_id[id].pk,
            "card": id,
            "column": name,
            "was": cell_text(cards.keys.get(name), by_id[id]),
            "text": text,
        }
        for id, name, text in cells
    ]
    url = admin_url("grid", model=model._meta.model_name)
    return Form(client, url, client.post(url, {"cells": json.dumps(posted), "batch": "first"}))


def test_cells_are_previewed_and_saved_as_one_change_that_can_be_undone(admin_client):
    add_cards(card(upgrade=upgrade()), TWICE)
    before = library()
    cells = [("jab", "cost", "2"), ("jab", "damage", " 8"), ("jab", "upgrade.damage", "12"), ("jab", "rarity", "r")]
    preview = typed(admin_client, *cells, ("twice", "damage", "4+5"))
    assert "2 cards changed" in preview.text
    assert library() == before
    assert "grid batches" not in admin_client.session
    preview.confirm()
    better = upgrade(description="Deal 12 damage.", effects=[effect(value=12)])
    assert library() == [
        card(cost=2, rarity="RARE", description="Deal 8 damage.", effects=[effect(value=8)], upgrade=better),
        TWICE | {"description": "Deal 4 damage. Deal 5 damage.", "effects": [effect(value=4), effect(value=5)]},
    ]
    assert admin_client.session["grid batches"] == ["first"]
    Form(admin_client, admin_url("undo", Change.objects.first().pk, model="change")).confirm()
    assert library() == before


def test_other_effects_rewrite_the_rules_and_keep_the_flavour(admin_client):
    add_cards(card(description="Quick and mean. Deal 6 damage."))
    typed(admin_client, ("jab", "effects", "damage 4; poison 2 for 3"), ("jab", "block", "0")).confirm()
    assert library()[0]["description"] == "Quick and mean. Deal 4 damage. Apply 2 Poison for 3 turns."
    typed(admin_client, ("jab", "damage", "")).confirm()
    assert library()[0]["effects"] == [effect("POISON", 2, 3)]


def test_typed_text_is_kept_and_warned_of(admin_client):
    add_cards(card())
    preview = typed(admin_client, ("jab", "damage", "8"), ("jab", "description", "Deal 6 damage!"))
    assert "Jab: " in text_of(preview.response, "//*[contains(@class, 'callout')]")
    preview.confirm()
    assert library() == [card(description="Deal 6 damage!", effects=[effect(value=8)])]


def test_a_partial_upgrade_goes_on_inheriting(admin_client):
    rules = {"extends": "extended", "allow": ["partial_upgrades"]}
    adopt(rules, card(upgrade={"cost": 0}), card("own", upgrade={"description": "Swiftly deal 6 damage."}))
    typed(admin_client, ("jab", "damage", "7"), ("own", "damage", "7")).confirm()
    assert [each["upgrade"] for each in library()] == [{"cost": 0}, {"description": "Swiftly deal 7 damage."}]
    typed(admin_client, ("jab", "upgrade.damage", "9"), ("jab", "upgrade.cost", "")).confirm()
    assert library()[0]["upgrade"] == {"description": "Deal 9 damage.", "effects": [effect(value=9)]}


def test_every_cell_reads_back_as_it_is_shown():
    adopt(RULES, STUDY, FLURRY, TWICE)
    cards, rulebook = catalogue("battle"), Library.current().rulebook
    for stored in cards.entries:
        for key in (key for key in cards.keys if is_editable(key, stored) and not key.kept_as):
            again = edited_card(stored.card, {key: cell_text(key, stored)}, rulebook)
            assert key.read(type(stored)(again)) == key.read(stored), key.name


def test_fields_sets_notes_and_gwent_cards_are_typed_over_too(admin_client):
    adopt(RULES, STUDY)
    cells = {"exhaust": "no", "tags": "a, b", "site.set": " Venom", "site.notes": "Later", "site.draft": "yes"}
    typed(admin_client, *(("study", name, text) for name, text in cells.items())).confirm()
    row = Card.objects.get()
    assert (row.fields["exhaust"], row.fields["tags"]) == (False, ["a", "b"])
    assert (row.card_set, row.notes, row.draft) == ("Venom", "Later", True)
    add_cards(gwent_card(), ruleset="gwent")
    typed(admin_client, ("pike", "strength", "7"), ("pike", "ability", "bond"), model=GwentCard).confirm()
    assert library("gwent") == [gwent_card(strength=7, ability="BOND")]


def test_every_wrong_cell_is_named_and_nothing_can_be_saved(admin_client):
    wrong = [
        ("cost", "many", "cost: must be a whole number"),
        ("cost", "", "cost: cannot be blank"),
        ("cost", "1,000", "thousands"),
        ("damage", "6.5", "damage: must be a whole number"),
        ("damage", "-1", "damage: value: must be"),
        ("damage", "1 + 2", "has this effect once"),
        ("poison", "2", "duration"),
        ("rarity", "epic", "rarity: "),
        ("effects", "lots", "cannot read"),
        ("effects", "", "effects: "),
        ("name", "a\x00", "name: "),
    ]
    add_cards(*(card(f"c{n}") for n in range(len(wrong))), card())
    preview = typed(admin_client, ("jab", "cost", "2"), *((f"c{n}", *cell[:2]) for n, cell in enumerate(wrong)))
    lines = preview.page.xpath("//*[@role='alert']//li/text()")
    for number, (line, (*_, expected)) in enumerate(zip(lines, wrong, strict=True)):
        assert f"c{number} " in line
        assert expected in line
    assert not preview.can_confirm


def test_a_stale_cell_is_left_out_unless_it_is_ticked(admin_client):
    add_cards(card(), TWICE)
    first = typed(admin_client, ("jab", "cost", "2"), ("jab", "damage", "7"), ("twice", "cost", "0"))
    edit("jab", cost=3, name="Poke")
    Card.objects.get(game_id="twice").delete()
    second = Form(admin_client, first.url, first.confirm())
    assert "out of date" in second.text
    assert "Gone, with its card" in second.text
    ticked = second.set(overwrite=second.page.xpath("//*[@name='overwrite']/@value")).preview()
    edit("jab", cost=4)
    third = Form(admin_client, first.url, ticked.confirm())
    assert "overwrite" not in third.values
    third.confirm()
    assert library() == [card(name="Poke", cost=4, description="Deal 7 damage.", effects=[effect(value=7)])]
    last = third.preview()
    last.set(overwrite=last.page.xpath("//*[@name='overwrite']/@value")).preview().confirm()
    assert library()[0]["cost"] == 2


def test_a_viewer_cannot_save_and_unreadable_cells_are_a_400(role_client, admin_client):
    add_cards(card())
    preview = typed(admin_client, ("jab", "cost", "2"))
    preview.client = role_client("Viewer")
    assert preview.confirm().status_code == 403
    for cells in ("", "1", "[1]", "[{}]", preview["cells"].replace('"2"', "2")):
        assert admin_client.post(preview.url, {"cells": cells}).status_code == 400


def test_under_review_a_designers_cells_become_a_proposal(role_client):
    add_cards(card())
    Library.objects.update(requires_review=True)
    designer = role_client("Designer")
    preview = typed(designer, ("jab", "cost", "2"))
    assert not preview.can_confirm
    preview.save(_propose=preview.page.xpath("//button[@name='_propose']/@value")[0], _reason="Too cheap")
    assert (library(), Proposal.objects.count(), designer.session["grid batches"]) == ([card()], 1, ["first"])


def test_another_games_special_cost_is_shown_found_and_typed(admin_client, run, tmp_path):
    (tmp_path / "game.json").write_text(BARE_LIST)
    assert run("cards", "import", "game.json", "--learn").code == 0
    page = admin_client.get(admin_url("changelist"), {"q": "cost=x"})
    assert text_of(page, "//td[contains(@class, 'field-cost')]") == "X"
    typed(admin_client, (Card.objects.first().game_id, "cost", "x")).confirm()
    assert len(run("cards", "find", "cost=X").out.split()) == 2


def test_in_a_game_without_targets_a_typed_effect_aims_the_card(admin_client, run, tmp_path):
    (tmp_path / "game.json").write_text(BARE_LIST)
    assert run("cards", "import", "game.json", "--learn").code == 0
    typed(admin_client, ("lid", "effects", "DAMAGE 3")).confirm()
    assert Card.objects.get(game_id="lid").target == "SINGLE_ENEMY"

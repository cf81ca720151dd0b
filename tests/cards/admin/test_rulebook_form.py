"""The battle card's form under a rulebook."""

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings

from cards.library.frozen import same_json
from cards.models import Card, Change
from tests.forms import admin_url, card_form, text_of
from tests.rulebooks import FLURRY, RULES, STUDY, adopt, games
from tests.samples import card, edit, effect, library

ODD_KEY = "é'\"; --"
FIELDS = [
    *RULES["fields"],
    {"key": "draft", "kind": "number", "min": 1, "max": 5, "default": 3, "label": "Tier", "help": "<b>How late</b>"},
    {"key": "save", "kind": "json"},
    {"key": "a.b", "kind": "list", "choices": ["FIRE", "ICE"]},
    {"key": ODD_KEY, "kind": "card"},
    {"key": "innate", "kind": "flag", "default": True},
]
WIDE = RULES | {"fields": FIELDS, "allow": ["partial_upgrades", "effect_targets", "no_effects", "negative_cost"]}
ODD_INPUT = "field-card-_e9__27__22__3b__20__2d__2d_"


def typed(form, **values):
    """Sets inputs, with `__` for each `-` in their names."""
    return form.set(**{name.replace("__", "-"): value for name, value in values.items()})


def errors_at(form, name):
    return text_of(form.response, f"//*[contains(@class, 'own-field ')][.//*[@name='{name}']]/*[@class='errorlist']")


@given(games)
@settings(
    max_examples=25, phases=[Phase.generate], derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
def test_saving_without_edits_changes_nothing(admin_client, game):
    rules, cards = game
    with transaction.atomic():
        rows = adopt(rules, *cards)
        before, changes = library(), Change.objects.count()
        for row in rows:
            card_form(admin_client, row).save()
        assert same_json(library(), before)
        assert Change.objects.count() == changes
        transaction.set_rollback(True)


def test_ticking_a_choice_keeps_the_order_and_repeats_of_the_others(admin_client):
    field = {"key": "runes", "kind": "list", "choices": ["AIR", "FIRE", "ICE", "MUD"]}
    [row] = adopt(RULES | {"fields": [field]}, card(runes=["ICE", "MUD", "FIRE", "ICE"]))
    typed(card_form(admin_client, row), field__ticks__runes=["", "AIR", "FIRE", "ICE"]).save()
    assert library()[0]["runes"] == ["ICE", "FIRE", "ICE", "AIR"]


def test_every_kind_of_field_is_typed_and_saved(admin_client):
    [row] = adopt(WIDE, STUDY)
    form = card_form(admin_client, row)
    assert (form["field-number-draft"], form["field-list-tags"]) == ("3", "wits\r\ncalm")
    assert "<b>How late</b>" in form.text
    assert "Private: it never reaches the game." in form.text
    typed(form, field__flag__exhaust="", field__flag__innate="", field__number__draft="5", cost=-1)
    typed(form, field__list__tags="a, b\r\n\r\n c", field__json__save='{"x": [1.5, null]}', field__text__notes="Ours")
    form.set(**{"field-ticks-a_2e_b": ["", "ICE"], ODD_INPUT: "study"}).save()
    assert Card.objects.get().fields == {
        "innate": False,
        "draft": 5,
        "tags": ["a, b", "c"],
        "save": {"x": [1.5, None]},
        "notes": "Ours",
        "a.b": ["ICE"],
        ODD_KEY: "study",
    }


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("field-number-draft", "9", "5"),
        ("field-number-draft", "many", "whole number"),
        ("field-json-save", "{x", "Cannot read"),
        ("field-json-save", '{"a": 1, "a": 2}', "twice"),
        ("field-list-tags", "[x", "read as JSON"),
        ("field-text-notes", "a\x00", "Null"),
        ("upgrade_field-line-texturePath", "../x.png", "assets"),
        ("effects-0-param-number-times", "1.5", "whole number"),
    ],
)
def test_an_error_lands_on_its_input_and_in_the_preview(admin_client, name, text, message):
    [row] = adopt(WIDE, FLURRY)
    form = card_form(admin_client, row).set(**{name: text})
    refused = form.refused()
    assert message in errors_at(refused, name)
    assert len(refused.page.xpath("//ul[contains(@class, 'errorlist')]/li")) == 1
    preview = form.post(f"{admin_url('preview')}?card={row.pk}")
    assert message in text_of(preview, f"//li[@data-input='{name}']")
    assert library() == [FLURRY]


def test_a_required_field_is_asked_for_and_its_default_is_written(admin_client):
    required = [
        {"key": "artwork", "kind": "number", "required": True},
        {"key": "tier", "kind": "number", "required": True, "default": 2},
        {"key": "rare", "kind": "flag", "required": True},
    ]
    adopt(RULES | {"fields": required})
    refused = card_form(admin_client).fill_card(card()).refused()
    assert errors_at(refused, "field-number-artwork") == "This is required."
    typed(refused, field__number__artwork="1").save()
    assert Card.objects.get().fields == {"artwork": 1, "tier": 2, "rare": False}


def test_a_new_card_gets_its_text_from_the_declared_sentences(admin_client):
    adopt(WIDE)
    flurry = effect("FLURRY", 3) | {"param-number-times": 4}
    form = card_form(admin_client).fill_card(card(description="", rarity="BASIC", effects=[flurry]))
    assert "not simulated" in text_of(form.post(admin_url("preview")), "//p")
    form.set(upgrade_cost=0).save()
    [saved] = library()
    assert (saved["description"], saved["upgrade"]) == ("Deal 3 damage 4 times.", {"cost": 0})


def test_save_as_new_copies_what_no_input_can_show(admin_client):
    original = STUDY | {
        "exhaust": False,
        "tags": ["a\nb", ""],
        "save": None,
        "upgrade": {"innate": None, "effects": []},
    }
    [row] = adopt(WIDE, original)
    card_form(admin_client, row).set(game_id="copy").save(_saveasnew="1")
    assert same_json(library(), [original, original | {"id": "copy"}])


def test_a_partial_upgrade_changes_any_field_and_its_target_must_suit(admin_client):
    [row] = adopt(WIDE, STUDY)
    form = typed(card_form(admin_client, row), upgrade_field__flag__exhaust="no", upgrade_field__list__tags="[]")
    refused = typed(form, upgrade_field__choice__target="ALL_ENEMIES").refused()
    assert "Once upgraded, DRAW is helpful" in refused.text
    typed(refused, upgrade_field__choice__target="").save()
    assert library()[0]["upgrade"] == {"exhaust": False, "tags": []}


def test_a_stale_save_names_the_field_that_somebody_else_changed(admin_client):
    [row] = adopt(WIDE, STUDY)
    form = card_form(admin_client, row).set(cost=3)
    edit("study", fields={"tags": ["theirs"]})
    refused = form.refused()
    assert "theirs" in refused.text
    refused.save()
    assert library() == [STUDY | {"cost": 3}]


def test_a_form_from_before_a_field_was_declared_leaves_it_alone(admin_client):
    [row] = adopt(RULES, STUDY)
    form = card_form(admin_client, row).set(cost=3)
    adopt(WIDE)
    form.save()
    assert library() == [STUDY | {"cost": 3}]


@pytest.mark.parametrize("now", [[], [{"key": "notes", "kind": "list"}]])
def test_text_typed_for_a_field_that_has_gone_or_changed_is_shown_and_not_misread(admin_client, now):
    [row] = adopt(RULES, FLURRY)
    form = typed(card_form(admin_client, row), field__text__notes="Too strong?")
    adopt(RULES | {"fields": now})
    refused = form.refused()
    assert "It held: Too strong?" in refused.text
    refused.save()
    assert library() == [FLURRY]


def test_the_form_goes_without_what_the_rulebook_drops(admin_client):
    [row] = adopt(RULES | {"without": ["lore"]}, STUDY)
    parts = "//*[@name='lore' or @name='upgrade_name']/@name"
    assert card_form(admin_client, row).page.xpath(parts) == ["upgrade_name"]
    adopt(RULES | {"without": ["upgrade"]})
    assert card_form(admin_client, row).page.xpath(parts) == ["lore"]


def test_a_viewer_reads_the_fields_and_has_no_inputs(role_client):
    [row] = adopt(WIDE, STUDY | {"upgrade": {"tags": ["sharp"]}})
    page = role_client("Viewer").get(admin_url("change", row.pk))
    assert "witscalm" in text_of(page, "//*[@id='own-fields']")
    assert "sharp" in text_of(page, "//*[@id='upgrade-fields']")
    assert "Basic" in text_of(page, "//*[@class='readonly']")
    assert 'name="field-' not in page.text


def test_card_ids_are_suggested_to_those_who_may_see_cards(role_client):
    adopt(WIDE, STUDY, FLURRY)
    assert role_client("Viewer").get(admin_url("ids"), {"q": "stu"}).json() == {"cards": [["study", "Study"]]}
    assert role_client(None).get(admin_url("ids")).status_code == 403

"""The battle cards' list, bulk edit and home page under a rulebook."""

import pytest

from cards.models import Card
from tests.cards.admin.test_rulebook_form import ODD_KEY, WIDE
from tests.cards.admin.test_workbench import LIST, bulk_form
from tests.forms import text_of
from tests.rulebooks import FLURRY, STUDY, adopt
from tests.samples import card, effect, library

JAB = card(
    type="A & B", notes="Sécret plan", exhaust=False, draft=5, innate=False, **{ODD_KEY: "study", "a.b": ["ICE"]}
)


@pytest.fixture
def rows(db):
    return adopt(WIDE | {"types": ["A & B"]}, JAB, STUDY, FLURRY)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"type__exact": "A & B"}, ["jab"]),
        ({"rarity__exact": "BASIC"}, ["study"]),
        ({"effect": "FLURRY"}, ["flurry"]),
        ({"field.exhaust": "yes"}, ["study"]),
        ({"field.exhaust": "false"}, ["jab", "flurry"]),
        ({"field.exhaust": "perhaps"}, []),
        ({"field.innate": "yes"}, ["study", "flurry"]),
        ({"field.tags": "calm"}, ["study"]),
        ({"field.draft": "3"}, ["study", "flurry"]),
        ({"field.draft": "x"}, []),
        ({"field.a.b": "ICE"}, ["jab"]),
        ({f"field.{ODD_KEY}": "study"}, ["jab"]),
        ({"field.notes": "other"}, []),
        ({"uses": "exhaust"}, ["jab", "study"]),
        ({"uses": "exhaust", "field.tags": "wits"}, ["study"]),
        ({"q": "secret JAB"}, ["jab"]),
        ({"q": "wit"}, ["study"]),
        ({"o": "5"}, ["study", "flurry", "jab"]),
    ],
)
def test_the_list_is_filtered_by_a_link(admin_client, rows, query, expected):
    found = [row.game_id for row in admin_client.get(LIST, query).context["cl"].result_list]
    assert found == expected


def test_the_api_never_finds_a_card_by_a_private_field(admin_client, rows):
    found = [admin_client.get("/api/v1/cards/", {"search": word}).json()["count"] for word in ("jab", "secret")]
    assert found[0] > found[1] == 0


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("field.exhaust=true", ["study"]),
        ("field.exhaust=false&field.draft=5", ["jab"]),
        ("field.tags=calm&field.tags=none", ["study"]),
        ("field.tags=", ["jab", "study", "flurry"]),
    ],
)
def test_the_api_filters_by_a_field(admin_client, rows, query, expected):
    assert [found["id"] for found in admin_client.get(f"/api/v1/cards/?{query}").json()["results"]] == expected


def test_the_api_refuses_a_private_field_as_it_does_an_unknown_one(admin_client, rows):
    private, unknown, unreadable = (
        admin_client.get("/api/v1/cards/", {f"field.{key}": "perhaps"}) for key in ("notes", "nothing", "exhaust")
    )
    assert private.status_code == unknown.status_code == unreadable.status_code == 400
    assert private.json()["field.notes"] == unknown.json()["field.nothing"]
    assert "perhaps" in unreadable.json()["field.exhaust"][0]


def test_the_list_marks_what_is_not_simulated(admin_client, rows):
    marked = text_of(admin_client.get(LIST), "//tr[.//span[.='not simulated']]/th")
    assert "Flurry" in marked
    assert "Jab" not in marked


def test_the_home_page_counts_the_rulebooks_own(admin_client, rows):
    links = ("type__exact=A+%26+B", "rarity__exact=BASIC", "effect=DRAW")
    page = admin_client.get("/admin/")
    assert [text_of(page, f"//a[@href='{LIST}?{link}']") for link in links] == ["A & b1", "Basic1", "Draw1"]


def test_a_bulk_edit_sets_a_field_and_takes_it_off(admin_client, rows):
    bulk_form(admin_client, *rows).set(field="tags", field_value="a; b", set_rarity="BASIC").preview().confirm()
    assert {(row.rarity, *row.fields["tags"]) for row in Card.objects.all()} == {("BASIC", "a", "b")}
    bulk_form(admin_client, *rows).set(field="tags").preview().confirm()
    assert not any("tags" in row.fields for row in Card.objects.all())
    refused = bulk_form(admin_client, *rows).set(field="exhaust", field_value="perhaps").preview()
    assert "Must be yes or no" in refused.text


@pytest.mark.parametrize(
    ("key", "how", "value", "expected"),
    [
        ("tags", "add", "calm; new", [["calm", "new"], ["wits", "calm", "new"], ["calm", "new"]]),
        ("tags", "remove", "wits", [None, ["calm"], None]),
        ("draft", "remove", "2", [3, 1, 1]),
        ("draft", "add", "-1", [4, 2, 2]),
    ],
)
def test_a_bulk_edit_adds_to_a_field_or_takes_from_it(admin_client, rows, key, how, value, expected):
    bulk_form(admin_client, *rows).set(field=key, field_how=how, field_value=value).preview().confirm()
    assert [row.fields.get(key) for row in Card.objects.all()] == expected


@pytest.mark.parametrize(
    ("key", "value", "reason"),
    [
        ("exhaust", "yes", "Only a list or a number"),
        ("tags", "", "Say what to add"),
        ("draft", "x", "whole number"),
        ("draft", "1", "at most 5, got 6"),
    ],
)
def test_a_bulk_edit_refuses_what_cannot_be_added(admin_client, rows, key, value, reason):
    assert reason in bulk_form(admin_client, *rows).set(field=key, field_how="add", field_value=value).preview().text


@pytest.mark.parametrize(
    ("sides", "before", "after"),
    [
        ("both", {}, {}),
        ("both", {"tags": []}, {"tags": ["new"]}),
        ("upgrades", {}, {"tags": ["wits", "calm", "new"]}),
    ],
)
def test_a_bulk_edit_adds_to_the_list_that_an_upgrade_plays_with(admin_client, sides, before, after):
    [row] = adopt(WIDE, STUDY | {"upgrade": before})
    bulk_form(admin_client, row).set(sides=sides, field="tags", field_how="add", field_value="new").preview().confirm()
    assert library()[0]["upgrade"] == after


@pytest.mark.parametrize(
    ("sides", "upgrade"),
    [
        ("both", {}),
        ("upgrades", {"cost": 2, "exhaust": False, "description": "Draw 1 card.", "effects": [effect("DRAW", 1)]}),
    ],
)
def test_a_partial_upgrade_goes_on_inheriting_what_it_can(admin_client, sides, upgrade):
    [row] = adopt(WIDE, STUDY | {"upgrade": {"name": "Study+"}})
    form = bulk_form(admin_client, row).set(sides=sides, shift_cost=1, effect="DRAW", effect_shift=-1)
    form.set(field="exhaust", field_value="no").preview().confirm()
    assert library()[0]["upgrade"] == {"name": "Study+"} | upgrade

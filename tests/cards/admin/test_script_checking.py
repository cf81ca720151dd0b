"""The script editor's field, and the route that checks a script as it is typed."""

import pytest

from cards.admin.scripts import ScriptInput
from cards.admin.scripts.checking import EFFECT_PLACES, PLACES

pytestmark = pytest.mark.django_db
URL = "/admin/cards/libraryrulebook/check-script/"


@pytest.fixture
def check(role_client):
    client = role_client("Designer")
    return lambda place, script, **more: client.post(URL, {"place": place, "script": script, **more}).json()


def spellings(answer):
    return {spelling for names in answer["names"].values() for spelling, _ in names}


def test_an_error_has_its_line_its_column_and_the_nearest_name(check):
    error = check("effect", "if value:\r\n    draw(valeu)")["error"]
    assert (error["line"], error["column"]) == (2, 10)
    assert "value" in error["message"]


def test_every_place_lists_its_own_names(check):
    names = {place: spellings(check(place, "")) for place in (*PLACES, *EFFECT_PLACES)}
    assert {"other", "stacks", "draw(n)"} <= names["trigger:attacked"]
    assert "other" not in names["trigger:turn_start"]
    assert names["move_choice"] & {"streak", "draw(n)"} == {"streak"}


def test_names_that_are_not_saved_yet_count(check):
    parameter = {"params-0-key": "times", "params-0-kind": "number"}
    assert check("effect", "draw(times)", **parameter)["error"] is None
    assert check("effect", "draw(times)", **parameter, **{"params-0-DELETE": "on"})["error"]
    assert check("trigger:turn_end", "remove(me, SPIKES)", id="SPIKES")["error"] is None


def test_a_quoted_name_that_does_not_exist_gets_a_warning(check, starter_cards):
    answer = check("keyword", "card.type in ['SKILL', 'ATACK']")
    assert (answer["error"], answer["warning"]) == (None, 'There is no type "ATACK". Did you mean ATTACK?')
    assert check("effect", "add('strik', hand)")["warning"].endswith("Did you mean strike?")
    assert check("effect", "if 'str' in card.id and card.rarity == 'RARE': add('strike+', hand)")["warning"] is None


def test_an_unknown_place_is_a_400(admin_client):
    assert admin_client.post(URL, {"place": "trigger:never"}).status_code == 400


def test_a_script_is_cleaned_to_nothing_a_line_or_lines():
    field = ScriptInput("move")
    assert [field.clean(text) for text in (" \r\n", "pass\r\n", "if 1:\r\n  pass")] == [
        None,
        "pass",
        ("if 1:", "  pass"),
    ]
    assert "\nif 1:\n  a &lt; b</textarea>" in field.widget.render("script", ["if 1:", "  a < b"])

"""Scripts in the Rulebook's forms: saving them, following renames, and Try it."""

import json

import lxml.html
import pytest

from cards import store
from cards.models import Card, Change
from tests.rulebooks import adopt
from tests.samples import card, effect

from .test_rulebook_admin import HOME, MARKUP, Page, rules

pytestmark = pytest.mark.django_db
SPIKES = {
    "id": "SPIKES",
    "name": "Spikes",
    "debuff": True,
    "stacking": "extend",
    "ticks": "turn_start",
    "on": {"attacked": ["# SPIKES", "hurt(other, me.SPIKES)"]},
    "modify": {"block_gained": {"add": "stacks", "most": "20"}},
    "forbids": "card.heavy",
}
BRISTLE = {
    "type": "BRISTLE",
    "helpful": True,
    "params": [{"key": "times", "kind": "number", "default": 2}],
    "script": "apply(me, SPIKES, value * times)",
    "requires": "not card.heavy",
    "on": {"discarded": 'add("jab", hand)'},
}
RULES = {
    "extends": "extended",
    "fields": [{"key": "heavy", "kind": "flag"}],
    "keywords": {"exhaust": "card.heavy"},
    "hand_limit": 7,
    "effects": [BRISTLE],
    "statuses": [SPIKES],
}
EFFECT, STATUS, FIGHTS = "effects/edit/?name=BRISTLE", "statuses/edit/?name=SPIKES", "fights/edit/"


@pytest.fixture
def visit(role_client):
    client = role_client("Designer")
    adopt(RULES, card("jab", name="Jab"), card("anvil", name="Anvil", heavy=True, effects=[effect("DAMAGE", 9)]))
    return lambda url: Page(client, url)


def own(key):
    return rules().to_json()[key]


def tried(page, **typed):
    [url] = page.html.xpath("//*[@id='trial']/@data-url")
    response = page.client.post(url, page.values() | typed)
    assert "<x-evil" not in response.text
    return " ".join(lxml.html.fromstring(response.text).text_content().split())


def test_editing_one_input_keeps_every_other_key(visit):
    assert visit(STATUS).post(text="Ouch.").saved
    assert visit(EFFECT).post(text="Bristle.").saved
    assert visit(FIGHTS).post(hand_limit=8).saved
    assert own("statuses") == [SPIKES | {"text": "Ouch."}]
    assert own("effects") == [BRISTLE | {"text": "Bristle."}]
    assert (own("keywords"), own("hand_limit")) == (RULES["keywords"], 8)


def test_scripts_are_added_and_cleared(visit):
    assert visit(STATUS).post(**{"on-attacked": "", "on-turn_end": "if stacks:\r\n    draw(1)"}).saved
    assert own("statuses")[0]["on"] == {"turn_end": ["if stacks:", "    draw(1)"]}


def test_a_wrong_script_is_shown_at_its_input_with_its_line(visit):
    page = visit(STATUS).post(**{"on-died": "pass\r\ndraw(stack)"})
    assert "ine 2, column 6" in page.html.get_element_by_id("id_on-died_error").text_content()


def test_scripts_follow_a_renamed_status(visit):
    assert visit(STATUS).post(id="BARBS").saved
    assert own("statuses")[0]["on"] == {"attacked": ["# SPIKES", "hurt(other, me.BARBS)"]}
    assert own("effects")[0]["script"] == "apply(me, BARBS, value * times)"


def test_a_new_name_that_scripts_cannot_say_is_refused(visit):
    assert "could not call it block" in visit(STATUS).post(id="block").text


def test_a_summoned_enemy_is_tried_only_under_the_saved_names(visit, run, tmp_path):
    rat = {"id": "rat", "name": "Rat", "health": 5, "moves": [{"name": "Curl", "script": "apply(me, SPIKES, 1)"}]}
    (path := tmp_path / "combat.json").write_text(json.dumps({"enemies": [rat]}))
    run("combat", "import", path)
    summoning = {"on-turn_end": 'summon("rat")'}
    assert "Rat joins the fight." in tried(visit(STATUS), **summoning)
    assert "Save this first" in tried(visit(STATUS), id="BARBS", **summoning)


def test_scripts_follow_a_renamed_field_parameter_and_card(visit):
    visit("fields/edit/?name=heavy").post(key="bulky").confirm()
    assert visit(EFFECT).post(**{"params-0-key": "hits"}).saved
    with store.change():
        Card.objects.filter(game_id="jab").update(game_id="poke")
    [saved] = own("effects")
    assert (saved["script"], saved["requires"]) == ("apply(me, SPIKES, value * hits)", "not card.bulky")
    assert saved["on"] == {"discarded": 'add("poke", hand)'}
    assert (own("keywords"), own("statuses")[0]["forbids"]) == ({"exhaust": "card.bulky"}, "card.bulky")


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("statuses/delete/?name=SPIKES", "effect type BRISTLE, script names the status SPIKES"),
        ("statuses/delete/?name=POISON", "effect type POISON, script names the status POISON"),
        ("fields/delete/?name=heavy", "keyword exhaust names the field heavy"),
    ],
)
def test_what_scripts_use_cannot_be_removed(visit, url, message):
    page = visit(url)
    assert message in page.text
    assert not page.html.xpath("//button[@name='confirm']")


def test_a_parameter_that_its_script_uses_cannot_be_dropped(visit):
    assert (
        "times"
        in visit(EFFECT).post(**{"params-0-DELETE": "on"}).html.get_element_by_id("id_script_error").text_content()
    )


def test_try_it_plays_an_unsaved_effect_and_its_triggers(visit):
    before = Change.objects.count()
    text = tried(visit(EFFECT), script="apply(me, SPIKES, value * times + 1)", try_value=3)
    assert "Player gets Spikes 7." in text
    assert "Bristle is discarded. Jab is added to the hand." in text
    assert "Brute loses 7 health." in text
    assert Change.objects.count() == before


def test_try_it_gives_a_status_to_either_side(visit):
    assert "Player gains 7 block." in tried(visit(STATUS))
    assert "Player loses 2 health." in tried(visit(STATUS), **{"trial-owner": "enemy"})
    assert "forbids playing Anvil." in tried(visit(STATUS), name=MARKUP, **{"trial-card": "anvil"})


def test_try_it_shows_a_cards_keywords(visit):
    assert "Anvil is exhausted." in tried(visit(FIGHTS), **{"trial-card": "anvil"})
    assert "No playable card has the id" in tried(visit(FIGHTS), **{"trial-card": MARKUP})


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("for _ in range(2000000000):\n    heal(me, 1)", "The fight would not end"),
        ("for _ in range(99):\n    choose(hand)", "more than 10 choices"),
        ("c = choose(hand)\nc.cost = 0\nc.counter = 4", "Attack 6 [cost 0, counter 4]"),
        ("", "not simulated"),
    ],
)
def test_try_it_says_what_an_odd_script_does(visit, script, message):
    assert message in tried(visit("effects/add/"), script=script)


def test_hostile_scripts_are_refused_by_line_everywhere(visit):
    page = visit(EFFECT)
    for hostile in (
        "import os",
        "draw(me.__class__)",
        "__import__('os')",
        "while True: pass",
        "draw(9 ** 9 ** 9)",
        f"draw({'9' * 9000})",
        f"draw({'(' * 4000}1{')' * 4000})",
        f"draw({'-' * 9000}1)",
        f"draw({'1+' * 4500}1)",
        "x" * 1_000_000,
    ):
        script = f"pass\n{hostile}"
        checked = page.client.post(f"{HOME}check-script/", {"place": "effect", "script": script}).json()
        assert checked["error"]["line"] == 2, hostile[:20]
        assert ("ine 2," if len(script) < 10_000 else "limit is 10,000") in tried(page, script=script), hostile[:20]

"""Fights, scenario files and the lab, in a library with a rulebook of its own."""

import json

import pytest

from cards.library import CardLibrary
from combat import sessions
from combat.balance.crews import Crew
from combat.engine.scenarios import read_scenarios
from combat.reports import chart, edit_trials
from combat.reports.studies import Study
from combat.starter import load_starter_content
from tests.rulebooks import RULES, STUDY, adopt
from tests.samples import card


@pytest.fixture
def library(db):
    rows = adopt(RULES, STUDY | {"notes": "a secret"}, card("jab", rarity="BASIC", notes="a secret"))
    load_starter_content("battle")
    return rows


def test_a_playtest_skips_and_logs_what_is_not_simulated(library, admin_client, admin_user):
    session = sessions.start(admin_user, card="study", seed=1)
    assert "Not simulated: skips DRAW" in admin_client.get(session.get_absolute_url()).text
    sessions.act(session, 0, ["play", "study"])
    assert "effect_skipped" in [event.kind for event in sessions.sit(session).events]
    assert sessions.edited_since(session, sessions.sit(session)) == []


def test_a_downloaded_fight_has_the_public_rulebook_and_replays(library, admin_user):
    session = sessions.start(admin_user, card="study", seed=1)
    sessions.act(session, 0, ["play", "study"])
    text = json.dumps(sessions.scenario(session))
    assert "secret" not in text + json.dumps(session.setup)
    assert '"notes"' not in text
    (scenario,), _ = read_scenarios(text.encode(), lambda ruleset: CardLibrary(()))
    assert scenario.run() == []


@pytest.mark.parametrize(("named", "judged"), [((), ["jab"]), (("study",), [])])
def test_a_card_that_is_not_simulated_gets_no_verdict(library, named, judged):
    result = Study("battle", 2, cards=named).weigh(Crew(), lambda *progress: None)
    assert [row["id"] for row in result["cards"]] == judged
    shown = chart.present(result)
    assert shown["unjudged"][0].startswith("Study: not simulated")
    assert shown["outdated"] is None


def test_an_edit_to_such_a_card_gets_no_answer(library):
    (answer,) = edit_trials.answers(None, Study("battle", 2).library.get_card("study"), None)
    assert "not simulated" in answer["sentence"]


def test_a_scripted_card_is_played_and_judged(db, admin_user):
    draw = RULES["effects"][0] | {"script": "draw(value); add('token', hand)"}
    adopt(RULES | {"effects": [draw]}, STUDY, card("jab"), card("token"))
    load_starter_content("battle")
    session = sessions.start(admin_user, card="study", seed=1)
    sessions.act(session, 0, ["play", "study"])
    assert len(sessions.sit(session).fight.game.hand) == 7
    assert sessions.edited_since(session, sessions.sit(session)) == []
    result = Study("battle", 2).weigh(Crew(), lambda *progress: None)
    assert "study" in [row["id"] for row in result["cards"]]
    assert "unjudged" not in result

"""Fights, scenario files and the lab, in a library with a rulebook of its own."""

import json

import pytest

from cards.library import CardLibrary
from combat import sessions
from combat.balance.combos.pairs import EMPTY, with_slots
from combat.balance.crews import WorkerPool
from combat.content import export_content
from combat.engine.battle.rulebooks import skipped_effects
from combat.engine.scenarios import read_scenarios
from combat.reports import chart, edit_trials
from combat.reports.studies import Study
from combat.starter import load_starter_content
from tests.rulebooks import RULES, STUDY, adopt
from tests.samples import card, effect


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
    result = Study("battle", 2, cards=named).weigh(WorkerPool(), lambda *progress: None)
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
    result = Study("battle", 2).weigh(WorkerPool(), lambda *progress: None)
    assert "study" in [row["id"] for row in result["cards"]]
    assert "unjudged" not in result


@pytest.fixture
def game_without_damage(db):
    hit = {"type": "HIT", "text": "Hit for {value}.", "script": "attack(target, value)"}
    cards = [card(f"hit{value}", effects=[effect("HIT", value)], cost=1) for value in (3, 6, 12)]
    adopt({"extends": "extended", "without": ["DAMAGE", "FORTIFY"], "effects": [hit]}, *cards)
    load_starter_content("battle")


def test_the_reference_card_deals_its_6_in_a_game_that_has_no_damage_effect(game_without_damage):
    result = Study("battle", 20).weigh(WorkerPool(), lambda *progress: None)
    worth = {row["id"]: row["delta"] for row in result["cards"]}
    assert worth["hit3"] < worth["hit6"] == 0 < worth["hit12"]


def test_so_does_it_in_the_fight_that_a_new_card_is_shown_beside(game_without_damage):
    (answer,) = edit_trials.answers(None, Study("battle", 2).library.get_card("hit12"), None)
    shown = edit_trials.both_fights(answer["fight"])
    assert shown["sides"][0]["text"] == "Deal 6 damage."
    assert "Reference card" in str(shown["rounds"])
    assert "not simulated" not in str(shown["rounds"])


def test_so_does_an_empty_slot_in_the_search_for_combos(game_without_damage):
    study = Study("battle", 2)
    setup = with_slots(study.arenas[0].setup, study.library, (EMPTY, EMPTY))
    assert not skipped_effects(setup.cards[EMPTY], setup.rulebook)


def test_the_starter_enemies_do_without_the_effects_that_a_rulebook_drops(game_without_damage):
    enemies = {enemy["id"]: enemy for enemy in json.loads(export_content())["enemies"]}
    assert enemies["grain_weevil"]["moves"] == [
        {"name": "Attack", "script": "attack(player, 7)", "weight": 3},
        {"name": "Attack", "script": "attack(player, 10)", "weight": 1},
    ]

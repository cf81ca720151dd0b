"""The rules of a run, its bots and its report, on campaigns that are made here."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from combat.balance.crews import WorkerPool, thread_pool
from combat.campaigns.bots import Drafter, Story, play_floor
from combat.campaigns.report import report, study
from combat.campaigns.runs import Choice, Run
from combat.campaigns.setup import CampaignSetup, Floor, Room
from combat.engine import RULESETS, Fight, Refusal
from combat.engine.battle import BattleSetup
from combat.engine.kernel.driver import Kernel
from combat.engine.records import dump_setup, load_setup
from tests.combat.balance.arenas import DEFEND, STRIKE, card, enemy

BATTLE = RULESETS["battle"]
AXE, RELIC = card("axe", ("DAMAGE", 16)), card("relic", ("DAMAGE", 7), rarity="RARE")
JUNK = [card(f"junk{number}", ("DAMAGE", 1), cost=3) for number in range(2)]
CARDS = {each.id: each for each in (STRIKE, DEFEND, AXE, RELIC, *JUNK, card("strike+", ("DAMAGE", 9)))}
WOLF = enemy(50, ("DAMAGE", 14), ("DAMAGE", 8), order="weighted")


def campaign(*floors, **changes):
    rooms = {
        "wolf": Room("Wolf", BattleSetup((STRIKE,), (WOLF,))),
        "pup": Room("Pup", BattleSetup((STRIKE,), (enemy(1),))),
    }
    deck, rewards = ("strike",) * 4 + ("defend",) * 4, ("axe", "junk0", "junk1", "relic")
    return replace(
        CampaignSetup("c", "C", 50, deck, floors, rooms, CARDS, rewards, {}, {"strike": "strike+"}), **changes
    )


def after_a_win(floor, health=20, seed=0, **changes):
    return Run.start(campaign(floor, Floor({"wolf": 1}), **changes), seed).fought("win", health)


@pytest.mark.parametrize("scripted", [False, True])
def test_health_carries_over_into_both_engines_and_a_stored_fight(scripted):
    setup = after_a_win(Floor({"pup": 1})).choose(Choice("skip")).battle()
    setup = replace(setup, enemies=(replace(WOLF, most_health=51),)) if scripted else setup
    player = Fight.start(BATTLE, load_setup(BATTLE, dump_setup(BATTLE, setup)), 0).game.view(0)["player"]
    assert (player["health"], player["max_health"]) == (20, 50)
    assert max(Kernel.holding(setup).play("random", range(3)).health) <= 20


@pytest.mark.parametrize(("health", "rested"), [(20, 35), (45, 50)])
def test_a_rest_heals_its_share_up_to_the_maximum(health, rested):
    assert after_a_win(Floor({"pup": 1}, rest=30), health).choose(Choice("rest")).health == rested


def test_an_upgrade_replaces_one_copy():
    run = after_a_win(Floor({"pup": 1}, upgrade=True))
    assert run.choices() == [Choice("skip"), Choice("upgrade", "strike")]
    assert Counter(run.choose(run.choices()[1]).deck) == {"defend": 4, "strike": 3, "strike+": 1}


@pytest.mark.parametrize("choice", [Choice("rest"), Choice("card", "strike"), Choice("upgrade", "strike")])
def test_only_what_is_offered_can_be_taken(choice):
    with pytest.raises(Refusal, match="not on offer"):
        after_a_win(Floor({"pup": 1}, card=True)).choose(choice)


def test_a_loss_or_a_timeout_ends_the_run_and_the_last_win_wins_it():
    start = Run.start(campaign(Floor({"pup": 1}), Floor({"pup": 1})), 0)
    assert [start.fought(result, 5).result for result in ("loss", "timeout", "win")] == ["loss", "timeout", None]
    assert start.fought("win", 5).choose(Choice("skip")).fought("win", 5).result == "win"


def test_encounters_and_rarities_are_drawn_by_weight_and_an_offer_has_three_different_cards():
    floor = Floor({"wolf": 3, "pup": 1}, card=True)
    runs = [after_a_win(floor, seed=seed, odds={"COMMON": 9, "RARE": 1}) for seed in range(1000)]
    assert sum(run.encounter == "wolf" for run in runs) == pytest.approx(750, abs=45)
    assert sum(run.offered[0] == "relic" for run in runs) == pytest.approx(100, abs=30)
    assert {len(set(run.offered)) for run in runs} == {3}
    assert after_a_win(floor, odds={"RARE": 1}).offered == ["relic"]


def test_a_floor_can_toughen_its_enemies():
    assert Run.start(campaign(Floor({"wolf": 1}, enemy_health=150)), 0).battle().enemies[0].health == 75


def test_a_stored_campaign_plays_the_same_whatever_order_its_keys_come_back_in():
    made = campaign(Floor({"wolf": 3, "pup": 1}, card=True), Floor({"pup": 1}), odds={"RARE": 2, "COMMON": 9})
    stored = CampaignSetup.from_json(json.loads(json.dumps(made.to_json(), sort_keys=True)))
    for seed in range(10):
        one, other = (Run.start(each, seed).fought("win", 9) for each in (made, stored))
        assert (one.battle(), one.offered) == (other.battle(), other.offered)


HUNT = campaign(Floor({"pup": 1}, card=True), Floor({"wolf": 1}, card=True), Floor({"wolf": 1}), health=22)


@cache
def hunted():
    return report(HUNT, 80)


def test_the_bot_beats_both_random_picks_and_skipping_on_paired_runs():
    assert [(row["picks"], row["low"] > 0) for row in hunted()["baselines"]] == [("random", True), ("skip", True)]


def test_a_planted_strong_card_and_planted_junk_are_told_apart():
    cards = {row["id"]: row for row in hunted()["cards"]}
    assert (cards["axe"]["low"] > 0, cards["axe"]["picked"]) == (True, cards["axe"]["offered"])
    assert (cards["junk0"]["high"] < cards["axe"]["low"], cards["junk0"]["picked"]) == (True, 0)


def test_the_reports_numbers_add_up():
    result = hunted()
    assert [row["reached"] for row in result["floors"]][:2] == [80, 80]
    assert result["floors"][1]["health"] == 22 > result["floors"][2]["health"]
    assert [(row["id"], row["deaths"]) for row in result["encounters"]] == [("wolf", 80 - result["wins"]), ("pup", 0)]
    assert sum(row["offered"] for row in result["cards"]) == 3 * sum(row["reached"] for row in result["floors"][1:])


def test_a_card_that_only_survivors_are_offered_gets_no_credit_for_their_wins():
    floors = Floor({"wolf": 1, "pup": 1}, card=True), Floor({"pup": 1})
    result = report(campaign(*floors, health=5, rewards=("axe",)), 40)
    assert 0 < result["wins"] == result["cards"][0]["offered"] < 40
    assert result["cards"][0]["delta"] == 0


def test_one_seed_gives_one_answer_however_the_work_is_shared(monkeypatch):
    small = replace(HUNT, rewards=("axe", "junk0"))
    alone, another_seed = report(small, 12), report(small, 12, seed=1)
    monkeypatch.setattr("combat.campaigns.report._RUNS_IN_A_BATCH", 5)
    with thread_pool(2) as crew:
        assert report(small, 12, crew=crew) | {"seconds": 0} == alone | {"seconds": 0}
    assert another_seed["floors"] != alone["floors"]


def test_the_bot_rests_when_hurt_and_upgrades_when_not():
    made = campaign(Floor({"pup": 1}, rest=50, upgrade=True), Floor({"wolf": 1}))
    drafter = Drafter(study(made, WorkerPool(), lambda *progress: None))
    stories = [Story(drafter, [replace(Run.start(made, 0), health=health)]) for health in (10, 50)]
    play_floor(stories, "greedy")
    assert [(story.runs[-1].health, "strike+" in story.runs[-1].deck) for story in stories] == [(35, False), (50, True)]

"""Battles that run scripts: the worked examples, the limits, and properties under random rulebooks."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from cards.library import CardLibrary
from combat import sessions
from combat.balance.fights import Matchup
from combat.engine import RULESETS, Fight
from combat.engine.battle import Battle
from combat.engine.battle.scripted import ScriptedBattle
from combat.engine.records import as_scenario, dump_setup, load_setup
from combat.engine.scenarios import differences, read_scenarios
from combat.engine.sitting import PERSON, PlaySession
from combat.tables import TABLES
from combat.tables.table import Scene
from tests.combat.golden import record
from tests.combat.setups.rulebooks import random_setup
from tests.samples import card, effect

BATTLE = RULESETS["battle"]
EXAMPLES = Path(__file__).with_name("mechanics.json").read_bytes()


def scenarios(data):
    return read_scenarios(data, lambda ruleset: CardLibrary(()))[0]


@pytest.mark.parametrize("scenario", scenarios(EXAMPLES), ids=lambda scenario: scenario.name)
def test_worked_example(scenario):
    assert scenario.run() == []


def test_the_built_in_scripts_play_as_the_plain_battle_does():
    for seed in range(record.FIGHTS):
        setup = record.setup_for(seed)
        plain, scripted = Fight(Battle.start(setup, seed)), Fight(ScriptedBattle.start(setup, seed))
        bot = BATTLE.bot("random", setup, seed)
        while plain.pending and len(plain.answers) < record.MOST_ANSWERS:
            assert scripted.pending == plain.pending
            answer = bot(plain.pending, None)
            plain.answer(answer)
            scripted.answer(answer)
            assert list(differences(plain.game.inspect(), scripted.game.inspect(), (seed,))) == []


def setup_with(script, *statuses):
    rulebook = {"extends": "extended", "effects": [{"type": "IT", "script": script}], "statuses": list(statuses)}
    start = {
        "deck": ["it", "it"],
        "enemies": [{"health": 10**9, "moves": [{"name": "Bite", "script": "attack(player, 3)"}]}],
    }
    return load_setup(BATTLE, {"rulebook": rulebook, "cards": [card("it", effects=[effect("IT", 1)])], "start": start})


@pytest.mark.parametrize(
    "script",
    [
        "resolve(card)",
        "for _ in range(2000000000): pass",
        "for _ in range(6000): add(card, draw_pile)",
        "for _ in range(6000): apply(target, POISON, 1, 2)",
        "for _ in range(6000): x = target.attacking",
        "for _ in range(6000): choose(hand)",
        "apply(me, LOOP, 1); block(me, 1)",
        "me.energy += 1; move(card, hand)",
    ],
)
def test_a_loop_ends_the_fight_and_is_named(script):
    events = []
    setup = setup_with(script, {"id": "LOOP", "on": {"block_gained": "block(me, 1)"}})
    fight = Fight.start(BATTLE, setup, 1, listeners=[events.append])
    assert fight.game.table(0)["forecast"]["hand"]
    fight.run({0: lambda request, look: request.answers[0]})
    assert (fight.game.result, events[-2].kind) == ("timeout", "endless")
    assert events[-2].data["names"]


def test_numbers_saturate():
    fight = Fight.start(BATTLE, setup_with("me.strength = 9\nfor _ in range(99): me.strength *= me.strength"), 1)
    fight.answer(["play", "it", 0])
    assert fight.game.player.strength == 10**15


def test_a_forecast_gives_away_no_random_number():
    setup = setup_with("attack(target, random(1, 1000))")
    plays = [Fight.start(BATTLE, setup, seed).game.table(0)["forecast"]["hand"][0]["plays"][0] for seed in (1, 2)]
    assert plays[0] == plays[1]
    assert plays[0]["chance"]


def test_the_table_shows_a_choice_a_status_and_the_exhaust_pile(admin_client, admin_user):
    setup = setup_with("apply(me, GLOW, 2); exhaust(choose(hand))", {"id": "GLOW", "text": "Shines for {stacks}."})
    session = sessions.create(admin_user, "battle", setup, 1, [PERSON], title="A fight")
    assert "Bite <small>Attack 3</small>" in admin_client.get(session.get_absolute_url()).text
    sessions.act(session, 0, ["play", "it", 0])
    page = admin_client.get(session.get_absolute_url()).text
    assert all(text in page for text in ("Choose a card from your hand", "Glow 2", "Shines for 2."))
    sessions.act(session, 1, ["choose", "it"])
    assert "Exhausted" in admin_client.get(session.get_absolute_url()).text


@pytest.mark.parametrize("seed", range(40))
def test_random_rulebooks_end_keep_their_cards_replay_and_survive_json(seed):
    setup = random_setup(seed)
    assert load_setup(BATTLE, json.loads(json.dumps(dump_setup(BATTLE, setup)))) == setup
    sitting, bot = PlaySession(BATTLE, setup, seed, [PERSON]), BATTLE.bot("random", setup, seed)
    fight, table = sitting.fight, TABLES["battle"]
    while fight.pending:
        answer = bot(fight.pending, None)
        if len(fight.answers) > 25:
            fight.answer(answer)
            continue
        scene = Scene.of(sitting, 0)
        assert all([*table.lines(scene), *(table.describe(scene, each) for each in fight.pending.answers)])
        resumed = Fight(BATTLE.resume(setup, json.loads(json.dumps(fight.game.save()))))
        fight.answer(answer)
        resumed.answer(answer)
        assert resumed.game.save() == fight.game.save()
    added = sum(" is added to " in event.text for event in sitting.events)
    held = Counter(card_id for pile in fight.game.zones().values() for card_id in pile)
    assert held == Counter(c0=2 + added, c1=2, c2=2)
    (replay,) = scenarios(json.dumps(as_scenario(BATTLE, setup, seed, fight, "Replay")).encode())
    assert replay.run() == []


@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_bots_finish_scripted_fights(bot):
    outcomes = [Matchup("battle", bot).play(replace(random_setup(seed), health=15), seed) for seed in range(20)]
    assert sum(outcome.played.total() for outcome in outcomes) > 20

"""Fights and reports, after the cards were renamed or the rules have changed."""

import html
import io
import re

import pytest

from cards import store
from cards.models import Card, Effect
from combat import sessions
from combat.balance.crews import WorkerPool
from combat.engine import Refusal
from combat.models import BalanceReport, CombatSession, Encounter
from combat.reports.studies import Study
from tests.samples import add_cards, card, edit, upgrade

from .starter_matches import load_starter_match

END = ["end_turn"]
SAVED = [END, ["play", "no longer legal"], END]


def strengthen(card_id, value):
    with store.change():
        Effect.objects.filter(card__game_id=card_id).update(value=value)


def damage(fight, card_id):
    return sessions.sit(fight).setup.cards[card_id].effects[0].value


def notice(fight):
    return sessions.edited_since(fight, sessions.sit(fight))


@pytest.mark.parametrize("upgraded", [False, True])
def test_restart_follows_the_playtested_card_through_renames(content, admin_user, upgraded):
    add_cards(card("jab", upgrade=upgrade()))
    fight, plus = sessions.start(admin_user, card="jab", upgraded=upgraded), "+" if upgraded else ""
    sessions.act(fight, 0, END)
    for old, new, value in [("jab", "poke", 11), ("poke", "prod", 12)]:
        edit(old, game_id=new)
        add_cards(card(old, name="Newcomer"))
        strengthen(new, value)
        sessions.act(fight, fight.version, END)
        assert notice(fight) == [f"Jab{plus}"]
        sessions.restart(fight, fight.version)
        assert (damage(fight, new + plus), fight.card, notice(fight)) == (value, new, [])


def test_a_new_id_alone_is_told_as_an_edit_of_that_card(content, admin_user):
    fight = sessions.start(admin_user)
    edit("strike", game_id="blow")
    assert notice(fight) == ["Strike"]


def test_a_fight_whose_encounter_is_gone_follows_swapped_ids(content, admin_user):
    fight = sessions.start(admin_user)
    Encounter.objects.all().delete()
    fight.refresh_from_db()
    for old, new in [("strike", "x"), ("defend", "strike"), ("x", "defend")]:
        edit(old, game_id=new)
    assert notice(fight) == []
    strengthen("defend", 40)
    assert notice(fight) == ["Strike"]
    sessions.restart(fight, 0)
    assert (damage(fight, "strike"), notice(fight)) == (40, [])


def test_a_card_that_took_a_deleted_cards_id_is_not_dealt_for_it(content, admin_user):
    add_cards(card("jab"), card("other", name="Other"))
    fight = sessions.start(admin_user, card="jab")
    with store.change():
        Card.objects.filter(game_id="jab").delete()
    edit("other", game_id="jab")
    sessions.restart(fight, 0)
    assert sessions.sit(fight).setup.cards["jab"].name == "Jab"


def test_a_report_follows_a_renamed_card_and_encounter(content, admin_client):
    result = Study("battle", 2, encounters=["ditch"], cards=["strike"]).weigh(WorkerPool(), lambda *progress: None)
    report = BalanceReport.objects.create(ruleset="battle", status="done", result=result)
    edit("strike", game_id="blow")
    add_cards(card("strike"))
    with store.change():
        Encounter.objects.filter(key="ditch").update(key="trench")
    page = admin_client.get(f"/admin/combat/balancereport/{report.pk}/change/").text
    assert f'/card/{Card.objects.get(game_id="blow").pk}/change/">Strike</a>' in page
    assert not re.search("(removed|edited) since|been removed", page)


@pytest.fixture
def broken(content, admin_user):
    fight = sessions.start(admin_user, seed=1)
    CombatSession.objects.update(answers=SAVED, result="win")
    fight.refresh_from_db()
    return fight


def test_the_page_and_the_api_say_when_a_replay_is_refused(broken, admin_client):
    reply = admin_client.get(f"/api/v1/combat/sessions/{broken.pk}/").json()
    assert "refuse move 2 of the 3 saved" in reply["replay_warning"]
    assert (reply["result"], reply["view"]["round"]) == (None, 2)
    assert reply["replay_warning"] in html.unescape(admin_client.get(broken.get_absolute_url()).text)
    assert CombatSession.objects.get().answers == SAVED


@pytest.mark.parametrize("go_on", [sessions.undo, sessions.restart, lambda *fight: sessions.act(*fight, END)])
def test_going_on_from_a_refused_replay_keeps_the_saved_fight(broken, go_on):
    go_on(broken, 0)
    kept = CombatSession.objects.exclude(pk=broken.pk).get()
    assert (kept.title, kept.answers, kept.result) == ("The Ditch (as saved)", SAVED, "win")
    assert sessions.replay_warning(broken, sessions.sit(broken)) is None


def test_a_refused_move_makes_no_copy(broken):
    with pytest.raises(Refusal):
        sessions.act(broken, 0, ["dance"])
    assert CombatSession.objects.get().answers == SAVED


def test_a_replay_that_ends_otherwise_says_so(broken):
    broken.answers = [END]
    assert "saved as a win, and its moves now lead to no end" in sessions.replay_warning(broken, sessions.sit(broken))


@pytest.mark.parametrize("page_name", ["", "scenario.json"])
def test_a_fight_that_cannot_be_set_up_says_why(broken, admin_client, page_name):
    CombatSession.objects.update(setup=broken.setup | {"start": broken.setup["start"] | {"hand_rule": "juggle"}})
    page = admin_client.get(broken.get_absolute_url() + page_name, follow=True).text
    assert "cannot set it up" in page
    assert "juggle" in page


def test_a_lost_gwent_match_gives_each_round_to_its_winner(db, admin_user, admin_client):
    load_starter_match("gwent")
    fight = sessions.start(admin_user, ruleset="gwent", seed=1, names=["Ana"])
    while not fight.result:
        sessions.act(fight, fight.version, ["pass"])
    page = admin_client.get(fight.get_absolute_url()).text
    assert re.search(r"after [1-9]\d*–0 for Greedy bot, [1-9]\d*–0 for Greedy bot\.", page)


@pytest.mark.parametrize("ruleset", ["gwent", "duel"])
def test_the_terminal_names_the_winner(db, run, monkeypatch, ruleset):
    load_starter_match(ruleset)
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 400))
    out = run("combat", "play", "--ruleset", ruleset, "--seed", 1, "--name", "Ana").out
    assert "Greedy bot wins the match" in out
    assert "Result: win for Greedy bot, on seed 1." in out

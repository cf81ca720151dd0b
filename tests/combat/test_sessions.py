"""A stored fight, through its service and through the pages."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from cards.library import load_cards
from cards.library.problems import Refused
from cards.library.shapes import to_json
from cards.models import Card, Effect
from combat import sessions
from combat.engine import Refusal
from combat.models import CombatSession, DeckEntry, Encounter, Enemy
from tests.samples import add_cards, card, upgrade

END = ["end_turn"]


@pytest.fixture
def fight(content, admin_user):
    return sessions.start(admin_user, seed=1, card="strike")


def game_of(session):
    return sessions.sit(CombatSession.objects.get(pk=session.pk)).fight.game


def post(client, session, **data):
    return client.post(session.get_absolute_url(), data, follow=True)


def test_an_action_sent_twice_applies_once(fight, admin_client):
    post(admin_client, fight, version=0, action=json.dumps(END))
    assert "already moved on" in post(admin_client, fight, version=0, action=json.dumps(END)).text
    assert game_of(fight).round == 2


@pytest.mark.django_db(transaction=True)
def test_simultaneous_actions_apply_once(fight):
    together = Barrier(4)

    def act(_):
        try:
            mine = CombatSession.objects.get(pk=fight.pk)
            together.wait()
            sessions.act(mine, 0, END)
        except Refusal as refusal:
            return refusal.code
        finally:
            connection.close()
        return "applied"

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(act, range(4))) == ["applied", "stale", "stale", "stale"]
    assert game_of(fight).round == 2


def test_undo_goes_back_one_answer_and_the_same_cards_come_again(fight):
    start = game_of(fight).save()
    sessions.act(fight, 0, END)
    later = game_of(fight).save()
    sessions.undo(fight, 1)
    assert game_of(fight).save() == start
    with pytest.raises(Refusal, match="nothing to undo"):
        sessions.undo(fight, 2)
    sessions.act(fight, 2, END)
    assert game_of(fight).save() == later


@pytest.mark.parametrize("orphaned", [False, True])
def test_an_edit_reaches_a_fight_only_by_restart(content, admin_user, admin_client, orphaned):
    fight = sessions.start(admin_user, seed=1)
    hand = game_of(fight).hand
    Effect.objects.filter(card__game_id="strike").update(value=9)
    if orphaned:
        Encounter.objects.all().delete()
    assert "Edited since this fight began: Strike." in admin_client.get(fight.get_absolute_url()).text
    assert game_of(fight).setup.cards["strike"].effects[0].value == 6
    assert "Edited since" not in post(admin_client, fight, version=0, command="restart").text
    assert (game_of(fight).setup.cards["strike"].effects[0].value, game_of(fight).hand) == (9, hand)


def test_a_playtest_deals_the_card_and_raises_the_energy(content, admin_client):
    add_cards(card("meteor", name="Meteor", upgrade=upgrade(name="Meteor+", cost=7)), draft=True)
    page = admin_client.post("/play/new/", {"card": "meteor", "upgraded": "true"}, follow=True)
    assert "Energy is raised from 3 to 7, so that you can pay for Meteor+." in page.text
    game = game_of(page.context["fight"])
    assert (game.hand[0], len(game.setup.deck), game.player.energy) == ("meteor+", 12, 7)


def test_a_card_can_be_playtested_before_there_is_any_encounter(admin_user):
    add_cards(card())
    assert game_of(sessions.start(admin_user, card="jab")).hand == ["jab"] * 5


def test_a_deck_with_a_card_that_has_no_effects_is_refused_by_name(content, admin_user):
    Card.objects.filter(game_id="strike").update(draft=True)
    Effect.objects.filter(card__game_id="strike").delete()
    with pytest.raises(Refused, match="deck Starter deck, card strike effects: needs at least one effect"):
        sessions.start(admin_user)


def test_every_card_of_the_extended_game_can_be_played(game_files, admin_user, admin_client):
    cards = load_cards(game_files / "cards-extended.json")
    add_cards(*map(to_json, cards))
    for each, upgraded in [(each, False) for each in cards] + [(each, True) for each in cards if each.upgrade]:
        fight = sessions.start(admin_user, card=each.id, upgraded=upgraded)
        play = sessions.sit(fight).fight.pending.answers[0]
        page = post(admin_client, fight, version=0, action=json.dumps(play))
        assert page.context["scene"].news[0].data["card"] == each.id + "+" * upgraded


def test_a_saved_scenario_passes_and_keeps_the_draw_order_to_itself(fight, admin_client, run, tmp_path):
    sessions.act(fight, 0, ["play", "strike", 0])
    sessions.act(fight, 1, END)
    download = admin_client.get(f"{fight.get_absolute_url()}scenario.json")
    assert download["Content-Disposition"] == 'attachment; filename="strike-in-the-ditch-1.json"'
    assert "draw_pile" not in download.text
    (tmp_path / "saved.json").write_bytes(download.content)
    assert run("combat", "run", "saved.json").out == "1 passed, 0 failed.\n"


def test_play_returns_to_the_current_fight(content, admin_client):
    assert admin_client.get("/play/").url == "/play/new/"
    started = admin_client.post("/play/new/", {"encounter": "granary", "seed": ""}, follow=True).context["fight"]
    assert admin_client.get("/play/").url == started.get_absolute_url()


def test_nobody_else_can_read_or_play_a_fight(fight, client, colleague):
    url, api = fight.get_absolute_url(), f"/api/v1/combat/sessions/{fight.pk}/"
    assert client.get(url).url.startswith("/admin/login/")
    assert client.get(api).status_code == 403
    client.force_login(colleague)
    move = {"version": 0, "action": END}
    tries = [client.get(path) for path in (url, f"{url}scenario.json", api, f"{api}scenario/")]
    tries += [client.post(url, move), client.delete(api)]
    tries += [client.post(f"{api}{verb}/", move, "application/json") for verb in ("actions", "undo", "restart")]
    assert {response.status_code for response in tries} == {404}
    assert client.get("/api/v1/combat/sessions/").json()["results"] == []
    assert client.post("/play/new/", follow=True).context["fight"].player == colleague


@pytest.mark.parametrize(
    "action", ["", "[", "[" * 5000, "9" * 5000, '["play", "\\ud800\\u0000"]', '["play", "strike", 9]']
)
def test_a_bad_action_gets_a_reason_and_changes_nothing(fight, admin_client, action):
    assert 'class="toast error"' in post(admin_client, fight, version=0, action=action).text
    assert CombatSession.objects.get().version == 0


@pytest.mark.parametrize(
    "data",
    [{"seed": "x"}, {"seed": 2**70}, {"encounter": "a\0"}, {"card": "nope"}, {"opponent": "person"}, {"ruleset": "go"}],
)
def test_a_bad_start_gets_a_reason(content, admin_client, data):
    assert 'class="toast error"' in admin_client.post("/play/new/", data, follow=True).text
    assert not CombatSession.objects.exists()


def test_names_stay_text_on_the_table(content, admin_client):
    add_cards(card('"><i>', name="<script>x</script>"))
    page = admin_client.post("/play/new/", {"card": '"><i>'}, follow=True).text
    assert "&lt;script&gt;x" in page
    assert "<script>x" not in page
    assert "<i>" not in page


def test_a_fight_saved_under_other_rules_goes_on_from_where_it_still_holds(fight, admin_client):
    CombatSession.objects.update(answers=[END, ["play", "no longer legal"], END])
    assert admin_client.get(fight.get_absolute_url()).context["scene"].view["round"] == 2


def test_the_table_says_when_an_enemy_has_been_edited(fight, admin_client):
    assert "Edited since" not in admin_client.get(fight.get_absolute_url()).text
    Enemy.objects.update(health=77)
    assert "began: a deck, an enemy or the encounter" in admin_client.get(fight.get_absolute_url()).text


def test_a_fight_says_when_a_decks_upgrade_is_gone(content, admin_user):
    DeckEntry.objects.filter(card__game_id="strike").update(upgraded=True)
    assert sessions.start(admin_user).notice.endswith("is gone: Strike.")

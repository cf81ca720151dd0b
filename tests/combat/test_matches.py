"""Gwent and the duel on the site: starter content, routes, pages and the terminal."""

import io
import json
import re

import pytest

from cards.library import duel, gwent
from cards.store import DatabaseCards
from combat import sessions
from combat.content import export_content, import_content
from combat.engine import RULESETS, Fight
from combat.engine.scenarios import read_scenarios
from combat.models import CombatSession, Deck, Encounter
from combat.tables import TABLES

from .starter_matches import load_starter_match, wins

API = "/api/v1/combat/sessions/"
SEED = 987_654_321


@pytest.fixture(params=["gwent", "duel"])
def name(request, db):
    load_starter_match(request.param)
    return request.param


def post(client, path="", **body):
    return client.post(f"{API}{path}", body, content_type="application/json")


def passes(file):
    [scenario], _ = read_scenarios(file, library=None)
    return scenario.run() == []


def secrets(session, seat):
    """The ids and names of the cards that lie only in a deck or in the other hand."""
    game = sessions.sit(session).fight.game
    zones = game.zones()
    hidden = {*zones.pop("deck 0"), *zones.pop("deck 1"), *zones.pop(f"hand {1 - seat}")}.difference(*zones.values())
    return hidden | {game.cards[card_id].name for card_id in hidden}


def test_greedy_clearly_beats_random_over_1000_matches(name):
    assert wins(name, ("greedy", "random")) > 900


def test_the_starter_decks_are_about_even(name):
    ruleset, setup, won = RULESETS[name], TABLES[name].setup(Encounter.find(name)), 0
    for seed in range(500):
        fight = Fight.start(ruleset, setup, seed)
        fight.run({seat: ruleset.bot("greedy", setup, seed, seat) for seat in (0, 1)})
        won += fight.game.result == "win"
    assert 200 < won < 300


def test_the_starter_decks_use_every_card_row_ability_level_and_element(name):
    cards = {card for deck in Deck.objects.all() for card in deck.cards()}
    assert cards == set(DatabaseCards(name).get_all_cards())
    if name == "gwent":
        assert {part for card in cards for part in (card.type, card.ability)} == {None, *gwent.TYPES, *gwent.ABILITIES}
    else:
        assert {part for card in cards for part in (card.level, *card.elements)} == {1, 2, 3, 4, *duel.ELEMENTS}


def test_an_export_imports_unchanged_and_a_short_deck_is_refused(name, run, tmp_path):
    assert set(import_content(export_content()).outcomes["decks"]) == {"unchanged"}
    file = json.loads(export_content())
    file["decks"][0]["cards"][0]["count"] -= 1
    (tmp_path / "short.json").write_text(json.dumps(file))
    size, outcome = RULESETS[name].deck_size, run("combat", "import", "short.json")
    assert outcome.code == 1
    assert f"needs exactly {size} cards, and this one has {size - 1}" in outcome.err


@pytest.mark.parametrize("opponent", ["greedy", "person"])
def test_no_response_shows_the_seed_or_a_hidden_card_until_the_match_is_over(name, opponent, admin_client):
    data = post(admin_client, ruleset=name, seed=SEED, opponent=opponent).json()
    session, step = CombatSession.objects.get(), 0
    page, route = session.get_absolute_url(), f"{API}{session.pk}/"
    while not data["result"]:
        seat = data["request"]["seat"]
        if step % 4 == 0:
            paths = (route, f"{page}?seat={seat}", f"{page}scenario.json", f"{route}scenario/", API, "/play/new/")
            responses = [admin_client.get(path) for path in paths]
            sent = " ".join(f"{response.headers} {response.content.decode()}" for response in responses)
            assert {response.status_code for response in responses} == {200}
            assert [word for word in (str(SEED), *secrets(session, seat)) if word in sent] == []
            assert passes(responses[2].content)
        reply = post(admin_client, f"{session.pk}/actions/", version=step, action=data["request"]["answers"][0])
        session.refresh_from_db()
        assert [word for word in secrets(session, seat) if word in reply.content.decode()] == []
        data, step = admin_client.get(route).json(), step + 1
    file = admin_client.get(f"{page}scenario.json").content
    assert data["seed"] == SEED
    assert json.loads(file)["scenarios"][0]["actions"] == session.answers
    assert passes(file)


def test_a_generated_seed_is_too_large_to_find_by_trial(name, admin_user):
    assert max(sessions.start(admin_user, ruleset=name).seed for _ in range(3)) > 2**40


def test_the_bots_seat_cannot_be_asked_for(name, admin_client, admin_user):
    session = sessions.start(admin_user, ruleset=name, seed=1)
    page = admin_client.get(f"{session.get_absolute_url()}?seat=1").content.decode()
    assert [word for word in secrets(session, 0) if word in page] == []
    assert admin_client.get(f"{API}{session.pk}/?seat=1").status_code == 400


def test_the_hand_over_screen_shows_neither_hand(name, admin_client, admin_user):
    session = sessions.start(admin_user, ruleset=name, opponent="person", names=["Ana", "Bo"])
    sitting = sessions.sit(session)
    page = admin_client.get(f"{session.get_absolute_url()}?seat={1 - sitting.seat}").content.decode()
    assert f"{('Ana', 'Bo')[sitting.seat]}’s turn" in page
    assert [card.name for card in sitting.setup.cards.values() if card.name in page] == []
    assert "scenario.json" not in page


def test_players_keep_their_names_through_a_restart(name, admin_client):
    def names(data):
        return [player["name"] for player in data["view"]["players"]]

    data = post(admin_client, ruleset=name, names=["<b>Ana</b>"]).json()
    assert names(post(admin_client, f"{data['id']}/restart/", version=0).json()) == ["<b>Ana</b>", "Greedy bot"]
    assert b"<b>Ana" not in admin_client.get(f"/play/{data['id']}/").content
    assert names(post(admin_client, ruleset=name, opponent="person", names=["", "Bo"]).json()) == ["Player 1", "Bo"]


@pytest.mark.parametrize("names", [["A\nB"], ["A" * 201], ["A", "B", "C"], "Ana", [None], ["Ana", "Ana"]])
def test_bad_names_are_refused(name, names, admin_client):
    response = post(admin_client, ruleset=name, opponent="person", names=names)
    assert (response.status_code, "names" in response.content.decode()) == (400, True)


def test_a_playtest_deals_the_card_and_keeps_the_deck_size(name, admin_user):
    card = Encounter.find(name).opponent_deck.cards()[0]
    session = sessions.start(admin_user, ruleset=name, card=card.id)
    sitting = sessions.sit(session)
    assert sitting.fight.game.players[0].hand[0] == card.id
    assert len(sitting.setup.decks[0]) == RULESETS[name].deck_size
    assert session.notice.startswith(f"{card.name} takes the place of one ")


@pytest.mark.parametrize("opponent", ["greedy", "person"])
def test_a_whole_match_in_the_terminal(name, opponent, run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 400))
    outcome = run("combat", "play", "--ruleset", name, "--seed", SEED, "--opponent", opponent, "--name", "Ana")
    before, ending = re.split(r"wins the match|is a draw", outcome.out)
    assert (outcome.code, str(SEED) in before, str(SEED) in ending) == (0, False, True)
    assert ("Ana’s turn" in before) == (opponent == "person")


def test_a_position_saved_in_the_terminal_runs(name, run, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n1\ns saved.json\nq\n"))
    run("combat", "play", "--ruleset", name, "--seed", SEED)
    assert str(SEED) not in (tmp_path / "saved.json").read_text()
    assert run("combat", "run", "saved.json").out == "1 passed, 0 failed.\n"


def test_a_refused_start_keeps_what_was_typed(admin_client):
    load_starter_match("gwent")
    typed = {"encounter": Encounter.objects.first().key, "names": ["Ana", "Ana"], "opponent": "person", "seed": 41}
    page = admin_client.post("/play/new/", typed).text
    assert "both players are called" in page
    assert (page.count('value="Ana"'), 'value="41"' in page, 'value="person" selected' in page) == (2, True, True)

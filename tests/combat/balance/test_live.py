"""The card's worth on its form, as it is typed."""

import re
from dataclasses import replace

import lxml.html
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from cards.models import MODELS, Card
from combat.balance.crews import WorkerPool
from combat.balance.live import scores, sizing
from combat.balance.live.sharing import Turns
from combat.balance.verdicts import INCONCLUSIVE
from combat.engine.kernel.native.library import Library, library
from combat.models import Encounter, Enemy
from combat.reports import live
from combat.reports.studies import Study
from tests.forms import admin_url, card_form
from tests.samples import add_cards, card, duel_card, edit, effect, gwent_card, set_format, upgrade

URL = reverse("admin:combat_live_worth")
UNDECIDED = "These fights cannot tell which: the dot and the edges of the green range are all estimates."


def forget_fights():
    live._live_lab.cache_clear()
    scores._page_for.cache_clear()


@pytest.fixture(autouse=True)
def short_stages(content, monkeypatch):
    library().require()
    forget_fights()
    Encounter.objects.exclude(key="mill").delete()
    monkeypatch.setattr(scores, "STAGE_DECISIONS", (500, 1500, 4000))
    monkeypatch.setattr(live, "_TURN_SECONDS", 60)
    monkeypatch.setattr(live, "_FIRST_SECONDS", 60)


@pytest.fixture
def ask(admin_client):
    """Opens a card's form, changes some inputs, and asks once. With an age it plays to the end."""

    def ask(card_id, age=0.1, effects=None, **changes):
        row = Card.objects.filter(game_id=card_id).first()
        form = card_form(admin_client, row).set(**changes)
        if effects is not None:
            form.set_effects(*effects)
        return said(form.post(f"{URL}?card={row.pk if row else ''}&age={age}"))

    return ask


def said(response):
    answer = response.json()
    text = lxml.html.fromstring(f"<div>{answer['html'] or ''}</div>").text_content()
    return answer | {"text": " ".join(text.split())}


def saved(card_id):
    (stored,) = Card.objects.filter(game_id=card_id).stored()
    return stored.card


def test_a_rough_answer_comes_first_and_then_sharpens_and_nothing_is_saved(ask):
    with CaptureQueriesContext(connection) as queries:
        rough, sharp = (ask("strike", age, [effect(value=40)]) for age in (0, 0.1))
    assert not [query for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert (rough["state"], sharp["state"]) == ("more", "done")
    widths = []
    for answer in (rough, sharp):
        low, high = re.match(
            r"Strong worth \S+ \((\S+) to (\S+)\) fair: .* Stronger than saved", answer["text"]
        ).groups()
        widths.append(float(high) - float(low))
    assert widths[1] < widths[0] / 2


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, rf"worth 0.0 \(0.0 to 0.0\) fair: \S+ to \S+ {UNDECIDED} Health saved"),
        ({"game_id": "renamed", "name": ""}, rf"worth 0.0 \(0.0 to 0.0\) fair: \S+ to \S+ {UNDECIDED} Health saved"),
        ({"effects": [effect("BLOCK", 40)], "target": "SELF"}, r"Stronger than saved \+"),
        ({"cost": 9}, "^Never played .* It costs 9, and a turn has 3 energy"),
        ({"cost": -1}, "once the card's errors are mended"),
        ({"effects": [effect(value=-3)]}, "once the card's errors are mended"),
        ({"effects": [effect(value="2.5")]}, "once the card's errors are mended"),
        ({"effects": []}, "^Give the card an effect"),
    ],
)
def test_each_kind_of_edit_gets_its_answer(ask, changes, words):
    assert re.search(words, ask("strike", **changes)["text"])


def test_a_new_card_is_weighed_before_it_has_a_name(ask):
    assert ask("new")["text"].startswith("Give the card an effect")
    text = ask("new", effects=[effect(value=40)], cost=1, type="ATTACK", rarity="COMMON", target="SINGLE_ENEMY")["text"]
    assert text.startswith("Strong")
    assert "than saved" not in text


def test_an_upgrade_has_a_line_of_its_own(ask):
    set_format("extended")
    add_cards(card("jab", upgrade=upgrade()))
    text = ask("jab", upgrade_cost=9)["text"]
    assert re.search(f"^Card: .* to [^ ]+ {UNDECIDED} Upgrade: Never played .* Weaker than", text)


def test_the_form_and_a_report_agree(monkeypatch):
    monkeypatch.setattr("combat.balance.live.gauges._FEW_PEERS", 40)
    (line,) = live.answer(live.Question(lambda: (saved("defend"), saved("defend")), age=0.1)).lines
    study = Study("battle", line.reading.fights, cards=["defend"], scale=True)
    (row,) = study.weigh(WorkerPool(), lambda *progress: None)["cards"]
    assert line.reading.worth.value == pytest.approx(row["delta"], abs=1e-3)
    assert line.reading.fair == pytest.approx((row["fair"]["low"], row["fair"]["high"]), abs=1e-3)


def test_a_rough_answer_keeps_the_range_that_the_peers_have_earned():
    def width(card, age):
        (line,) = live.answer(live.Question(lambda: (card, None), age=age)).lines
        low, high = line.reading.fair
        return high - low

    finished = width(saved("defend"), age=0.1)
    assert width(replace(saved("defend"), cost=2), age=0) == pytest.approx(finished)


def test_an_answer_is_the_same_however_its_work_was_split(monkeypatch):
    question = live.Question(lambda: (saved("defend"), None), age=0.1)
    whole = live.answer(question)
    forget_fights()
    sizing._records_for.cache_clear()
    monkeypatch.setattr(live, "_TURN_SECONDS", 0)
    parts = [live.answer(question)]
    while not parts[-1].is_finished:
        parts.append(live.answer(question))
    assert (parts[0].sized, parts[1].sized, len(parts) > 10) == ((0, 1), (0, 1), True)
    assert parts[-1] == whole


def test_an_edit_plays_only_the_edited_card_and_a_changed_enemy_is_noticed(ask, monkeypatch):
    before, played, play = ask("defend")["text"], [], scores.battles.play

    def counted(bot, setup, seeds, pulse):
        played.extend(seeds)
        return play(bot, setup, seeds, pulse)

    monkeypatch.setattr(scores.battles, "play", counted)
    assert ask("defend", cost=0)["fights"] == len(played)
    edit("flick", name="Flip")
    assert ask("defend", age=0)["state"] == "done"
    Enemy.objects.update(armour=3)
    assert ask("defend")["text"] != before


def test_a_final_answer_between_two_verdicts_says_why(ask, monkeypatch):
    assert "cannot tell which" not in ask("strike", effects=[effect(value=40)])["text"]
    monkeypatch.setattr("combat.balance.verdicts.Band.judge", lambda band, worth: INCONCLUSIVE)
    assert re.search("^Fair or strong .* cannot tell which", ask("strike", effects=[effect(value=40)])["text"])


def test_a_verdict_among_cards_that_do_next_to_nothing_is_by_the_reference_card(ask):
    assert "Judged by" not in ask("strike")["text"]
    Card.objects.filter(rarity="RARE").update(rarity="UNCOMMON")
    add_cards(card("nod", rarity="RARE", target="SELF", effects=[effect("BLOCK", 1)]))
    text = ask("strike", rarity="RARE")["text"]
    low, high = map(float, re.search(r"fair: (\S+) to (\S+)", text).groups())
    assert (low < 0 < high, "Judged by the reference card" in text) == (True, True)


def test_a_verdict_in_a_deck_that_cannot_hurt_an_enemy_says_so(ask):
    Encounter.objects.get().deck.entries.exclude(card__game_id="defend").delete()
    assert "the deck never wins as it is" in ask("strike")["text"]


def test_a_card_without_a_script_gets_no_verdict(ask, monkeypatch):
    monkeypatch.setattr("combat.balance.benches.skipped_effects", lambda card, rulebook: card.cost == 7)
    assert ask("strike", cost=7)["text"].startswith("No verdict It is not simulated")


def test_at_the_deadline_it_says_that_it_was_cut_short(ask):
    late = ask("defend", age=live.DEADLINE_SECONDS)
    assert (late["state"], "No answer within the time limit" in late["text"]) == ("cut short", True)
    ask("defend", age=0)
    assert re.search("fair: .* Cut short by the time limit", ask("defend", age=live.DEADLINE_SECONDS)["text"])


def test_the_clock_stands_still_until_the_peers_have_given_a_fair_range(ask, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("combat.balance.live.gauges.Gauge.play_peers", lambda *_: iter(()))
        early = ask("defend", age=0)
    assert early["state"] == "preparing"
    assert re.search("^No fair range yet .* playing the other cards of its rarity", early["text"])
    assert ask("defend", age=0)["state"] == "more"


def test_a_busy_server_sends_the_form_away_to_ask_again(ask, monkeypatch):
    monkeypatch.setattr(live, "TURNS", Turns(players=1, waiters=0))
    with live.TURNS.take("another form", 1, 60, is_first=True):
        answer = ask("defend", age=0)
    assert (answer["state"], answer["html"]) == ("more", None)


def test_no_request_waits_for_the_compiler(ask, monkeypatch):
    monkeypatch.setattr(Library, "load", lambda self: False)
    assert ask("defend")["state"] == "compiling"
    monkeypatch.setattr(library(), "obstacle", "Numba is not installed")
    assert "uncompiled here (Numba is not installed)" in ask("defend")["text"]


def test_a_viewer_sees_the_saved_card_and_cannot_ask_about_another(role_client):
    viewer, row = role_client("Viewer"), Card.objects.get(game_id="strike")
    assert re.search('id="live-worth"(?![^>]*may-edit)', viewer.get(admin_url("change", row.pk)).text)
    assert "worth 0.0" in said(viewer.get(f"{URL}?card={row.pk}&age=1"))["text"]
    assert viewer.post(f"{URL}?card={row.pk}").status_code == 403
    assert [viewer.get(f"{URL}?card={row.pk}&{bad}").status_code for bad in ("age=nan", "edit=x")] == [400, 400]


def test_without_an_encounter_the_form_asks_nothing(ask, admin_client):
    Encounter.objects.all().delete()
    page = admin_client.get(admin_url("add")).text
    assert ('id="live-worth"' in page, "Bots need an encounter" in page) == (False, True)
    assert "no battle encounter" in ask("strike")["text"]


@pytest.mark.parametrize(("ruleset", "make"), [("gwent", gwent_card), ("duel", duel_card)])
def test_a_card_for_two_players_points_to_a_report(admin_client, ruleset, make):
    add_cards(make(), ruleset=ruleset)
    assert "too slow to weigh this card as you type" in card_form(admin_client, MODELS[ruleset].objects.get()).text

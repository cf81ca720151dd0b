"""“What number is fair?”, from the command line and in the admin."""

import json
import shlex
from dataclasses import replace
from unittest.mock import Mock

import pytest

from cards.library import EffectDefinition
from cards.library.rulebook import rulebook_for
from cards.models import Card, Change, Effect, Proposal
from cards.store import DatabaseCards
from combat.balance.tuning.curves import Curve, Point
from combat.balance.tuning.numbers import main_number, numbers_on
from combat.content import import_content
from combat.models import BalanceReport, Enemy
from tests.combat.balance import arenas
from tests.forms import text_of
from tests.samples import add_cards, card, effect, upgrade

REPORTS = "/admin/combat/balancereport/"
IN_THE_MILL = ("--encounter", "mill", "--workers", 1)


def maul(**changes):
    return card("maul", description="Deal 40 damage.", effects=[{"type": "DAMAGE", "value": 40}], **changes)


@pytest.fixture
def lab(content, run):
    def lab(*words):
        outcome = run("combat", *words, "--json")
        assert (outcome.code, outcome.err) == (0, "")
        return json.loads(outcome.out)

    return lab


@pytest.fixture
def launched(monkeypatch):
    monkeypatch.setattr("combat.reports.running.subprocess.Popen", popen := Mock())
    popen.return_value.wait.return_value = 0
    return popen


def kept(result, question="tune"):
    report = BalanceReport.objects.create(question=question, ruleset="battle", status="done", result=result)
    return f"{REPORTS}{report.pk}/"


def suggesting(lab, suggestions, *words):
    """A real result of a few games, with these suggestions put in."""
    result = lab("tune", *(f"--card={key}" for key in suggestions), *words, *IN_THE_MILL, "--games", 2)
    for tuning in result["tunings"]:
        tuning |= {"suggested": suggestions[tuning["id"]], "confirmation": tuning["points"][0]}
    return result


def test_a_tuned_card_then_measures_fair_and_its_text_follows(lab, admin_client):
    add_cards(maul())
    result = lab("tune", "--card", "maul", *IN_THE_MILL)
    points = {point["value"]: point for point in result["points"]}
    assert points[40]["low"] > points[40]["fair"]["high"]
    assert result["suggested"] < 40
    address = kept(result)
    assert f'value="Use {result["suggested"]}"' in admin_client.get(f"{address}change/").text
    landed = admin_client.post(f"{address}apply/", {"now": "Use"}, follow=True)
    assert ">Undo</a>" in landed.text
    assert landed.context["original"].game_id == "maul"
    assert DatabaseCards().get_card("maul").description == f"Deal {result['suggested']} damage."
    page = text_of(admin_client.get(f"{address}change/"))
    assert ("already has what is suggested" in page, "Edited or removed" in page) == (True, False)
    assert admin_client.post(f"{address}apply/", {"now": "Use"}).url == f"{address}change/"
    again = lab("balance", "--card", "maul", *IN_THE_MILL, "--seed", 77, "--games", 1000, "--settle")
    assert again["cards"][0]["verdict"] == "fair"


def test_a_good_card_among_useless_ones_is_not_tuned_down_to_them(lab, run):
    Card.objects.filter(rarity="RARE").update(rarity="UNCOMMON")
    nod = {"rarity": "RARE", "target": "SELF", "effects": [effect("BLOCK", 1)]}
    add_cards(card("cut", rarity="RARE"), card("nod", **nod))
    assert lab("tune", "--card", "cut", *IN_THE_MILL)["suggested"] == 6
    assert "Judged by the reference card" in run("combat", "tune", "--card", "cut", *IN_THE_MILL).out


def test_small_values_that_show_no_slope_lead_on_to_larger_ones():
    row = {"delta": -4, "low": -5, "high": -3, "verdict": "weak", "fair": {"low": -2, "high": 4}}
    curve = Curve(None, Mock(value=1, most=999, key="value"), dict.fromkeys((1, 2, 3, 4), Point(row)))
    assert curve.next_value() == 9
    curve.points[4] = Point(row | {"delta": -6, "low": -7, "high": -5})
    assert curve.next_value() == 9
    curve.points[19] = Point(row)
    assert curve.next_value() is None


def test_it_says_so_when_no_value_is_fair_and_its_command_repeats_it(lab, run):
    add_cards(maul(cost=9))
    words = ("tune", "--card", "maul", *IN_THE_MILL, "--games", 20)
    result = lab(*words)
    assert (result["suggested"], {point["games"] for point in result["points"]}) == (None, {20})
    assert "damage has no fair value from 1 to 120" in run("combat", *words).out
    command = shlex.split(result["command"])
    assert lab(*command[command.index("tune") :], "--workers", 2)["points"] == result["points"]


@pytest.mark.parametrize("number", ["health", "attack"])
def test_a_tuned_enemy_then_gives_the_win_rate(lab, admin_client, number):
    enemy = Enemy.objects.filter(appearances__encounter__key="ditch").first()
    words = ("--encounter", "ditch", "--workers", 1, "--games", 300)
    result = lab("tune", "--enemy", enemy.key, "--number", number, *words)
    address = kept(result)
    assert "comes nearest to 70%" in text_of(admin_client.get(f"{address}change/"))
    admin_client.post(f"{address}apply/", {"now": "Use"})
    assert "already has what is suggested" in text_of(admin_client.get(f"{address}change/"))
    assert lab("simulate", *words, "--seed", 5)["win_rate"]["mean"] == pytest.approx(0.7, abs=0.1)


def test_a_win_rate_that_only_the_clock_lowers_is_explained(content, run):
    post = {"id": "post", "name": "Post", "health": 500, "moves": [{"type": "BLOCK", "value": 1}]}
    yard = {"id": "yard", "name": "Yard", "deck": "starter", "enemies": ["post"]}
    import_content(json.dumps({"enemies": [post], "encounters": [yard]}).encode())
    printed = run("combat", "tune", "--enemy", "post", "--games", 20, "--workers", 1).out
    assert "of the 20 fights ran out of time" in printed


def test_a_new_duration_reaches_the_text():
    rules = rulebook_for(None)
    dagger = replace(arenas.DAGGER, description="Deal 4 damage. Apply 3 Poison for 3 turns.")
    tuned = numbers_on(dagger, rules)["effects[1].duration"].set_on(dagger, 1, rules)
    assert tuned.effects[1] == EffectDefinition("POISON", 3, 1)
    assert tuned.description == "Deal 4 damage. Apply 3 Poison for 1 turn."
    assert main_number(arenas.EXPOSE, rules).path == "effects[0].duration"


def test_several_suggestions_are_one_previewed_change_that_leaves_out_edited_cards(lab, admin_client):
    add_cards(maul(upgrade=upgrade()))
    address = f"{kept(suggesting(lab, {'maul+': 3, 'maul': 2, 'strike': 2, 'defend': 2}, '--number=cost'))}apply/"
    Effect.objects.filter(card__game_id="defend").update(value=7)
    preview, before = admin_client.get(address), Change.objects.count()
    assert "edited or removed after the bots played: Defend" in text_of(preview)
    admin_client.post(address, {"confirm": preview.context["plan"].fingerprint})
    saved = DatabaseCards().get_card
    assert [saved("maul").cost, saved("maul").upgrade.cost, saved("strike").cost, saved("defend").cost] == [2, 3, 2, 1]
    assert Change.objects.count() == before + 1


def test_a_suggestion_can_be_a_proposal_and_under_review_must_be(lab, admin_client, monkeypatch):
    address = f"{kept(suggesting(lab, {'strike': 9}))}apply/"
    admin_client.post(address, {"_propose": admin_client.get(address).context["plan"].fingerprint})
    monkeypatch.setattr("cards.admin.proposing.needs_review", lambda user: True)
    admin_client.post(address, {"now": "Propose"})
    assert (Proposal.objects.count(), DatabaseCards().get_card("strike").effects[0].value) == (2, 6)


def test_the_answer_comes_before_the_notes_on_how_to_read_it(lab, admin_client):
    page = text_of(admin_client.get(f"{kept(suggesting(lab, {'strike': 9}))}change/"))
    assert page.index("Strike: ") < page.index("A dot is the estimate")


def test_a_viewer_sees_a_suggestion_and_cannot_take_it(lab, role_client):
    address, viewer = kept(suggesting(lab, {"strike": 9})), role_client("Viewer")
    assert "apply/" not in viewer.get(f"{address}change/").text
    assert viewer.post(f"{address}apply/", {"now": "Use"}).status_code == 403


def test_the_admin_asks_of_a_card_an_enemy_and_a_reports_flagged_cards(lab, admin_client, launched):
    strike, enemy = Card.objects.get(game_id="strike"), Enemy.objects.first()
    result = lab("balance", *IN_THE_MILL, "--games", 2, "--card", "expose")
    result["cards"][0]["verdict"] = "weak"
    report = kept(result, "balance")
    asks = [
        (f"/admin/cards/card/{strike.pk}/", f"{REPORTS}tune/add/?card={strike.pk}", "strike cost", "--number=cost"),
        (f"/admin/combat/enemy/{enemy.pk}/", f"{REPORTS}tune/add/?enemy={enemy.pk}", "attack", "--win-rate=60"),
        (report, f"{REPORTS}tune/add/?report={BalanceReport.objects.get().pk}", "", "--card=expose"),
    ]
    for page, address, number, argument in asks:
        assert address in admin_client.get(f"{page}change/").text
        admin_client.post(address, {"number": number, "seed": 0, "win_rate": 60})
        assert {"tune", argument} <= set(launched.call_args.args[0])
        BalanceReport.objects.running().delete()


def test_the_form_offers_no_number_that_the_game_ignores(content, admin_client):
    page = text_of(admin_client.get(f"{REPORTS}tune/add/?card={Card.objects.get(game_id='hamstring').pk}"))
    assert "Feeble duration, now 1" in page
    assert "Feeble, now" not in page


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--card", "strik"], "Did you mean strike?"),
        (["--card", "strike", "--number", "effects[3].value"], "It has cost, effects[0].value"),
        (["--enemy", "nobody"], "no enemy with the id"),
        (["--card", "strike", "--enemy", "x"], "not allowed with"),
        (["--card", "strike", "--win-rate", "50"], "--win-rate is for an enemy"),
        (["--enemy", "fen_witch", "--scale"], "--scale and --settle are for a card"),
    ],
)
def test_what_cannot_be_tuned_is_refused_with_the_reason(content, run, words, message):
    outcome = run("combat", "tune", *words)
    assert outcome.code
    assert message in outcome.err

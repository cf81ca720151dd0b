"""Reports, the release's panel and “What does this edit do?” in the admin."""

import html
import re
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from cards.models import Card, Effect
from cards.store.releases import make_release
from combat.balance.crews import Crew
from combat.models import BalanceReport, Encounter
from combat.reports.chart import Axis
from combat.reports.studies import Study
from tests.forms import text_of
from tests.samples import add_cards, card, upgrade

REPORTS = "/admin/combat/balancereport/"
pytestmark = pytest.mark.usefixtures("content")


@pytest.fixture(autouse=True)
def launched(monkeypatch):
    """Stands in for the process; test_processes.py runs real ones."""
    monkeypatch.setattr("combat.reports.running.subprocess.Popen", popen := Mock())
    monkeypatch.setattr("combat.balance.edits.QUICK_DECISIONS", 2500)
    monkeypatch.setattr("combat.balance.edits.QUICK_SECONDS", 600)
    popen.return_value.wait.return_value = 0
    return popen


def finished(**study):
    result = Study("battle", 2, encounters=["ditch"], **study).weigh(Crew(), lambda *progress: None)
    return BalanceReport.objects.create(ruleset="battle", command=result["command"], status="done", result=result)


def text(response):
    assert response.status_code == 200
    return html.unescape(response.text)


def start(client, query="", **changes):
    data = {"encounters": [Encounter.find("battle").pk], "bot": "search", "games": 5, "seed": 3} | changes
    return client.post(f"{REPORTS}add/{query}", data, follow=True)


def test_starting_a_report_runs_the_command_that_it_shows(admin_client, launched):
    arguments = "combat balance --ruleset=battle --encounter=ditch --bot=search --games=5 --seed=3"
    assert arguments in text_of(start(admin_client))
    assert arguments in " ".join(launched.call_args.args[0])
    assert "Another report is running" in text(start(admin_client))
    assert BalanceReport.objects.count() == launched.call_count == 1


@pytest.mark.parametrize("bad", [{"games": 1}, {"games": 2**70}, {"seed": -1}, {"bot": "x\0"}, {"encounters": []}])
def test_a_bad_form_starts_nothing(admin_client, launched, bad):
    assert list(start(admin_client, **bad).context["form"].errors) == list(bad)
    assert not launched.called


@pytest.mark.parametrize("path", ["add/?ruleset=chess", "add/?release=9", "9/change/", "x/change/", "fight/?pair=x"])
def test_an_address_of_nothing_is_a_404(admin_client, path):
    assert admin_client.get(REPORTS + path).status_code == 404


def test_a_process_that_cannot_start_fails_its_report(admin_client, launched):
    launched.side_effect = OSError("no more processes")
    assert "Failed. Its process could not be started: no more processes" in text(start(admin_client))


def test_a_silent_report_is_failed_and_makes_way(admin_client):
    start(admin_client)
    BalanceReport.objects.update(heard_at=timezone.now() - timedelta(minutes=1))
    start(admin_client)
    assert list(BalanceReport.objects.values_list("status", flat=True)) == ["running", "failed"]


def test_a_report_links_to_its_cards_and_says_what_has_changed_since(admin_client):
    (odd,) = add_cards(card("odd", name="<b>Odd</b>", upgrade=upgrade()))
    report = finished()
    address = f"{REPORTS}{report.pk}/change/"
    page = admin_client.get(address).text
    assert f'<a href="/admin/cards/card/{odd.pk}/change/">&lt;b&gt;Odd&lt;/b&gt;</a>' in page
    assert all(words in page for words in (report.result["cards_sha256"], "Bots are not players", "Common upgrades"))
    assert " since" not in page.replace("apart, since", "")
    Encounter.objects.update(health=50)
    assert "encounters have changed since" in text(admin_client.get(address))
    Effect.objects.filter(card__game_id="flick").update(value=4)
    odd.delete()
    page = text(admin_client.get(address))
    assert "The cards have changed since" in page
    assert (page.count("edited since"), page.count("removed since")) == (1, 2)
    Encounter.objects.all().delete()
    assert "has since been removed" in text(admin_client.get(address))
    assert admin_client.get(f"{REPORTS}{report.pk}/report.json").json() == report.result


@pytest.mark.parametrize("values", [[0, 0], [-3.2, 11], [0.004, 0.07], [-2e9, -1]])
def test_the_axis_holds_zero_and_every_value(values):
    axis = Axis(values)
    assert 2 <= len(axis.ticks) <= 9
    assert all(0 <= float(axis.at(value)[:-1]) <= 100 for value in (0, *values))


def test_a_release_page_offers_its_changed_cards_and_lists_its_reports(admin_client, launched):
    first = make_release("1")
    Effect.objects.filter(card__game_id="strike").update(value=9)
    page = f"/admin/cards/release/{make_release('2+b').pk}/change/"
    assert "Weigh old" not in text(admin_client.get(f"/admin/cards/release/{first.pk}/change/"))
    query = re.search(r'1 battle card plays differently.*?add/(.*?)">Weigh old', text(admin_client.get(page)), re.S)[1]
    start(admin_client, query)
    assert "--release=2+b" in launched.call_args.args[0]
    assert "battle cards changed in 2+b" in text(admin_client.get(page))
    assert "release 2+b against" in text(admin_client.get(f"{REPORTS}{finished(release='2+b').pk}/change/"))


def test_a_viewer_reads_reports_and_starts_or_stops_none(client, admin_client, colleague):
    start(admin_client)
    running, done = f"{REPORTS}{BalanceReport.objects.get().pk}/", f"{REPORTS}{finished().pk}/"
    client.force_login(colleague)
    reading = [REPORTS, f"{running}change/", f"{done}change/", f"{done}report.json"]
    assert {client.get(path).status_code for path in (*reading, f"{REPORTS}fight/")} == {403}
    colleague.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    assert {client.get(path).status_code for path in reading} == {200}
    acting = [f"{REPORTS}add/", f"{running}cancel/", f"{done}delete/", f"{REPORTS}edit/", f"{REPORTS}edit/?card=1"]
    assert {client.post(path).status_code for path in acting} == {403}
    assert "What does this" not in text(client.get(f"/admin/cards/card/{Card.objects.first().pk}/change/"))


@pytest.fixture
def ask(admin_client):
    """Opens a card's form, changes some inputs, and asks what that does."""

    def ask(card_id, **changes):
        row = Card.objects.filter(game_id=card_id).first()
        context = admin_client.get(f"/admin/cards/card/{f'{row.pk}/change' if row else 'add'}/").context
        forms = [context["adminform"].form]
        for inline in context["inline_admin_formsets"]:
            forms += [inline.formset.management_form, *inline.formset.forms]
        data = {field.html_name: field.value() for form in forms for field in form if field.value() is not None}
        data |= {name.replace("__", "-"): value for name, value in changes.items()}
        return text(admin_client.post(f"{REPORTS}edit/?card={row.pk if row else ''}", data))

    return ask


def test_an_edit_is_answered_in_a_sentence_with_a_fight_to_watch_and_saves_nothing(ask, admin_client):
    with CaptureQueriesContext(connection) as queries:
        answer = ask("strike", effects__0__value=12, game_id="renamed", trial_encounter="mill")
        fight = admin_client.get(re.search(r'href="(.*?)"', answer)[1])
    assert not [query for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert re.search(r"Strike is stronger: the bot loses [\d.]+ less health .* \(95% interval [\d.]+ to", answer)
    assert "in The Mill, with the deck's 4 copies" in answer
    saved, edited = fight.context["sides"]
    assert (saved["text"], edited["text"]) == ("Deal 6 damage.", "Deal 12 damage.")
    assert saved["outcome"].health_lost > edited["outcome"].health_lost
    assert edited["rounds"][-1]["fighters"][0]["health"] == 100 - edited["outcome"].health_lost


@pytest.mark.parametrize(
    ("card_id", "changes", "words"),
    [
        ("defend", {"effects__0__value": 1}, "Defend is weaker"),
        ("flick", {"effects__0__value": 30}, "one copy added to the deck"),
        ("strike", {"name": "Blow"}, "plays exactly as the saved card does"),
        ("strike", {"cost": -1}, "Fix the card's errors first"),
        ("strike", {"effects__0__value": 2**31 - 1}, "Strike is stronger"),
        ("strike", {"cost": 2, "trial_encounter": "gone"}, "There is no battle encounter"),
        ("last_word", {"cost": 4}, "with the saved version"),
    ],
)
def test_each_kind_of_edit_gets_its_answer(ask, card_id, changes, words):
    assert words in ask(card_id, **changes)


def test_an_edited_upgrade_and_an_unaffordable_card_say_so(ask):
    add_cards(card("jab", cost=7, upgrade=upgrade()))
    answer = ask("jab", cost=8, upgrade_cost=0)
    assert "The bot never played Jab: it costs 8, and a turn has 3 energy." in answer
    assert "Jab+" in answer


def test_a_new_card_meets_the_reference(ask):
    new = {"name": "Boom", "game_id": "boom", "cost": 1, "type": "ATTACK", "rarity": "RARE", "target": "SINGLE_ENEMY"}
    effect = {"effects__TOTAL_FORMS": 1, "effects__0__type": "DAMAGE", "effects__0__value": 40}
    answer = ask("boom", **new, **effect, texture_path="boom.png")
    assert "Boom is stronger" in answer
    assert "than with a 1-cost attack for 6" in answer

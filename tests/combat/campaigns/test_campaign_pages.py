"""Playing a campaign at the table, and the command and the page of its report."""

import json
from unittest.mock import Mock

import lxml.html
import pytest

from combat import sessions
from combat.content import import_content
from combat.models import BalanceReport, Campaign, CampaignRun, CombatSession
from combat.playing.runs import standing
from tests.forms import Form, text_of
from tests.samples import edit

DITCH = {"encounters": [{"id": "ditch"}]}
FLOORS = [DITCH | {"card": True}, DITCH | {"rest": 50}, DITCH]


@pytest.fixture
def short(content):
    entry = {"id": "short", "name": "<x-evil>", "deck": "starter", "rewards": ["flick"], "floors": FLOORS}
    import_content(json.dumps({"campaigns": [entry]}).encode())
    return Campaign.find()


class Page:
    """A run's page as it was when it was opened."""

    def __init__(self, client, url):
        self.client, self.url, response = client, url, client.get(url)
        self.text, page = text_of(response, "//body"), lxml.html.fromstring(response.text)
        assert not page.xpath("//x-evil")
        self.version, self.actions = page.xpath("//*[@name='version']/@value")[0], page.xpath("//button/@value")

    def press(self, action):
        return self.client.post(self.url, {"version": self.version, "action": action}, follow=True)

    def fight(self, *, well=True):
        """Plays this floor's fight to its end, and opens the page again."""
        session = self.press("fight").context["fight"]
        while not session.result:
            answers = sessions.sit(session).fight.pending.answers
            plays = [answer for answer in answers if (answer[0] == "play") == well]
            sessions.act(session, session.version, (plays or answers)[0])
        assert self.url in self.client.get(session.get_absolute_url()).text
        return Page(self.client, self.url)


@pytest.fixture
def page(short, admin_client):
    assert 'value="short"' in admin_client.get("/play/new/").text
    return Page(admin_client, admin_client.post("/play/runs/new/", {"campaign": "short", "seed": 1}).url)


def now():
    return standing(CampaignRun.objects.get()).run


def test_a_person_plays_a_run_to_its_end_even_if_the_campaign_is_deleted(page, admin_client):
    Campaign.objects.all().delete()
    offer = page.fight()
    assert offer.actions == ["card flick", "skip"]
    offer.press("card flick")
    health, second = now().health, Page(admin_client, page.url)
    player = second.press("fight").context["scene"].view["player"]
    assert (player["health"], player["max_health"], "flick" in now().deck) == (health, 100, True)
    assert health < 100
    second.fight().press("rest")
    assert "The run is won" in Page(admin_client, page.url).fight().text
    assert "Won · seed 1" in admin_client.get("/play/new/").text


def test_double_clicks_and_old_tabs_change_nothing(page):
    page.press("fight")
    offer = page.fight()
    offer.press("card flick")
    assert all("already moved on" in old.press(action).text for old, action in ((offer, "skip"), (page, "fight")))
    assert (now().floor, now().deck.count("flick"), CombatSession.objects.count()) == (1, 1, 1)


def test_no_reward_is_given_before_the_win_or_after_it_is_undone(page):
    assert "not on offer" in page.press("card flick").text
    offer, session = page.fight(), CombatSession.objects.get()
    sessions.undo(session, session.version)
    assert "already moved on" in offer.press("card flick").text
    assert now().floor == 0


def test_a_restart_brings_no_later_edit_into_a_run(page):
    session = page.press("fight").context["fight"]
    dealt = session.setup
    sessions.act(session, session.version, sessions.sit(session).fight.pending.answers[0])
    edit("strike", cost=0)
    assert "latest cards" not in page.press("fight").text
    sessions.restart(session, session.version)
    assert (session.setup, session.answers) == (dealt, [])


def test_a_lost_fight_ends_the_run(page, admin_client):
    assert "The run ends on floor 1" in page.fight(well=False).text
    assert "Lost on floor 1 of 3" in admin_client.get("/play/new/").text


def test_a_run_is_its_players_alone_and_a_bad_start_is_explained(page, role_client, admin_client):
    assert role_client("Lead").get(page.url).status_code == 404
    for data, error in (({"campaign": "shrot"}, "Did you mean short"), ({"campaign": "short", "seed": -1}, "Seed: ")):
        assert error in admin_client.post("/play/runs/new/", data, follow=True).text


def test_the_command_prints_what_the_page_draws_and_the_page_notices_an_edit(short, run, admin_client, monkeypatch):
    monkeypatch.setattr("combat.reports.running.subprocess", Mock(Popen=(popen := Mock())))
    popen.return_value.wait.return_value = 0
    url = Form(admin_client, f"/admin/combat/campaign/{short.pk}/report/add/").set(games=5).save().url
    arguments = popen.call_args.args[0][4:-1]
    assert "Cancel" in admin_client.get(url).text
    result = json.loads(run(*arguments, "--workers", 1, "--json").out)
    assert (result["games"], result["wins"], result["floors"][0]["reached"]) == (5, 5, 5)
    assert result["cards"][0].keys() >= {"id", "offered", "picked", "delta", "low", "high"}
    printed = run(*arguments, "--workers", 1).out
    assert "won 5 of 5 runs" in printed
    BalanceReport.objects.end("done", result=result)
    drawn = admin_client.get(url)
    assert ("won 5 of 5 runs of <x-evil>" in text_of(drawn), "edited since" in drawn.text) == (True, False)
    assert all("too easy for the bot" in text for text in (printed, drawn.text))
    edit("flick", cost=1)
    assert "edited since" in admin_client.get(url).text


def test_the_command_says_when_there_is_no_campaign(content, run):
    assert "there is no campaign" in run("combat", "campaign").err

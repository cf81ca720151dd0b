"""One query language in the list, the gallery, the API and `cards find`."""

import json

import lxml.html
import pytest

from combat.content import import_content
from combat.models import BalanceReport
from tests.forms import admin_url, text_of
from tests.rulebooks import adopt
from tests.samples import add_cards, card, duel_card, edit, effect, gwent_card

RULES = {
    "extends": "extended",
    "fields": [
        {"key": "artist", "kind": "text"},
        {"key": "budget", "kind": "text", "private": True},
        {"key": "approved", "kind": "flag", "private": True},
    ],
}


def report(*rows):
    cards = [{"card": id, "upgrade": False, "verdict": verdict, "delta": delta} for id, verdict, delta in rows]
    BalanceReport.objects.create(ruleset="battle", status="done", result={"measure": "health", "cards": cards})


@pytest.fixture
def cards(db):
    axe = card("axe", name="Axe", cost=2, description="Deal 9 damage.", effects=[effect(value=9)], artist="Zoë")
    adopt(RULES, card(budget="lavish", approved=True), axe)
    add_cards(card("sketch", name="Sketch", description="Whispered: yes."), draft=True)
    edit("axe", card_set="Venom", notes="rework soon")
    deck = {"id": "starter", "name": "First steps", "cards": [{"id": "jab", "count": 2}]}
    import_content(json.dumps({"decks": [deck]}).encode())
    report(("jab", "weak", -2.04), ("axe", "fair", 1))
    report(("axe", "strong", 7.26))


def listed(client, **query):
    return [row.game_id for row in client.get(admin_url("changelist"), query).context["cl"].result_list]


def served(client, query, route="cards"):
    answer = client.get(f"/api/v1/{route}/", {"q": query})
    return [each["id"] for each in answer.json()["results"]] if answer.status_code == 200 else answer.json()["q"][0]


def test_a_query_finds_the_same_cards_everywhere(cards, admin_client, run):
    for query, expected in [("damage>6", ["axe"]), ("zoe or deck:starter", ["jab", "axe"]), ("deck:first", ["jab"])]:
        assert listed(admin_client, q=query) == listed(admin_client, q=query, view="gallery") == expected
        assert served(admin_client, query) == run("cards", "find", query).out.split() == expected


def test_the_team_finds_cards_by_what_is_private(cards, run):
    expected = {
        "set:venom is:published": "axe",
        "is:draft": "sketch",
        "notes:rework": "axe",
        "soon or lavish": "jab axe",
        "is:approved": "jab",
        "verdict:strong score=7.3": "axe",
        "verdict:weak score<0": "jab",
        "warning:text": "sketch",
    }
    assert {query: " ".join(run("cards", "find", query).out.split()) for query in expected} == expected


def test_the_api_answers_as_if_nothing_private_were_there(cards, client):
    names = ("notes", "set", "draft", "published", "verdict", "score", "warning", "budget", "approved", "whispered")
    forms = ("{}:yes", "site.{}:yes", "field.{}:yes", "is:{}", "has:{}", "cost>{}", "{}x:yes", "is:{}x", "{}: yes")
    for query in (form.format(name) for name in names for form in forms):
        answer = client.get("/api/v1/cards/", {"q": query})
        assert answer.status_code == 400, query
        hint = answer.json()["q"][0].rpartition('"')[2]
        assert [name for name in names if name in hint] == [], query
    assert served(client, "notes:x").startswith('position 1: there is no key "notes"')
    assert served(client, "lavish or rework or venom or sketch") == []
    assert served(client, "-lavish -rework") == ["jab", "axe"]


def test_a_search_follows_a_save(cards, client):
    assert served(client, "cost=3") == []
    edit("jab", cost=3)
    assert served(client, "cost=3") == ["jab"]


def test_a_games_own_field_wins_its_name(db, run):
    adopt({"extends": "extended", "fields": [{"key": "set", "kind": "text"}]}, card(set="core"), card("axe"))
    edit("axe", card_set="Core")
    assert [run("cards", "find", query).out for query in ("set:core", "site.set:core")] == ["jab\n", "axe\n"]


def test_a_mistake_is_marked_in_the_list_and_refused_by_the_command(cards, admin_client, run):
    page = admin_client.get(admin_url("changelist"), {"q": "cost=1 <b>damge>6"})
    assert page.context["cl"].result_count == 0
    page = admin_client.get(admin_url("changelist"), {"q": "cost=1 damge>6"})
    assert text_of(page, "//mark") == "damge"
    assert 'At position 8: there is no key "damge". Did you mean damage?' in text_of(page)
    outcome = run("cards", "find", "cost=1", "damge>6")
    assert (outcome.code, outcome.out, outcome.err[:18]) == (1, "", "error: position 8:")


def test_filters_narrow_a_query(cards, admin_client):
    assert listed(admin_client, q="damage>0", cost="1", draft__exact="0") == ["jab"]


def test_gwent_and_duel_cards_are_served_too(db, client, run):
    add_cards(gwent_card(), gwent_card("twin", strength=2), ruleset="gwent")
    add_cards(duel_card(), duel_card("mist", elements=["AIR"]), ruleset="duel")
    assert served(client, "strength<3", "gwent/cards") == ["twin"]
    assert run("cards", "find", "elements:air", "--ruleset", "duel").out == "mist\n"


@pytest.mark.parametrize("model", ["card", "gwentcard", "duelcard"])
def test_every_example_in_the_help_works(model, cards, admin_client):
    url = admin_url("changelist", model=model)
    links = lxml.html.fromstring(admin_client.get(url).text).xpath("//*[@id='search-help']//a/@href")
    assert len(links) > 4
    assert [link for link in links if admin_client.get(url + link).context["cl"].mistake] == []


def test_the_list_is_sorted_by_any_column_across_its_pages(cards, admin_client, monkeypatch):
    assert listed(admin_client, sort="-damage") == ["axe", "jab", "sketch"]
    assert listed(admin_client, sort="cost,-name") == ["sketch", "jab", "axe"]
    assert listed(admin_client, sort="score") == ["jab", "axe", "sketch"]
    assert listed(admin_client, sort="-score", view="gallery") == ["axe", "jab", "sketch"]
    monkeypatch.setattr("cards.admin.battle.CardAdmin.list_per_page", 2)
    assert listed(admin_client, sort="name", p=2) == ["sketch"]


def test_chosen_columns_are_a_link_that_any_role_can_open(cards, admin_client, role_client):
    link = admin_client.get(admin_url("changelist"), {"q": "axe", "column": ["damage", "score", "artist", "gone"]}).url
    assert link.endswith("?q=axe&columns=damage,score,artist,gone")
    page = role_client("Viewer").get(link)
    assert text_of(page, "//tbody//*[@data-value][@aria-readonly]") == "Axe 9 7.3 Zoë"
    assert "does not have: gone" in text_of(page)


def test_the_api_does_not_tell_of_decks_that_try_out_drafts(cards, client, admin_client):
    def deck(key, *ids):
        return {"id": key, "name": f"{key} test", "cards": [{"id": id, "count": 1} for id in ids]}

    guesses = ("deck:nothing", "deck:snake", "deck:snakes", "deck:mix", "deck:mixd", 'deck:""')
    before = [served(client, query) for query in guesses]
    import_content(json.dumps({"decks": [deck("snakes", "sketch"), deck("mixed", "axe", "sketch")]}).encode())
    assert [served(client, query) for query in guesses] == before
    assert served(client, "deck:mixed") == ["axe"]
    assert listed(admin_client, q="deck:snake") == ["sketch"]


def test_the_command_takes_a_query_that_starts_with_a_minus(cards, run):
    assert run("cards", "find", "-has:artist", "-is:draft", "--ruleset", "battle").out == "jab\n"
    assert run("cards", "find", "-has:artist -is:draft").out == "jab\n"
    assert run("cards", "find", "-damge>1").err.startswith("error: position 2:")

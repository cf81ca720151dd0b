"""The actions for sets, drafts and blank text, and the pages that show what is unfinished or was done."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import User

from cards import store
from cards.models import Card, Change, Edit
from cards.store.proposals import accept, propose
from tests.forms import Form, admin_url, text_of
from tests.samples import add_cards, card, edit, effect

pytestmark = pytest.mark.django_db


def act(client, action, *rows):
    url = admin_url("changelist")
    chosen = {"action": action, "index": 0, "_selected_action": [row.pk for row in rows]}
    return Form(client, url, client.post(url, chosen))


def column(name):
    return list(Card.objects.values_list(name, flat=True))


def test_cards_are_drafted_and_published_together_after_a_preview(admin_client, run):
    a, b, _ = add_cards(card("a"), card("b"), card("c"))
    preview = act(admin_client, "make_drafts", a, b)
    assert "is taken out of the game" in preview.text
    assert column("draft") == [False, False, False]
    preview.confirm()
    assert column("draft") == [True, True, False]
    act(admin_client, "publish", a).confirm()
    assert column("draft") == [False, True, False]
    run("cards", "undo")
    assert column("draft") == [True, True, False]


def test_an_unfinished_draft_is_not_published(admin_client):
    rows = add_cards(card("done"), card("idea", effects=[]), draft=True)
    url = admin_url("changelist")
    answer = admin_client.post(url, {"action": "publish", "index": 0, "_selected_action": [row.pk for row in rows]})
    assert "card idea" in text_of(answer) and "needs at least one effect" in text_of(answer)


def test_cards_move_to_a_set_and_out_of_it(admin_client):
    a, b = add_cards(card("a"), card("b"))
    act(admin_client, "move_to_set", a, b).set(card_set="<i>Venom").preview().confirm()
    assert column("card_set") == ["<i>Venom", "<i>Venom"]
    assert "control character" in act(admin_client, "move_to_set", a).set(card_set="a\tb").preview().text
    act(admin_client, "move_to_set", a).preview().confirm()
    assert column("card_set") == ["", "<i>Venom"]


def test_only_blank_descriptions_are_written(admin_client):
    rows = add_cards(card("a", description=" ", effects=[effect(value=8)]), card("b", description="Ouch."))
    act(admin_client, "write_descriptions", *rows).confirm()
    assert column("description") == ["Deal 8 damage.", "Ouch."]


def test_the_release_form_lists_warnings_and_drafts(admin_client):
    add_cards(card("liar", name="Liar", description="Deal 7 damage."))
    add_cards(card("idea", name="Idea", effects=[]), draft=True)
    text = text_of(admin_client.get(admin_url("add", model="release")), "//*[@id='open-work']")
    warnings, drafts = text.split("Drafts")
    assert "Liar" in warnings and "1 battle card with warnings" in warnings and "Idea" not in warnings
    assert "Idea" in drafts and "1 battle card will be left out" in drafts


@pytest.mark.parametrize(
    ("query", "costs"),
    [
        ("since=2026-03-02", [4, 3]),
        ("since=2026-03-02&until=2026-03-02", [3]),
        ("since=&until=2026-03-02&author=ann", [2]),
        ("since=0001-01-01&until=9999-12-31&author=ann", [4, 2]),
    ],
)
def test_history_is_filtered_by_days_of_the_sites_zone_and_by_person(admin_client, settings, query, costs):
    settings.TIME_ZONE = "Asia/Tokyo"
    add_cards(card())
    Change.objects.all().delete()
    ann, bob = (User.objects.create(username=name) for name in ("ann", "bob"))
    for cost, user, day, hour in ((2, ann, 1, 14), (3, bob, 1, 15), (4, ann, 2, 15)):
        edit("jab", user, cost=cost)
        Change.objects.filter(pk=Change.objects.first().pk).update(created_at=datetime(2026, 3, day, hour, tzinfo=UTC))
    changes = admin_client.get(f"{admin_url('changelist', model='change')}?{query}").context["cl"].result_list
    assert [change.snapshots.get().after["cost"] for change in changes] == costs


def test_a_date_that_is_none_gives_no_server_error(admin_client):
    assert admin_client.get(admin_url("changelist", model="change"), {"since": "soon"}).url.endswith("?e=1")


def test_a_proposed_move_shows_on_the_release_form_and_is_merged_with_later_notes(admin_client):
    add_cards(card())
    [stored] = Card.objects.stored()
    proposal = propose(store.Plan("battle", [Edit(stored, replace(stored, card_set="Venom"))]))
    assert "1 proposal waits" in text_of(admin_client.get(admin_url("add", model="release")), "//*[@id='open-work']")
    edit("jab", notes="Later")
    accept(proposal)
    assert (column("card_set"), column("notes")) == (["Venom"], ["Later"])

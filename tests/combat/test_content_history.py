"""The forms of enemies, decks and encounters save whole lists, tell of clashes, and have History and Deleted."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from cards import store
from cards.models import Card, Change, Snapshot
from combat.content import export_content, import_content
from combat.models import Deck, DeckEntry, Encounter, Enemy
from tests.forms import Form
from tests.samples import add_cards, card, edit, many_cards


def url(row, view="change"):
    return f"/admin/combat/{row._meta.model_name}/{row.pk}/{view}/"


def load(**document):
    return import_content(json.dumps(document).encode())


@pytest.mark.parametrize("model", [Enemy, Deck, Encounter])
def test_an_edit_is_in_history_and_can_be_restored(content, admin_client, model):
    row, before, changes = model.objects.first(), export_content(), Change.objects.count()
    Form(admin_client, url(row)).save()
    assert Change.objects.count() == changes
    Form(admin_client, url(row)).set(name="Renamed").save()
    assert (Change.objects.first().author, Change.objects.first().summary) == ("admin", "Renamed changed")
    assert "<ins>Renamed</ins>" in admin_client.get(url(row, "history")).text
    first = Snapshot.objects.filter(kind=model._meta.model_name, card_pk=row.pk).last()
    Form(admin_client, f"/admin/cards/change/restore/{first.pk}/").confirm()
    assert export_content() == before


def test_a_deleted_encounter_from_before_history_comes_back(content, admin_client):
    Change.objects.all().delete()
    before = export_content()
    admin_client.post(url(Encounter.objects.first(), "delete"), {"post": "yes"})
    assert "The Ditch" in admin_client.get("/admin/combat/encounter/deleted/").text
    Form(admin_client, f"/admin/cards/change/restore/{Snapshot.objects.get().pk}/").confirm()
    assert export_content() == before


def test_deleting_several_can_be_undone(content, admin_client, run):
    before, pks = export_content(), list(Encounter.objects.values_list("pk", flat=True))
    admin_client.post("/admin/combat/encounter/", {"action": "delete_selected", "_selected_action": pks, "post": "yes"})
    assert not Encounter.objects.exists()
    run("cards", "undo")
    assert export_content() == before


def test_what_was_deleted_meanwhile_is_kept_as_new_by_a_second_save(content, admin_client):
    encounter = Encounter.objects.first()
    form, entry = Form(admin_client, url(encounter)), encounter.to_json()
    encounter.delete()
    refused = form.set(health=7).refused()
    assert "This encounter was deleted while you had it open" in refused.text
    refused.save()
    assert Encounter.objects.get(key=entry["id"]).to_json() == entry | {"health": 7}


def test_a_card_that_got_another_id_is_no_clash_for_its_deck(content, admin_client):
    form = Form(admin_client, url(Deck.objects.get()))
    edit("strike", game_id="hit")
    form.set(name="Ours").save()
    assert Deck.objects.get().name == "Ours"


@pytest.mark.parametrize("seen", ["junk", "[]", "{}", "null", '{"id": 1, "ruleset": [], "cards": [{"id": {}}]}'])
def test_a_version_that_cannot_be_read_is_a_clash(content, admin_client, seen):
    assert "Someone else saved" in Form(admin_client, url(Deck.objects.get())).set(opened_as=seen).refused().text


@pytest.mark.parametrize("pk", ["999999", "x", "9" * 30])
def test_a_row_whose_card_is_gone_says_so(content, admin_client, pk):
    form = Form(admin_client, url(Deck.objects.get())).set(**{"entries-0-card": pk})
    assert "This card has been deleted" in form.refused().text


def test_a_viewer_sees_a_decks_cards(content, role_client):
    assert "Strike" in role_client("Viewer").get(url(Deck.objects.get())).text


def test_a_deck_opens_and_saves_in_a_constant_number_of_queries(admin_client):
    def queries(size):
        load(decks=[{"id": f"d{size}", "cards": [{"id": f"card_{n}"} for n in range(size)]}])
        deck = Deck.objects.get(key=f"d{size}")
        with CaptureQueriesContext(connection) as opening:
            form = Form(admin_client, url(deck))
        opened = len(opening)
        with CaptureQueriesContext(connection) as saving:
            form.set(**{"entries-0-card": last.pk}).save()
        assert [entry.card_id for entry in deck.entries.all()] == [last.pk, *(row.pk for row in rows[1:size])]
        return opened, len(saving)

    *rows, last = add_cards(*many_cards(1_001))
    queries(2)  # Fills Django's caches.
    assert queries(1_000) == queries(3)


def test_an_import_warns_of_a_draft_without_effects(db):
    add_cards(card("idea", effects=[]), draft=True)
    [warning] = load(decks=[{"id": "d", "cards": [{"id": "idea"}]}]).warnings
    assert str(warning).startswith('decks[0].cards[0].id: "idea" is a draft without effects')


def test_an_edit_is_tried_although_a_card_of_the_deck_has_lost_its_effects(content, admin_client):
    strike, other = Card.objects.get(game_id="strike"), Deck.objects.get().entries.last().card
    values = {row: Form(admin_client, f"/admin/cards/card/{row.pk}/change/").values for row in (strike, other)}
    with store.change():
        other.effects.all().delete()
        Card.objects.filter(pk=other.pk).update(draft=True)
    for row, typed in values.items():
        data = {**typed, "cost": 0, "trial_encounter": Encounter.objects.first().key}
        answer = admin_client.post(f"{reverse('admin:combat_edit_trial')}?card={row.pk}", data).text
        assert f"left out of the deck: {other.name}." in answer


def test_an_export_of_thousands_is_imported_again(db, run, tmp_path):
    Enemy.objects.bulk_create(Enemy(key=f"e{n}", name="Rat", health=1) for n in range(2_100))
    assert run("combat", "export", "all.json").err == ""
    assert run("combat", "import", "all.json").out == "Enemies: 2,100 unchanged.\n"


def test_an_export_that_an_import_would_refuse_says_so(content, run):
    DeckEntry.objects.all().delete()
    done = run("combat", "export", "-")
    assert (done.code, "will refuse this file: decks[0].cards: needs at least one" in done.err) == (0, True)

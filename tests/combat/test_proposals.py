"""The lab and the playtest on a proposal's page, and proposals for decks and enemies."""

import pytest
from django.urls import reverse

from cards.models import KINDS, Card, Change, Library, Proposal
from cards.store.bulk import BulkEdit
from cards.store.proposals import accept, propose
from cards.store.rehearsing import rehearsal
from combat import sessions
from combat.content.example_game import plan_offered_game
from combat.models import CombatSession, Deck, Encounter, Enemy
from tests.forms import Form, admin_url, card_form
from tests.samples import card, edit, library

pytestmark = pytest.mark.django_db


@pytest.fixture
def striker(content):
    """An attack that the first encounter's deck holds."""
    return Encounter.find("battle").deck.entries.filter(card__effects__type="DAMAGE").first().card


def stronger(row, by):
    return BulkEdit(effect_type="DAMAGE", effect_shift=by).plan("battle", [row.pk])


def damage_in(fight, row):
    return sessions.sit(fight).setup.cards[row.game_id].effects[0].value


def play(client, proposal, asked):
    return client.post(reverse("admin:combat_proposal_playtest", args=[proposal.pk]), {"play": asked})


def test_the_lab_gives_its_verdict_on_a_proposed_card(admin_client, striker):
    page = Form(admin_client, propose(stronger(striker, 20)).get_absolute_url()).page
    assert f"{striker.name} is stronger" in admin_client.get(page.xpath("//@hx-get")[0]).text


def test_a_playtest_has_the_proposal_applied_and_keeps_it_over_a_restart(admin_client, striker):
    before, saved = library(), striker.definition.effects[0].value
    proposal = propose(stronger(striker, 20))
    table = admin_client.get(play(admin_client, proposal, "").url)
    fight = CombatSession.objects.get()
    assert (damage_in(fight, striker), "Edited since" in table.text) == (saved + 20, False)
    propose(stronger(striker, 30), into=proposal)
    fight = CombatSession.objects.get()
    assert sessions.edited_since(fight, sessions.sit(fight)) == ["the proposal"]
    sessions.restart(fight, fight.version)
    assert (damage_in(fight, striker), library()) == (saved + 30, before)


def test_a_new_card_is_playtested_before_it_exists(admin_client, content):
    card_form(admin_client).fill_card(card("novel")).save(_propose="yes")
    proposal = Proposal.objects.get()
    play(admin_client, proposal, proposal.edits.get().pk)
    assert sessions.sit(CombatSession.objects.get()).setup.opening == ("novel",)
    assert not Card.objects.filter(game_id="novel").exists()


@pytest.mark.parametrize("model", [Deck, Enemy, Encounter])
def test_other_content_takes_a_reason_and_goes_through_review(model, role_client, striker):
    designer, row = role_client("Designer"), Encounter.find("battle").deck if model is Deck else model.objects.first()
    url = reverse(f"admin:combat_{model._meta.model_name}_change", args=[row.pk])
    Form(designer, url).set(name="First").save(_reason="clearer")
    assert Change.objects.first().reason == "clearer"
    Library.objects.update(requires_review=True)
    assert "name First → Second" in Form(designer, Form(designer, url).set(name="Second").save().url).text.replace(
        "Name", "name"
    )
    assert model.objects.get(pk=row.pk).name == "First"
    edit(striker.game_id, game_id="renamed")
    accept(Proposal.objects.get())
    assert model.objects.get(pk=row.pk).name == "Second"


def test_removing_a_card_that_a_deck_has_taken_since_is_refused(admin_client, striker):
    card_form(admin_client).fill_card(card("novel")).save()
    row = Card.objects.get(game_id="novel")
    page = Form(admin_client, admin_url("delete", row.pk)).save(_propose="yes").url
    Encounter.find("battle").deck.entries.create(card=row)
    assert "cannot be removed while it is used" in Form(admin_client, page).refused(do="accept").text


def test_a_plan_over_every_kind_does_the_same_whether_it_is_applied_or_proposed(run):
    def everything():
        return {
            name: [stored.card.to_entry() if stored.references else stored for stored in kind.stored()]
            for name, kind in KINDS.items()
        }

    run("setup")
    plan = plan_offered_game()
    with rehearsal() as writer:
        writer.apply(plan)
        applied = everything()
    accept(propose(plan))
    assert everything() == applied

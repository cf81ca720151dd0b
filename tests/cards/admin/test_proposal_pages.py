"""Proposals and reasons in the admin, with and without the review setting."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cards.models import Artwork, Card, Change, Library, Proposal, Snapshot
from tests.forms import Form, admin_url, card_form, text_of
from tests.rulebooks import FLURRY, RULES, STUDY, adopt
from tests.samples import add_cards, card, edit, effect, file_of, library, picture

pytestmark = pytest.mark.django_db


@pytest.fixture
def designer(role_client):
    return role_client("Designer")


@pytest.fixture
def lead(role_client):
    return role_client("Lead")


@pytest.fixture
def jab():
    return add_cards(card())[0]


@pytest.fixture
def review(lead):
    Form(lead, admin_url("change", Library.current().pk, model="library")).set(requires_review="on").save()


def page_of(client, proposal=None):
    return Form(client, (proposal or Proposal.objects.first()).get_absolute_url())


def edit_form(client):
    proposal = Proposal.objects.first()
    return Form(client, admin_url("edit", proposal.pk, proposal.edits.first().pk, model="proposal"))


def press_propose(form, **extra):
    return form.save(_propose=form.page.xpath("//button[@name='_propose']/@value")[0], **extra)


def bulk_preview(client, row, **values):
    data = {"action": "bulk_edit", "index": 0, "_selected_action": row.pk, "filled": 1}
    return Form(client, admin_url("changelist"), client.post(admin_url("changelist"), data | values))


def import_preview(client, *cards, **options):
    upload = SimpleUploadedFile("cards.json", file_of(*cards))
    return Form(client, admin_url("import"), client.post(admin_url("import"), {"file": upload, **options}))


def test_a_card_and_a_new_one_go_into_one_proposal_which_is_accepted(designer, jab):
    press_propose(card_form(designer, jab).set(cost=2), _reason="too cheap")
    proposal = Proposal.objects.get()
    press_propose(card_form(designer).fill_card(card("new", name="Newcomer")), _proposal=proposal.pk)
    assert (library(), Change.objects.count()) == ([card()], 1)
    assert "too cheap" in text_of(designer.get("/admin/")) and "would change this" in card_form(designer, jab).text
    page = page_of(designer)
    assert "cost 1 → 2" in page.text and len(page.page.xpath("//figure")) == 3
    assert "successfully" not in page.response.text
    page.save(do="accept")
    assert library() == [card(cost=2), card("new", name="Newcomer")]
    assert "too cheap" in text_of(designer.get(admin_url("history", jab.pk)))
    assert "too cheap" not in text_of(designer.get("/admin/"), "//*[contains(@class, 'waiting')]")


def test_a_form_with_errors_or_without_edits_proposes_nothing(designer, jab):
    refused = card_form(designer, jab).set(cost=-1).refused(_propose="yes", _reason="kept")
    assert (refused["cost"], refused["_reason"]) == ("-1", "kept")
    assert "nothing to propose" in designer.get(press_propose(card_form(designer, jab)).url).text
    assert not Proposal.objects.exists()


def test_a_proposed_picture_is_kept(designer, jab):
    press_propose(card_form(designer, jab), upload=SimpleUploadedFile("a.png", picture()))
    page_of(designer).save(do="accept")
    assert Card.objects.get().artwork == Artwork.objects.get()


def test_exports_the_api_and_releases_hold_no_proposal(designer, jab, run):
    press_propose(import_preview(designer, card(name="Secret"), card("secret")))
    run("cards", "release", "1.0")
    for url in ("/api/v1/cards.json", "/api/v1/cards/", "/api/v1/releases/1.0/cards.json"):
        content = designer.get(url).content.lower()
        assert b"jab" in content and b"secret" not in content
    assert b"secret" not in designer.get(admin_url("export") + "?as=csv").content.lower()


def test_a_conflict_is_settled_on_the_page(designer, jab):
    press_propose(bulk_preview(designer, jab, set_cost=2, set_rarity="RARE"))
    edit("jab", cost=3)
    page = page_of(designer).refused(do="accept", text="a long thought")
    assert ("choose a side" in page.text, page["text"]) == (True, "a long thought")
    page.save(do="accept", **{page.page.xpath("//input[@type='radio']/@name")[0]: "library"})
    assert library() == [card(cost=3, rarity="RARE")]
    assert Proposal.objects.get().comments.get().text == "a long thought\nKept the library's: jab, cost"


def test_nothing_is_accepted_that_the_lead_has_not_seen(designer, lead, jab):
    press_propose(card_form(designer, jab).set(cost=2))
    opened = page_of(lead)
    edit_form(designer).set(cost=0).save()
    assert "has changed since you opened it" in opened.refused(do="accept").text
    assert library() == [card()]


def test_of_two_who_accept_the_second_is_told(designer, lead, jab):
    press_propose(card_form(designer, jab).set(cost=2))
    first, second = page_of(lead), page_of(designer)
    first.save(do="accept")
    assert "already been accepted, by lead" in second.refused(do="accept").text
    assert Change.objects.filter(source="proposal").count() == 1


def test_a_proposed_card_is_edited_in_the_card_form(designer, jab):
    press_propose(card_form(designer).fill_card(card("new", cost=2)))
    form = edit_form(designer)
    assert (form["game_id"], form["cost"]) == ("new", "2")
    assert "Please correct the error" in form.set(cost=-1).refused().text
    form.set(cost=3).set_effects(effect(value=7)).save()
    assert library() == [card()]
    page_of(designer).save(do="accept")
    assert library()[1] == card("new", cost=3, effects=[effect(value=7)])


def test_a_new_card_whose_id_was_taken_is_mended_in_the_form(designer):
    press_propose(card_form(designer).fill_card(card(name="Ours")))
    add_cards(card(name="Theirs"))
    edit_form(designer).save()
    page_of(designer).save(do="accept")
    assert library() == [card(name="Theirs"), card("jab_2", name="Ours")]


def test_a_card_that_needs_the_proposals_rulebook_can_be_edited(designer):
    press_propose(import_preview(designer, card(exhaust=True), learn="on"))
    proposal = Proposal.objects.get()
    Form(designer, admin_url("edit", proposal.pk, proposal.edits.get(kind="battle").pk, model="proposal")).set(
        cost=2
    ).save()
    assert not Library.current().own_rules
    page_of(designer).save(do="accept")
    assert library() == [card(exhaust=True, cost=2)]


@pytest.mark.parametrize("route", ["edit", "add"])
def test_work_for_a_proposal_that_was_decided_meanwhile_becomes_a_new_one(route, designer, jab):
    press_propose(card_form(designer, jab).set(cost=2))
    first = Proposal.objects.get()
    form = edit_form(designer) if route == "edit" else card_form(designer, jab).set(_propose="y", _proposal=first.pk)
    page_of(designer).save(do="withdraw")
    form.set(cost=3).save()
    assert Proposal.objects.waiting().get().edits.get().after["cost"] == 3


def test_comments_rejecting_reopening_and_taking_a_card_out(designer, lead, role_client, jab):
    press_propose(import_preview(designer, card(cost=2), card("new")))
    assert page_of(role_client("Viewer")).post(do="comment", text="hm").status_code == 403
    assert page_of(lead).post(do="withdraw").status_code == 403
    page_of(lead).save(do="reject", text="not the\r\nnew one")
    page_of(designer).save(do="reopen")
    page_of(designer).save(do=f"drop {Proposal.objects.get().edits.last().pk}")
    page_of(designer).save(do="reword", reason="just the nerf")
    assert "lead rejected it" in page_of(designer).text
    assert Proposal.objects.get().comments.first().text == "not the\nnew one"
    page_of(lead).save(do="accept")
    assert (library(), Change.objects.first().reason) == ([card(cost=2)], "just the nerf")


def confirm_anyway(form, **extra):
    """As a tab does that was opened before review was required."""
    return form.save(confirm=form.page.xpath("//button[@name='_propose']/@value")[0], **extra)


def delete_selected(client, row, **extra):
    return client.post(
        admin_url("changelist"), {"action": "delete_selected", "_selected_action": row.pk, "post": "yes", **extra}
    )


def undo(client, row, **extra):
    url = admin_url("undo", Change.objects.filter(source="bulk").first().pk, model="change")
    return confirm_anyway(Form(client, url), **extra)


def restore(client, row, **extra):
    url = admin_url("restore", Snapshot.objects.filter(card_pk=row.pk, kind="battle").last().pk, model="change")
    return confirm_anyway(Form(client, url), **extra)


ROUTES = {
    "form": lambda client, row, **extra: card_form(client, row).set(cost=0).save(**extra),
    "add": lambda client, row, **extra: card_form(client).fill_card(card("new")).save(**extra),
    "save as new": lambda client, row, **extra: card_form(client, row).set(game_id="b").save(_saveasnew=1, **extra),
    "delete": lambda client, row, **extra: Form(client, admin_url("delete", row.pk)).save(**extra),
    "delete selected": delete_selected,
    "bulk edit": lambda client, row, **extra: confirm_anyway(bulk_preview(client, row, set_cost=0), **extra),
    "import": lambda client, row, **extra: confirm_anyway(import_preview(client, card(cost=0)), **extra),
    "undo": undo,
    "restore": restore,
}


@pytest.mark.parametrize("route", ROUTES)
def test_under_review_every_way_to_change_a_card_ends_in_a_proposal(route, designer, lead, jab, review):
    bulk_preview(lead, jab, set_cost=3).confirm()
    response = ROUTES[route](designer, jab, _reason="because")
    assert (response.url, library()) == (Proposal.objects.get().get_absolute_url(), [card(cost=3)])
    assert page_of(designer).post(do="accept").status_code == 403
    page_of(lead).save(do="accept")
    assert (library() != [card(cost=3)], Change.objects.first().reason) == (True, "because")


@pytest.mark.parametrize("route", ROUTES)
def test_every_way_to_change_a_card_takes_a_reason(route, designer, jab):
    bulk_preview(designer, jab, set_cost=3).confirm()
    ROUTES[route](designer, jab, _reason="because")
    assert "Reason: because" in text_of(designer.get(admin_url("change", Change.objects.first().pk, model="change")))


def test_an_undo_that_was_proposed_counts_as_the_undo(designer, lead, jab, review):
    bulk_preview(lead, jab, set_cost=3).confirm()
    undo(designer, jab)
    page_of(lead).save(do="accept")
    assert Change.objects.get(source="bulk").undone_by == Proposal.objects.get().change


def test_under_review_a_rename_in_the_rulebook_waits_too(designer, lead, review):
    adopt(RULES, STUDY, FLURRY)
    form = Form(designer, "/admin/cards/libraryrulebook/fields/edit/?name=exhaust").set(key="burns").preview()
    press_propose(form, _reason="our word")
    assert "exhaust" in library()[0]
    page_of(lead).save(do="accept")
    assert (library()[0]["burns"], Change.objects.first().reason) == (True, "our word")

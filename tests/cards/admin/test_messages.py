"""The card pages say what is so, and lead back to where the designer was."""

import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cards.models import Snapshot
from tests.forms import Form, admin_url, card_form, text_of
from tests.samples import add_cards, card, edit, effect, file_of, library, picture

pytestmark = pytest.mark.django_db
LIST = admin_url("changelist")
LEAVES = "As a draft, Jab is taken out of the game"


def live_preview(form, row, **extra):
    return text_of(form.post(f"{admin_url('preview')}?card={row.pk}", **extra), "/*")


def link(response, text):
    return lxml.html.fromstring(response.text).xpath(f"//a[.='{text}']/@href")[0]


def test_a_refused_format_switch_lists_every_card(admin_client):
    add_cards(card("a", lore="Old."), card("b", lore="Older."))
    shown = Form(admin_client, admin_url("change", 1, model="library")).set(format="base").refused().text
    assert all(words in shown for words in ("do not fit the base format", "card a lore", "card b lore"))


def test_a_refused_first_save_leaves_the_text_to_be_written_later(admin_client):
    form = card_form(admin_client).fill_card(card(description="", effects=[effect(), effect("POISON", 3)])).refused()
    assert form["description"] == ""
    form.set(**{"effects-1-duration": 2}).save()
    assert "Poison" in library()[0]["description"]


def test_a_bad_upload_is_never_called_valid(admin_client):
    [row] = add_cards(card())
    form = card_form(admin_client, row)
    assert "Valid" not in form.refused(upload=SimpleUploadedFile("a.png", b"junk")).text
    assert "Picture: This is not a whole" in live_preview(form, row, upload=SimpleUploadedFile("a.png", b"junk"))
    assert "Valid" in live_preview(form, row, upload=SimpleUploadedFile("a.png", picture()))
    assert "must end in .png" in live_preview(form.set(texture_path="a.gif"), row, upload_verdict="")


def test_text_that_cannot_fit_is_a_warning(admin_client):
    [row] = add_cards(card(description="Deal 6 damage." + "\nAnd more." * 4))
    form = card_form(admin_client, row)
    assert "no warnings" in form.text
    form.set(description="Deal 6 damage." + "\nAnd more." * 20).save()
    assert "too long for the card's face" in card_form(admin_client, row).text
    assert "Jab" in text_of(admin_client.get(f"{LIST}?warning=fit"))


def test_ticking_draft_warns_before_and_after_the_save(admin_client, run):
    [row] = add_cards(card())
    run("cards", "release", "1.0")
    form = card_form(admin_client, row).set(draft="on")
    for shown in (live_preview(form, row), text_of(admin_client.get(form.save().url), "//li[@class='warning']")):
        assert LEAVES in shown
        assert "Release 1.0 has it" in shown
    assert LEAVES not in admin_client.get(card_form(admin_client, row).save().url).text


def test_going_back_to_a_draft_warns_too(admin_client, run, write):
    add_cards(card())
    edit("jab", draft=True)
    as_draft = Snapshot.objects.latest("pk")
    run("cards", "import", write(card(cost=2)))
    assert LEAVES in Form(admin_client, admin_url("restore", as_draft.pk, model="change")).text
    assert LEAVES in run("cards", "undo", "--no-input").err


def test_a_bulk_edit_and_its_undo_return_to_the_filtered_list(admin_client):
    [row] = add_cards(card())
    url = f"{LIST}?q=jab&rarity__exact=COMMON"
    asked = admin_client.post(f"{url}&p=1", {"action": "bulk_edit", "_selected_action": row.pk, "index": 0})
    preview = Form(admin_client, url, asked).set(set_cost=2).preview()
    assert link(preview.response, "Cancel") == preview.confirm().url == url
    assert Form(admin_client, link(admin_client.get(url), "Undo")).confirm().url == url


def test_an_import_and_a_deletion_return_to_the_filtered_list(admin_client):
    [row] = add_cards(card())
    url = f"{LIST}?q=jab"
    form = Form(admin_client, link(admin_client.get(url), "Import"))
    assert form.preview(file=SimpleUploadedFile("cards.json", file_of(card("new")))).confirm().url == url
    assert admin_client.post(url, {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}).url == url

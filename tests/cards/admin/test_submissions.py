"""A form that reaches the server twice is taken once."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cards.models import ApiKey, Card, Change
from cards.web import submissions
from tests.forms import Form, admin_url, card_form, text_of
from tests.samples import add_cards, card, file_of, ids, library
from tests.web import WebClient

MESSAGES = "//*[@class='messagelist']/li"


def test_a_new_card_sent_twice_is_added_once(admin_client):
    form = card_form(admin_client).fill_card(card())
    first, second = form.save(_save="1"), form.save(_continue="1")
    assert first["Location"] == second["Location"]
    assert text_of(admin_client.get(first.url), MESSAGES).count("was added") == 1
    assert ids() == ["jab"]


def test_an_import_and_its_undo_sent_twice_each_succeed_once(admin_client):
    add_cards(card())
    upload = SimpleUploadedFile("cards.json", file_of(card("new")))
    preview = Form(admin_client, admin_url("import")).preview(file=upload)
    assert [preview.confirm().status_code for _ in range(2)] == [302, 302]
    undo = Form(admin_client, admin_url("undo", Change.objects.first().pk, model="change"))
    assert [undo.confirm().status_code for _ in range(2)] == [302, 302]
    assert (ids(), Change.objects.count()) == (["jab"], 3)


def test_other_content_or_a_later_post_is_a_new_submission(admin_client, monkeypatch):
    form = card_form(admin_client).fill_card(card())
    form.save()
    assert "already exists" in form.refused(name="Other").text
    monkeypatch.setattr(submissions, "REPEAT_SECONDS", 0)
    assert "already exists" in form.refused().text


def test_a_popup_sent_twice_closes_both_times(admin_client):
    form = Form(admin_client, admin_url("add") + "?_popup=1").fill_card(card())
    assert all("django-admin-popup-response" in form.post().text for _ in range(2))
    assert Card.objects.count() == 1


def test_a_form_is_taken_where_nothing_can_be_noted(admin_client, settings, tmp_path):
    settings.CARDSITE_HOME = tmp_path / "missing"
    card_form(admin_client).fill_card(card()).save()
    assert library() == [card()]


def test_a_key_is_not_shown_again_later(admin_client, monkeypatch):
    form = Form(admin_client, admin_url("add", model="apikey")).set(name="builds", _submission="1-2-3")
    assert len({text_of(form.post(), "//*[@id='key']") for _ in range(2)}) == 1
    monkeypatch.setattr("cards.admin.access.REPEAT_SECONDS", 0)
    assert "shown only once" in text_of(admin_client.get(form.save().url), MESSAGES)
    assert ApiKey.objects.count() == 1


@pytest.mark.parametrize(("access", "words"), [("public", "API is public"), ("key", "It stops working")])
def test_revoking_a_key_says_what_it_does_on_this_site(access, words, admin_client, settings):
    settings.CARDSITE_API_ACCESS = access
    form = Form(admin_client, admin_url("change", ApiKey.objects.create(name="builds").pk, model="apikey"))
    assert words in form.text
    told = text_of(admin_client.get(form.save(revoke="on").url), MESSAGES)
    assert ("API is public" in told) == (access == "public")


def test_posts_at_once_to_several_workers_are_one_success(site, admin_user):
    admin_user.password = "pbkdf2_sha256$1$salt$Eg+2z/z4syxD5yJSVsT4N6hlSMkszDVICAWYfLcL4Xs="  # "password"
    admin_user.save()
    _, address = site.serve("--workers", 2)
    client = WebClient(address).sign_in()
    form = card_form(client).fill_card(card())
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: form.post(), range(6)))
    assert [answer.status_code for answer in answers] == [302] * 6
    assert text_of(client.get(answers[0].headers["Location"]), MESSAGES).count("was added") == 1
    assert ids().count("jab") == 1

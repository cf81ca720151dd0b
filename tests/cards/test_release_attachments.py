"""What any attached file gets from a release, and the differences that only a release's files show."""

from dataclasses import replace

import pytest

from cards.models import ReleaseAttachment
from cards.store import Plan
from cards.store.releases import ATTACHMENTS, Attachment, Contents, make_release, release_notes
from tests.samples import add_cards, card, picture, upload_art

pytestmark = pytest.mark.django_db


class Settings(Attachment):
    filename, title, content = "settings.json", "Settings", None

    def freeze(self, cards):
        return self.content and ReleaseAttachment.holding(self.filename, self.content, "the settings")

    def plan_rollback(self, file, *, with_cards):
        return Plan("battle")


def test_an_attached_file_has_notes_without_wording_any(monkeypatch):
    add_cards(card())
    monkeypatch.setitem(ATTACHMENTS, "settings.json", attached := Settings())
    make_release("0")
    steps = [
        (b'{"fields": [{"key": "uses", "max": 3}]}', "Added `settings.json`, with the settings"),
        (b'{"fields": [{"key": "uses", "max": 4}]}', "fields “uses” max 3 → 4"),
        (b'{"fields":[{"key":"uses","max":4}]}', "`settings.json` holds the same, but is written differently"),
        (None, "Removed `settings.json`, with the settings"),
    ]
    for number, (attached.content, line) in enumerate(steps, 1):
        assert make_release(str(number)).notes == f"## Settings\n\n- {line}\n"


def test_other_bytes_for_the_same_card_or_upload_are_in_the_notes():
    add_cards(card())
    upload_art("jab", picture())
    old = Contents.of_release(make_release("1"))
    assert "Jab: new picture" in release_notes(old, replace(old, assets={"images/cards/jab.png": "converted"}))
    assert "written differently" in release_notes(old, replace(old, checksums={"battle": "other"}))

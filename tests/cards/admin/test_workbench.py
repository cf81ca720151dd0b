"""The list, the home page, bulk edits, history, and import and export."""

import io
import json
import zipfile

import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cards.models import Card, Change, Snapshot, SyncedFile
from tests.forms import Form, admin_url, card_form, text_of
from tests.samples import add_cards, card, edit, effect, file_of, ids, library, many_cards, picture, upgrade, upload_art

pytestmark = pytest.mark.django_db
LIST = "/admin/cards/card/"


def listed(client, url):
    return [row.game_id for row in client.get(url).context["cl"].result_list]


def bulk_form(client, *rows, query="", across=0):
    data = {"action": "bulk_edit", "index": 0, "select_across": across, "_selected_action": [row.pk for row in rows]}
    return Form(client, LIST + query, client.post(LIST + query, data))


def import_preview(client, content, name="cards.json", **options):
    return Form(client, admin_url("import")).set(**options).preview(file=SimpleUploadedFile(name, content))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("q=ÉCLAT", "b"),
        ("type__exact=SKILL", "b"),
        ("cost=1", "a"),
        ("effect=DAMAGE", "a"),
        ("warning=any", "b"),
        ("warning=text&view=gallery", "b"),
        ("o=-3", "ba"),
    ],
)
def test_the_list_filters(query, found, admin_client):
    add_cards(card("a"), card("b", name="éclat", type="SKILL", target="SELF", cost=2, effects=[effect("BLOCK")]))
    assert listed(admin_client, f"{LIST}?{query}") == list(found)


def test_each_bar_of_the_home_page_leads_to_that_many_cards(starter_cards, admin_client):
    add_cards(card(cost=9, upgrade=upgrade(effects=[effect("PIERCE")])))
    bars = lxml.html.fromstring(admin_client.get("/admin/").text).xpath("//*[@class='curve' or @class='bars']/a")
    assert len(bars) == 7 + 5 + 3 + 12
    for bar in bars:
        assert len(listed(admin_client, bar.get("href"))) == int(bar.find_class("quiet")[0].text)


def test_query_counts_hold_at_ten_thousand_cards(admin_client):
    def counts():
        found = []
        for url in ("/admin/", LIST, f"{LIST}?view=gallery", f"{LIST}?warning=any", admin_url("change", first.pk)):
            for _ in ("after a write", "again"):
                with CaptureQueriesContext(connection) as queries:
                    assert admin_client.get(url).status_code == 200
                found.append(len(queries))
        return found

    cards = many_cards(10_000)
    first, *_ = add_cards(*cards[:30])
    admin_client.get("/admin/")
    edit(first.game_id, cost=3)
    few = counts()
    add_cards(*cards[30:])
    assert counts() == few


class TestBulkEdit:
    def test_it_previews_applies_and_undoes_on_1200_matching_cards(self, admin_client, run):
        rows = add_cards(*many_cards(1200), card("spared", rarity="RARE"))
        before = library()
        form = bulk_form(admin_client, rows[0], query="?rarity__exact=COMMON", across=1)
        preview = form.set(shift_cost=1, effect="DAMAGE", effect_shift=2).preview()
        assert ("1,200 cards changed" in preview.text, library()) == (True, before)
        preview.confirm()
        after = library()
        assert (after[2]["cost"], after[2]["description"]) == (3, "Deal 5 damage. Apply 3 Poison for 3 turns.")
        assert (after[1199]["effects"][0]["value"], after[-1]) == (32, before[-1])
        run("cards", "undo")
        assert library() == before

    @pytest.mark.parametrize(("sides", "costs"), [("cards", (4, 1)), ("upgrades", (1, 4)), ("both", (4, 4))])
    def test_it_reaches_cards_upgrades_or_both(self, sides, costs, admin_client):
        rows = add_cards(card(upgrade=upgrade()), card("plain"))
        bulk_form(admin_client, *rows).set(set_cost=4, set_rarity="RARE", sides=sides).preview().confirm()
        assert (library()[0]["cost"], library()[0]["upgrade"]["cost"]) == costs

    def test_it_moves_cards(self, admin_client):
        a, b, *_ = add_cards(*map(card, "abcd"))
        assert "not selected" in bulk_form(admin_client, a, b).set(after="b").preview().text
        bulk_form(admin_client, a, b).set(after="c").preview().confirm()
        assert ids() == list("cabd")
        Form(admin_client, admin_url("undo", Change.objects.first().pk, model="change")).confirm()
        assert ids() == list("abcd")

    def test_one_invalid_result_stops_it_all(self, admin_client):
        preview = bulk_form(admin_client, *add_cards(card("a"), card("free", cost=0))).set(shift_cost=-1).preview()
        assert "card free cost: must be 0 or more" in preview.text
        assert not preview.can_confirm

    def test_deleting_many_is_one_undo_step_too(self, admin_client, run):
        rows = add_cards(*map(card, "abc"))
        admin_client.post(
            LIST, {"action": "delete_selected", "post": "yes", "_selected_action": [r.pk for r in rows[:2]]}
        )
        assert ids() == ["c"]
        run("cards", "undo")
        assert ids() == list("abc")


class TestHistory:
    def test_a_version_is_restored_without_touching_other_cards(self, admin_client, run, write):
        first = [card("a", effects=[effect("POISON", 1, 2), effect()]), card("b")]
        run("cards", "import", write(*first))
        run("cards", "import", write(card("a"), card("b", cost=3)))
        row = Card.objects.first()
        page = admin_client.get(admin_url("history", row.pk))
        assert "POISON 1 for 2; DAMAGE 6 → DAMAGE 6" in text_of(page)
        [link] = lxml.html.fromstring(page.text).xpath("//a[.='Restore…']/@href")
        Form(admin_client, link).confirm()
        assert library() == [first[0], card("b", cost=3)]

    def test_a_deleted_card_returns_to_its_place_with_its_history(self, admin_client):
        _, row, _ = add_cards(card("a"), card("b", effects=[effect("POISON", 1, 2), effect()]), card("c"))
        before = library()
        Form(admin_client, admin_url("delete", row.pk)).save()
        [link] = lxml.html.fromstring(admin_client.get(admin_url("deleted")).text).xpath("//a[.='Restore…']/@href")
        Form(admin_client, link).confirm()
        assert (library(), Snapshot.objects.filter(card_pk=row.pk).count()) == (before, 3)
        assert "nothing here" in text_of(admin_client.get(admin_url("deleted")))

    def test_a_version_that_the_format_refuses_is_not_restored(self, admin_client, run, write):
        add_cards(card(lore="Old."))
        run("cards", "import", write(card()), "--format", "base")
        form = Form(admin_client, admin_url("restore", Snapshot.objects.last().pk, model="change"))
        assert ("extended format" in form.text, form.can_confirm) == (True, False)


class TestImport:
    def test_every_problem_is_shown(self, admin_client):
        preview = import_preview(admin_client, file_of(card("a", cost=-1), card("b", name="")))
        assert "cards[0] (a) cost" in preview.text
        assert "cards[1] (b) name" in preview.text
        assert not preview.can_confirm

    def test_a_stale_preview_is_shown_again_and_not_applied(self, admin_client, admin_user):
        add_cards(card("a"), card("gone"))
        preview = import_preview(admin_client, file_of(card("a", cost=2), card("b")), prune="on")
        assert "1 card added, 1 card changed, 1 card removed" in preview.text
        edit("a", admin_user, name="Poke")
        again = Form(admin_client, preview.url, preview.confirm())
        assert "out of date" in again.text
        assert "a: name Poke → Jab (edited by admin" in again.text
        assert ids() == ["a", "gone"]
        again.confirm()
        assert library() == [card("a", cost=2), card("b")]

    def test_a_downloaded_sheet_merges_back_once_its_conflict_is_settled(self, admin_client):
        add_cards(card("a"))
        sheet = admin_client.get(admin_url("export"), {"as": "csv"}).content
        edit("a", cost=3, rarity="RARE")
        sheet = sheet.replace(b'"Jab"', b'"Poke"').replace(b",1,", b",2,")
        preview = import_preview(admin_client, sheet, "cards.csv", base=f"file {SyncedFile.objects.get().pk}")
        assert not preview.can_confirm
        [choice] = preview.page.xpath("//input[@value='file']/@name")
        preview.set(**{choice: "file"}).preview().confirm()
        assert library() == [card("a", name="Poke", cost=2, rarity="RARE")]

    def test_the_base_can_be_uploaded_too(self, admin_client):
        add_cards(card(cost=3))
        files = {"file": file_of(card(name="Poke")), "base_file": file_of(card())}
        Form(admin_client, admin_url("import")).preview(
            **{k: SimpleUploadedFile("a.json", v) for k, v in files.items()}
        ).confirm()
        assert library() == [card(name="Poke", cost=3)]


def test_the_zip_has_the_art_beside_the_file(admin_client):
    add_cards(card())
    upload_art("jab", picture())
    with zipfile.ZipFile(io.BytesIO(admin_client.get(admin_url("export"), {"as": "zip"}).content)) as archive:
        assert json.loads(archive.read("configs/cards.json")) == {"cards": [card()]}
        assert archive.read("images/cards/jab.png") == picture()


def test_the_card_page_shows_its_warnings(admin_client):
    [row] = add_cards(card(description="Deal 7 damage."))
    assert "The text says 7, but DAMAGE is 6" in card_form(admin_client, row).text


def test_cards_that_share_a_path_but_not_an_upload_are_warned_of(admin_client):
    rows = add_cards(card("a"), card("b", name="Other", cost=2))
    assert "has this path too" not in card_form(admin_client, rows[0]).text
    upload_art("a", picture())
    assert all("has this path too" in card_form(admin_client, row).text for row in rows)
    assert listed(admin_client, f"{LIST}?warning=artwork") == ["a", "b"]
    upload_art("b", picture())
    assert listed(admin_client, f"{LIST}?warning=artwork") == []

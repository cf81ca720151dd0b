"""Imports, merges and exports lose nobody's work without saying so."""

import io
import json
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import openpyxl
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models.signals import post_init

from cards import store
from cards.disk import temporary
from cards.models import Card, Snapshot, Source, SyncedFile
from cards.store import syncing
from tests.forms import Form, admin_url
from tests.samples import add_cards, card, edit, file_of, ids, library, picture, upgrade, upload_art
from tests.sheets import preview_import

pytestmark = pytest.mark.django_db
JAB, KICK = card(), card("kick", name="Kick", cost=2)


@pytest.fixture
def synced(run, write):
    run("cards", "import", write(JAB, KICK))


def delete(card_id):
    with store.change(source=Source.ADMIN):
        Card.objects.filter(game_id=card_id).delete()


def rename(old, new):
    edit(old, game_id=new)


def with_cell(workbook, cell, value):
    book = openpyxl.load_workbook(io.BytesIO(workbook))
    book.active[cell] = value
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.usefixtures("synced")
class TestAnEditWhileTheExportRuns:
    @pytest.fixture
    def meanwhile(self, monkeypatch):
        """Writes to a path at the last moment, when the export's own file is complete."""

        def meanwhile(path, content):
            finish = temporary.PendingFile.finish
            monkeypatch.setattr(
                temporary.PendingFile, "finish", lambda pending: Path(path).write_bytes(content) and finish(pending)
            )

        return meanwhile

    @pytest.mark.parametrize("name", ["cards.json", "new.json"])
    def test_stays_in_a_card_file(self, run, meanwhile, name):
        edit("jab", cost=3)
        meanwhile(name, theirs := file_of(JAB))
        assert "was changed while the export ran" in run("cards", "export", name).err
        assert Path(name).read_bytes() == theirs
        assert not list(Path().glob(".cardsite-*"))

    def test_stays_in_a_combat_file(self, run, meanwhile):
        Path("in.json").write_text('{"decks": [{"id": "d", "cards": [{"id": "jab"}]}]}')
        assert run("combat", "import", "in.json").code == 0
        meanwhile("in.json", b"{}")
        assert "was changed while the export ran" in run("combat", "export", "in.json").err
        assert Path("in.json").read_bytes() == b"{}"

    def test_stays_in_the_assets_folder(self, run, meanwhile):
        upload_art("jab", picture())
        meanwhile(path := "assets/images/cards/jab.png", picture("blue"))
        assert "somebody else's picture" in run("cards", "export", "cards.json", "--assets", "assets").err
        assert Path(path).read_bytes() == picture("blue")


@pytest.mark.usefixtures("synced")
class TestTheWarningOfAPlainImport:
    @pytest.fixture
    def warning(self, run, write):
        def warning(*cards, name="cards.json", options=()):
            out = run("cards", "import", write(*cards, name=name), "--dry-run", *options).out
            return out.partition("would overwrite")[2]

        return warning

    def test_names_a_deletion(self, warning):
        delete("kick")
        assert "kick: added again, although it was deleted (edited by" in warning(JAB, KICK)

    def test_names_a_new_id(self, warning):
        rename("kick", "boot")
        assert "kick: added again, although its id was changed to boot" in warning(JAB, KICK)
        assert "boot: removed" in warning(JAB, KICK, options=["--prune"])

    @pytest.mark.parametrize("name", ["cards.json", "never seen.json"])
    def test_names_what_was_merged_in(self, run, write, warning, name):
        run("cards", "import", write(card(cost=3), name="theirs.json"), "--merge", "--base", "cards.json")
        said = warning(JAB, KICK, name=name)
        assert "jab: cost 3 → 1 (merged in by" in said
        assert "kick: added again, although it was deleted (merged in by" in said

    def test_names_what_another_file_has_changed_since(self, run, write, warning):
        run("cards", "import", write(card(cost=3), name="theirs.json"))
        assert "jab: cost 3 → 1 (changed by" in warning(JAB, KICK)

    def test_spares_a_files_own_earlier_edits(self, run, write, warning):
        run("cards", "import", write(card(cost=3)), "--merge")
        assert warning(card(cost=4), KICK) == ""
        assert warning(KICK, options=["--prune"]) == ""

    def test_looks_past_an_import_that_was_undone(self, run, write, warning):
        edit("jab", cost=3)
        run("cards", "import", write(JAB))
        run("cards", "undo")
        assert "jab: cost 3 → 1 (edited by" in warning(JAB)

    def test_tells_the_parts_of_a_card_apart(self, run, write, warning):
        run("cards", "import", write(card(upgrade=upgrade())), "--format", "extended")
        edit("jab", upgrade_cost=0, draft=True)
        said = warning(card(upgrade=upgrade(name="Poke+")))
        assert ("upgrade.cost 0 → 1" in said, "status draft → published" in said, "Poke+" in said) == (
            True,
            True,
            False,
        )

    def test_loads_no_snapshot(self, warning):
        for cost in range(2, 9):
            edit("jab", cost=cost)
        loaded = []

        def note(instance, **_):
            loaded.append(instance)

        post_init.connect(note, Snapshot)
        assert "jab: cost 8 → 1" in warning(JAB)
        post_init.disconnect(note, Snapshot)
        assert not loaded


@pytest.mark.usefixtures("synced")
class TestRenames:
    @pytest.fixture
    def merge(self, run, write):
        return lambda *cards, options=(): run("cards", "import", write(*cards), "--merge", *options)

    @pytest.mark.parametrize("base", ["remembered", "remembered without keys", "v1", "old.json"])
    def test_a_files_edit_reaches_a_card_that_the_library_renamed(self, run, write, merge, base):
        write(JAB, KICK, name="old.json")
        run("cards", "release", "v1")
        if base == "remembered without keys":
            SyncedFile.objects.update(card_pks=None, digest="")
        upload_art("jab", picture())
        rename("jab", "poke")
        assert merge(card(cost=3), KICK, options=[] if "remembered" in base else ["--base", base]).code == 0
        assert library() == [card("poke", cost=3), KICK]
        assert Card.objects.get(game_id="poke").artwork

    def test_and_so_does_its_next_edit_and_then_an_export(self, run, merge):
        rename("jab", "poke")
        merge(card(cost=3), KICK)
        assert "1 unchanged" in merge(card(cost=4), KICK).out
        assert library() == [card("poke", cost=4), KICK]
        assert run("cards", "export", "cards.json").code == 0

    def test_swapped_ids_are_followed(self, merge):
        rename("jab", "x")
        rename("kick", "jab")
        rename("x", "kick")
        merge(card(rarity="RARE"), KICK)
        assert library() == [card("kick", rarity="RARE"), KICK | {"id": "jab"}]

    @pytest.mark.parametrize("changes", [{}, {"rarity": "RARE"}])
    def test_a_card_that_the_file_renamed_keeps_its_row_and_picture(self, merge, changes):
        upload_art("jab", picture())
        edit("jab", cost=3)
        row = Card.objects.values_list("pk", "artwork").get(game_id="jab")
        merge(card("poke", **changes), KICK)
        assert library() == [card("poke", cost=3, **changes), KICK]
        assert Card.objects.values_list("pk", "artwork").get(game_id="poke") == row

    def test_a_card_that_is_merely_new_is_not_taken_for_a_renamed_one(self, merge):
        assert "1 card added, 1 card removed" in merge(card("poke", name="Poke"), KICK).out

    def test_two_new_ids_are_a_conflict_and_the_same_one_is_none(self, merge):
        rename("jab", "poke")
        assert "conflict in poke id: the library has “poke”, the file has “prod”" in merge(card("prod"), KICK).err
        merge(card("poke", cost=3), KICK)
        assert library() == [card("poke", cost=3), KICK]

    def test_an_id_that_each_side_gave_to_another_card_is_refused(self, merge):
        rename("jab", "poke")
        assert "card poke: the library has given this id to one card" in merge(JAB, KICK, card("poke", name="New")).err

    def test_the_files_order_applies_to_a_renamed_card(self, merge):
        rename("jab", "poke")
        merge(KICK, JAB)
        assert ids() == ["kick", "poke"]

    def test_a_sheet_of_some_columns_follows_too(self, run):
        run("cards", "export", "a.csv")
        rename("jab", "poke")
        Path("a.csv").write_text("id,cost\njab,3\n")
        run("cards", "import", "a.csv", "--merge", "--update")
        assert library() == [card("poke", cost=3), KICK]

    def test_the_exports_guard_follows_them(self, run, write):
        rename("jab", "poke")
        write(card(cost=3), KICK)
        assert "card poke: was changed in the file: cost 1 → 3" in run("cards", "export", "cards.json").err
        edit("poke", cost=3)
        assert run("cards", "export", "cards.json").code == 0


class TestChoosingABase:
    @pytest.fixture
    def download(self, admin_client):
        add_cards(JAB, KICK)
        return admin_client.get(admin_url("export"), {"as": "xlsx"}).content

    def bury(self):
        for number in range(35):
            syncing.remember(f"cards.csv, as user {number} downloaded it", "battle", [])

    def test_nothing_means_nothing_after_a_base_was_uploaded(self, admin_client):
        add_cards(JAB, KICK)
        preview = preview_import(admin_client, "a.json", file_of(JAB))
        preview = preview.preview(base_file=SimpleUploadedFile("old.json", file_of(JAB, KICK)))
        assert "Merging against old.json" in preview.text
        assert "1 card removed" in preview.preview().text
        assert "nothing would change" in preview.set(base="").preview().text

    def test_a_users_own_download_stays_on_offer(self, admin_client, download):
        self.bury()
        options = Form(admin_client, admin_url("import")).page.xpath("//select[@name='base']/option/text()")
        assert options[1].startswith("cards.xlsx, as admin downloaded it")

    def test_so_does_one_from_before_downloads_had_an_owner(self, admin_user, download):
        SyncedFile.objects.update(downloaded_by=None)
        syncing.remember("cards.csv, as ADMIN downloaded it", "battle", [])
        import_module("cards.migrations.0007_downloaders").find_downloaders(
            apps, SimpleNamespace(connection=connection)
        )
        assert [file.downloaded_by for file in SyncedFile.objects.all()] == [None, admin_user]

    def test_the_page_merges_a_workbook_against_the_download_that_it_names(self, role_client, download):
        self.bury()
        edit("jab", cost=3)
        preview = preview_import(role_client("Designer"), "mine.xlsx", with_cell(download, "B2", "Poke"))
        assert "Merging against cards.xlsx, as admin downloaded it" in preview.text
        preview.confirm()
        assert library() == [card(name="Poke", cost=3), KICK]

    def test_that_choice_can_be_taken_back_and_goes_with_its_file(self, admin_client, download):
        edit("jab", cost=3)
        preview = preview_import(admin_client, "mine.xlsx", download)
        assert preview.preview(file=SimpleUploadedFile("a.json", file_of(JAB)))["base"] == ""
        assert "jab: cost 3 → 1" in preview.set(base="").preview().text

    def test_a_base_that_the_user_chose_stands(self, admin_client, run, download):
        run("cards", "release", "v1")
        [release] = Form(admin_client, admin_url("import")).page.xpath("//option[.='Release v1']/@value")
        assert preview_import(admin_client, "mine.xlsx", download, base=release)["base"] == release

    def test_the_command_merges_it_only_when_asked(self, run, download):
        edit("jab", cost=3)
        Path("mine.xlsx").write_bytes(with_cell(download, "B2", "Poke"))
        assert "jab: cost 3 → 1 (edited by" in run("cards", "import", "mine.xlsx", "--dry-run").out
        run("cards", "import", "mine.xlsx", "--merge")
        assert library() == [card(name="Poke", cost=3), KICK]
        Path("mine.xlsx").write_bytes(with_cell(download, "B2", "Prod"))
        run("cards", "import", "mine.xlsx", "--merge")
        assert library() == [card(name="Prod", cost=3), KICK]


def test_checking_a_hopeless_combat_file_stops_early(run):
    Path("a.json").write_text(json.dumps({"decks": [{"id": "d", "cards": [{}] * 1000}] * 100}))
    said = run("combat", "import", "a.json").err.splitlines()
    assert "only its start was checked" in said[0]
    assert said[100].startswith("error: … and 9,")


def test_the_page_says_once_that_a_file_is_extended_and_names_no_option(admin_client):
    add_cards(KICK)
    said = preview_import(admin_client, "a.json", file_of(card(lore="Old."), card("b", lore="Older."))).text
    assert "this is an extended file (see cards[0] (jab) lore)" in said
    assert ("--format" in said, "cards[1]" in said) == (False, False)

import errno
import json
import os

import openpyxl
import pytest

from cards.models import Effect
from tests.samples import add_cards, card, edit, file_of, library, picture, upload_art

pytestmark = pytest.mark.django_db


@pytest.fixture
def exported(run, tmp_path):
    add_cards(card("a"), card("b"))
    assert run("cards", "export").code == 0
    return tmp_path / "configs/cards.json"


def test_changing_one_number_changes_one_line(exported, run):
    before = exported.read_text().splitlines()
    edit("a", cost=2)
    checked = run("cards", "export", "--check")
    assert (checked.code, checked.out) == (1, "would change a: cost 1 → 2\n")
    assert exported.read_text().splitlines() == before
    run("cards", "export")
    assert sum(old != new for old, new in zip(before, exported.read_text().splitlines(), strict=True)) == 1
    assert run("cards", "export", "--check").code == 0


def test_a_file_with_the_same_data_is_left_alone_unless_forced(exported, run):
    exported.write_bytes(theirs := b"// ours\n" + file_of(card("a"), card("b")))
    assert run("cards", "export").code == 0
    assert exported.read_bytes() == theirs
    assert "comment" in run("cards", "export", "--force").err
    assert exported.read_bytes() != theirs


def test_but_not_if_the_game_would_refuse_it(exported, run):
    exported.write_bytes(b"\xef\xbb\xbf" + (ours := exported.read_bytes()))
    assert run("cards", "export", "--check").code == 1
    run("cards", "export")
    assert exported.read_bytes() == ours


@pytest.mark.parametrize(
    ("theirs", "words"),
    [
        (file_of(card("a", cost=9), card("b")), "card a: was changed in the file: cost 1 → 9"),
        (file_of(card("a"), card("b"), card("c")), "card c: is in the file"),
        (file_of(card("a")), "card b: was removed from the file"),
        (file_of(card("b"), card("a")), "another order"),
        (file_of(card("a"), card("b"))[:-9], "unfinished edit"),
    ],
)
def test_a_programmers_edit_is_never_silently_overwritten(theirs, words, exported, run):
    exported.write_bytes(theirs)
    refused = run("cards", "export")
    assert (refused.code, exported.read_bytes()) == (1, theirs)
    assert words in refused.err
    assert run("cards", "export", "--force").code == 0
    assert json.loads(exported.read_bytes()) == {"cards": [card("a"), card("b")]}


def test_merging_brings_the_edit_in_and_frees_the_export(exported, run):
    exported.write_bytes(file_of(card("a", cost=9), card("b")))
    edit("b", cost=0)
    assert "--merge" in run("cards", "export").err
    run("cards", "import", "--merge")
    assert run("cards", "export").code == 0
    assert json.loads(exported.read_bytes()) == {"cards": [card("a", cost=9), card("b", cost=0)]}


def test_a_file_that_was_never_seen_is_guarded_too(exported, run, write):
    assert "never been imported" in run("cards", "export", write(card("theirs"))).err


def test_nothing_unloadable_is_exported(run):
    add_cards(card("idea"), draft=True)
    assert "no battle cards" in run("cards", "export", "-").err
    add_cards(card())
    Effect.objects.all().delete()
    refused = run("cards", "export", "-")
    assert (refused.code, refused.out) == (1, "")
    assert "card jab effects: needs at least one" in refused.err


@pytest.mark.parametrize(
    ("call", "number"), [("fsync", errno.ENOSPC), ("open", errno.EROFS), ("replace", errno.EACCES)]
)
def test_a_full_disk_or_read_only_folder_leaves_the_old_file(call, number, exported, run, monkeypatch):
    def fail(*args):
        raise OSError(number, os.strerror(number))

    before = exported.read_bytes()
    edit("a", cost=2)
    with monkeypatch.context() as patch:
        patch.setattr(os, call, fail)
        refused = run("cards", "export")
    assert (refused.code, os.strerror(number) in refused.err) == (1, True)
    assert (exported.read_bytes(), list(exported.parent.iterdir())) == (before, [exported])
    assert run("cards", "export").code == 0


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX's")
def test_a_link_and_a_mode_survive(exported, run, tmp_path):
    (link := tmp_path / "link.json").symlink_to(exported)
    exported.chmod(0o640)
    edit("a", cost=2)
    run("cards", "export", link)
    assert (link.is_symlink(), exported.stat().st_mode & 0o777) == (True, 0o640)
    assert '"cost": 2' in exported.read_text()


def test_uploaded_art_is_copied_but_not_over_somebody_elses(exported, run, tmp_path):
    target = tmp_path / "assets/images/cards/jab.png"
    for colour in ("red", "green"):
        upload_art("a", picture(colour))
        assert run("cards", "export", "--assets", "assets", "--check").code == 1
        assert run("cards", "export", "--assets", "assets").code == 0
        assert target.read_bytes() == picture(colour)
    target.write_bytes(picture("blue"))
    assert "somebody else's picture" in run("cards", "export", "--assets", "assets").err
    run("cards", "export", "--assets", "assets", "--force")
    assert target.read_bytes() == picture("green")


def test_art_needs_a_place_of_its_own(exported, run):
    upload_art("a", picture("red"))
    upload_art("b", picture("green"))
    assert "is also that of a" in run("cards", "export", "--assets", "assets").err
    edit("b", texture_path="configs/cards.json")
    assert "must end in .png" in run("cards", "export", "--assets", ".").err


def test_an_undone_import_leaves_the_files_edits_protected_and_mergeable(exported, run):
    edit("a", cost=6)
    for cost in (8, 9):
        exported.write_bytes(theirs := file_of(card("a"), card("b", cost=cost)))
        run("cards", "import")
    for _ in range(2):
        assert run("cards", "undo", "--no-input").code == 0
    assert (run("cards", "export").code, exported.read_bytes()) == (1, theirs)
    run("cards", "import", "--merge")
    assert [each["cost"] for each in library()] == [6, 9]


@pytest.mark.parametrize("where", ["column", "sheet"])
def test_notes_in_a_workbook_go_only_by_force(exported, run, where):
    run("cards", "export", "n.xlsx")
    book = openpyxl.load_workbook("n.xlsx")
    book.create_sheet("Blank")
    (book.active if where == "column" else book.create_sheet("Notes"))["M1"] = "Notes"
    book.save("n.xlsx")
    edit("a", cost=2)
    refused = run("cards", "export", "n.xlsx")
    assert (refused.code, f'the {where} "Notes"' in refused.err, "Blank" in refused.err) == (1, True, False)
    assert run("cards", "export", "n.xlsx", "--force").code == 0


@pytest.mark.parametrize("name", ["out.xls", "out.tsv", "out.zip"])
def test_json_is_not_written_under_the_name_of_another_kind_of_file(exported, run, tmp_path, name):
    assert ".json, .csv or .xlsx" in run("cards", "export", name, "--force").err
    assert not (tmp_path / name).exists()

"""An export over the game's own file keeps its layout, and warns of other files that name a card."""

import difflib
import json
import os
import shutil
from pathlib import Path

import pytest

from cards.disk import neighbours
from cards.library import rewriting
from cards.models import Card, Effect
from tests.samples import add_cards, card, edit, effect, file_of

pytestmark = pytest.mark.django_db

THEIRS = """\
// The game's cards.
{
\t"version": 3,
\t"cards": [
\t\t// Starters
\t\t{
\t\t\t"name": "\\u00C9p\\u00e9e", "id": "a", // Saves use this id.
\t\t\t"description": "Deal 6 damage.",
\t\t\t"cost": 1.0, "type": "ATTACK", "rarity": "COMMON", "target": "SINGLE_ENEMY",
\t\t\t"effects": [{"type": "DAMAGE", "value": 6}],
\t\t\t"texturePath": "a.png"
\t\t},
\t\t{
\t\t\t"name": "B", "id": "b",
\t\t\t"description": "Deal 7 damage.",
\t\t\t"cost": 2, "type": "ATTACK", "rarity": "RARE", "target": "SINGLE_ENEMY",
\t\t\t"effects": [{"type": "DAMAGE", "value": 7}],
\t\t\t"texturePath": "b.png"
\t\t}
\t]
}""".replace("\n", "\r\n")


def imported(run, text=THEIRS):
    path = Path("cards.json")
    path.write_bytes(text.encode())
    assert run("cards", "import", path).code == 0
    return path


def exported(run, path, *options):
    outcome = run("cards", "export", path, *options)
    assert outcome.code == 0, outcome.err
    return path.read_bytes().decode(), outcome.err


def test_an_edit_changes_only_its_own_text(run):
    path = imported(run)
    edit("b", cost=3)
    Effect.objects.filter(card__game_id="a").update(value=8)
    expected = THEIRS.replace('"cost": 2', '"cost": 3').replace('"value": 6', '"value": 8')
    assert exported(run, path) == (expected, "")
    assert run("cards", "export", path, "--check").code == 0


def test_a_renamed_card_keeps_its_text_and_comments(run):
    path = imported(run)
    edit("a", game_id="epee")
    assert exported(run, path)[0] == THEIRS.replace('"id": "a"', '"id": "epee"')


def test_a_new_card_is_laid_out_like_the_one_before_it(run):
    path = imported(run)
    values = {"description": "Deal 7 damage.", "cost": 2, "rarity": "RARE", "texturePath": "b.png"}
    add_cards(card("c", name="B", effects=[effect(value=7)], **values))
    last = THEIRS[THEIRS.rindex("\r\n\t\t{") : THEIRS.rindex("\r\n\t]")]
    assert exported(run, path)[0] == THEIRS.replace(last, last + "," + last.replace('"id": "b"', '"id": "c"'))


def test_removing_a_card_leaves_the_others_alone(run):
    path = imported(run)
    Card.objects.filter(game_id="b").delete()
    assert exported(run, path)[0] == THEIRS[: THEIRS.rindex(",\r\n\t\t{")] + "\r\n\t]\r\n}"


def test_backslashes_and_keys_that_the_format_refuses_are_mended_in_place(run):
    path = imported(run, THEIRS.replace("a.png", "art\\\\a.png").replace('"id": "b",', '"id": "b", "lore": null,'))
    assert exported(run, path)[0] == THEIRS.replace("a.png", "art/a.png")


@pytest.mark.parametrize("how", ["--force", "--release", "unloadable"])
def test_a_fresh_file_has_the_usual_bytes_and_a_warning_of_what_is_lost(run, how):
    path = imported(run)
    edit("b", cost=3)
    options = [how]
    if how == "--release":
        run("cards", "release", "1.0")
        options.append("1.0")
    elif how == "unloadable":
        path.write_bytes(b"\xef\xbb\xbf" + THEIRS.encode())
        options = []
    text, warnings = exported(run, path, *options)
    assert text == run("cards", "export", "-").out
    assert "comment" in warnings
    assert "version" in warnings


def test_an_edit_that_does_not_read_back_leaves_the_file(run, monkeypatch):
    path = imported(run)
    edit("b", cost=3)
    monkeypatch.setattr(rewriting, "edit_json", lambda text, *args, **options: text)
    refused = run("cards", "export", path)
    assert (refused.code, path.read_bytes().decode()) == (1, THEIRS)
    assert "would not read back" in refused.err


def test_one_cost_in_the_games_own_file_is_one_line(run, game_files):
    path = Path(shutil.copyfile(game_files / "cards-extended.json", "cards.json"))
    before = path.read_bytes().decode()
    assert run("cards", "import", path).code == 0
    edit("strike", cost=2)
    changes = difflib.ndiff(before.splitlines(keepends=True), exported(run, path)[0].splitlines(keepends=True))
    assert ["".join(line.split()) for line in changes if line[0] in "+-"] == ['-"cost":1,', '+"cost":2,']


@pytest.fixture
def folder(run, tmp_path):
    imported(run, file_of(card("a"), card("b"), card("c")).decode())
    (tmp_path / "pool.json").write_text('// Rewards\n{"ids": ["a", "c"]}')
    (tmp_path / "prices.JSON").write_text(json.dumps({"shop": {"b": 50}}))
    (tmp_path / "prose.json").write_text(json.dumps(["a b c"]))
    edit("a", game_id="z")
    Card.objects.filter(game_id="b").update(draft=True)
    return tmp_path


@pytest.mark.parametrize(("options", "code"), [((), 0), (("--check",), 1), (("--force",), 0)])
def test_files_that_name_a_renamed_or_removed_card_are_named(run, folder, options, code):
    outcome = run("cards", "export", "cards.json", *options)
    assert outcome.code == code
    assert [line.partition(". ")[0] for line in outcome.err.splitlines() if line.startswith("warning")] == [
        'warning: pool.json: names the card "a", which the export renames to "z"',
        'warning: prices.JSON: names the card "b", which the export removes',
    ]


def test_a_check_tells_a_rename_from_a_removal(run, folder):
    edit("z", cost=2)
    lines = run("cards", "export", "cards.json", "--check").out.splitlines()
    assert lines == ["would rename a to z", "would remove b", "would change z: cost 1 → 2"]


def test_neighbours_that_cannot_be_searched_do_not_stop_the_export(run, folder, monkeypatch):
    monkeypatch.setattr(neighbours, "LARGEST", 100)
    (folder / "huge.json").write_text(json.dumps(["a"] * 100))
    (folder / "broken.json").write_text('["a"')
    (folder / "folder.json").mkdir()
    if hasattr(os, "mkfifo"):
        os.mkfifo(folder / "pipe.json")
        (folder / "link.json").symlink_to("cards.json")
    warnings = exported(run, folder / "cards.json")[1].splitlines()
    assert [line.split(": ")[1] for line in warnings if "not searched" in line] == ["broken.json", "huge.json"]
    assert len(warnings) == 4


def test_neighbours_are_of_no_concern_while_every_id_stays(run, tmp_path):
    path = imported(run)
    (tmp_path / "broken.json").write_text('["a"')
    edit("a", cost=3)
    assert exported(run, path)[1] == ""

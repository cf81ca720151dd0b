"""Sets, notes and drafts in spreadsheets, and what an import does to unfinished cards."""

import csv

import pytest

from cards import store
from cards.library.rulebook import Rulebook
from cards.models import Card
from cards.store.rulebook import plan_rulebook
from tests.other_games import FILES
from tests.samples import add_cards, card, edit, effect, file_of, library, upgrade
from tests.sheets import HEADER, csv_of, preview_import, row

pytestmark = pytest.mark.django_db
NOTES = '=1+1, "so"\n  two lines '


def team():
    return {id: rest for id, *rest in Card.objects.values_list("game_id", "card_set", "draft", "notes")}


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def retype(path, card_id, **cells):
    rows = [each | cells if each["id"] == card_id else each for each in table(path)]
    path.write_bytes(csv_of(list(rows[0]), *(each.values() for each in rows)))


@pytest.fixture
def expansion():
    add_cards(card(), card("cut"))
    add_cards(card("idea", effects=[]), draft=True)
    edit("jab", card_set="007", notes=NOTES)


@pytest.fixture
def sheet(run, expansion, tmp_path):
    run("cards", "export", "team.csv")
    return tmp_path / "team.csv"


def test_only_what_the_library_uses_gets_a_column(run, tmp_path):
    add_cards(card())
    run("cards", "export", "a.csv")
    edit("jab", card_set="Venom")
    run("cards", "export", "b.csv")
    [without], [with_set] = table(tmp_path / "a.csv"), table(tmp_path / "b.csv")
    assert list(without) == [name for name in HEADER if name != "lore"]
    assert with_set == without | {"set": "Venom"}


@pytest.mark.parametrize("name", ["team.csv", "team.xlsx"])
def test_they_go_to_a_spreadsheet_and_come_back(run, expansion, name):
    before = Card.objects.stored()
    run("cards", "export", name)
    assert run("cards", "export", name, "--check").code == 0
    assert "Idea" not in run("cards", "diff", name).out and "idea" not in run("cards", "diff", name).out
    Card.objects.all().delete()
    assert run("cards", "import", name).err == ""
    assert Card.objects.stored() == before


def test_a_merge_keeps_both_sides_edits_even_when_it_is_repeated(run, sheet):
    retype(sheet, "jab", set="Venom")
    retype(sheet, "cut", draft="yes")
    edit("jab", notes="Newer")
    for _ in range(2):
        assert run("cards", "import", sheet, "--merge").code == 0
        assert team() == {"jab": ["Venom", False, "Newer"], "cut": ["", True, ""], "idea": ["", True, ""]}


def test_a_merge_asks_when_both_sides_changed_the_notes(run, sheet):
    retype(sheet, "jab", **{"team notes": "Theirs"})
    edit("jab", notes="Ours")
    assert "the library has “Ours”, the file has “Theirs”" in run("cards", "import", sheet, "--merge").err
    run("cards", "import", sheet, "--merge", "--prefer", "file")
    assert team()["jab"][2] == "Theirs"


def test_an_export_does_not_overwrite_what_was_typed_in_those_columns(run, sheet):
    edit("cut", card_set="Frost")
    assert "would change cut: set (none) → Frost" in run("cards", "export", sheet, "--check").out
    assert run("cards", "export", sheet).code == 0
    retype(sheet, "cut", **{"team notes": "Keep me"})
    assert "card cut: was changed in the file: notes (none) → Keep me" in run("cards", "export", sheet).err


def test_a_sheet_of_ids_and_sets_changes_nothing_else(run, expansion, tmp_path):
    (tmp_path / "sets.csv").write_bytes(csv_of(["ID", "Set"], ["jab", " Venom "], ["idea", "Venom"]))
    assert run("cards", "import", "sets.csv", "--update").code == 0
    assert team() == {"jab": ["Venom", False, NOTES], "cut": ["", False, ""], "idea": ["Venom", True, ""]}


def test_a_cell_that_is_neither_yes_nor_no_is_refused_by_its_place(run, tmp_path):
    (tmp_path / "a.csv").write_bytes(csv_of([*HEADER, "Draft"], [*row(), "maybe"]))
    assert 'row 2, column K (draft): must be yes or no, got "maybe"' in run("cards", "import", "a.csv").err


def test_a_games_own_fields_keep_their_names(run, tmp_path):
    fields = [{"key": key, "kind": "text"} for key in ("set", "notes", "draft")]
    own = {"set": "Core", "notes": "Printed", "draft": "early pick"}
    with store.change() as change:
        change.apply(plan_rulebook(Rulebook.from_json({"extends": "extended", "fields": fields})))
    (tmp_path / "game.json").write_bytes(file_of(card(**own)))
    run("cards", "import", "game.json")
    add_cards(card("idea"), draft=True)
    edit("jab", card_set="Venom", notes="Secret")
    before = Card.objects.stored()
    run("cards", "export", "a.csv")
    ours = {"team set": "Venom", "team draft": "no", "team notes": "Secret"}
    assert table(tmp_path / "a.csv")[0].items() >= (own | ours).items()
    Card.objects.all().delete()
    run("cards", "import", "a.csv")
    assert (Card.objects.stored(), library()) == (before, [card(**own)])


def test_a_sheets_own_notes_are_adopted_only_when_asked(admin_client, expansion):
    content = csv_of([*HEADER, "Notes"], [*row(), ""], [*row("cut"), "Too strong?"])
    assert 'the column "Notes" is ignored. To keep it, tick' in preview_import(admin_client, "a.csv", content).text
    preview = preview_import(admin_client, "a.csv", content, adopt_notes="on")
    assert "ignored" not in preview.text
    preview.confirm()
    assert (team()["jab"][2], team()["cut"][2]) == (NOTES, "Too strong?")


def test_an_import_as_drafts_publishes_nothing_and_withdraws_nothing(admin_client, expansion):
    content = csv_of([*HEADER, "draft"], *([*each, "no"] for each in (row(), row("idea"), row("new", effects=""))))
    preview = preview_import(admin_client, "a.csv", content, as_drafts="on")
    assert "Added as a draft" in preview.text
    preview.confirm()
    assert [id for id, (_, draft, _) in team().items() if draft] == ["idea", "new"]


def test_blank_descriptions_are_written_on_import_and_a_later_merge_keeps_them(admin_client):
    content = file_of(card(description="", upgrade=upgrade(description="")), card("cut", description="Ouch."))
    assert "must not be blank" in preview_import(admin_client, "a.json", content).text
    preview_import(admin_client, "a.json", content, write_descriptions="on").confirm()
    assert library() == [card(upgrade=upgrade()), card("cut", description="Ouch.")]

    edit("jab", description="Deal 6 damage. Quick!")
    content = file_of(card(description="", upgrade=upgrade(description=None, effects=[effect(value=11)])))
    base = preview_import(admin_client, "a.json", content).page.xpath("//select[@name='base']/option/@value")[1]
    preview_import(admin_client, "a.json", content, write_descriptions="on", base=base).confirm()
    [jab] = library()
    assert (jab["description"], jab["upgrade"]["description"]) == ("Deal 6 damage. Quick!", "Deal 11 damage.")
    base = preview_import(admin_client, "a.json", content).page.xpath("//select[@name='base']/option/@value")[1]
    again = preview_import(admin_client, "a.json", content, write_descriptions="on", base=base)
    assert "nothing would change" in again.text


@pytest.mark.parametrize("fault", [{"effects": [effect("NOPE")]}, {"effects": 3}, {"upgrade": 1}, {"id": []}])
def test_a_broken_card_with_a_blank_description_is_refused_for_its_own_fault(admin_client, fault):
    content = file_of(card(description="", **fault))
    preview = preview_import(admin_client, "a.json", content, write_descriptions="on", as_drafts="on")
    assert "Nothing was changed" in preview.text and not preview.can_confirm


def test_the_command_takes_an_expansion_as_a_designer_typed_it(run, tmp_path):
    content = csv_of([*HEADER, "set", "notes"], [*row(description=""), "Venom", "Check"])
    (tmp_path / "new.csv").write_bytes(content)
    assert run("cards", "import", "new.csv", "--as-drafts", "--adopt-notes", "--write-descriptions").err == ""
    assert (team(), Card.objects.get().description) == ({"jab": ["Venom", True, "Check"]}, "Deal 6 damage.")


def test_another_games_file_gets_no_set_and_no_text_that_it_has_no_place_for(run, tmp_path):
    (game := tmp_path / "map.json").write_text(FILES["map.json"])
    assert run("cards", "import", game, "--learn", "--write-descriptions").code == 0
    edit(Card.objects.first().game_id, card_set="Venom", notes="Secret")
    run("cards", "export", game)
    assert game.read_text() == FILES["map.json"]


def test_drafts_need_no_texture_path_and_by_themselves_make_a_spreadsheet(run, admin_client, tmp_path):
    (tmp_path / "new.csv").write_bytes(csv_of(HEADER, row("set:fang", texturePath="")))
    assert "(texturePath): is required" in run("cards", "import", "new.csv").err
    run("cards", "import", "new.csv", "--as-drafts")
    assert run("cards", "export", "a.csv").code == 0
    assert [each["texturePath"] for each in table(tmp_path / "a.csv")] == ["images/cards/set_fang.png"]

    edit("set:fang", texture_path="art/fang.png")
    assert run("cards", "import", "new.csv", "--as-drafts", "--merge").code == 0
    assert Card.objects.get().texture_path == "art/fang.png"

    assert "drafts aside" in run("cards", "export", "a.json").err
    page = "/admin/cards/card/export/"
    assert "?as=xlsx" in admin_client.get(page).text
    assert "set:fang" in admin_client.get(page, {"as": "csv"}).text
    assert all("drafts aside" in admin_client.get(page, {"as": kind}).text for kind in ("json", "zip"))

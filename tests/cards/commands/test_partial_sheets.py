"""Sheets that lack columns or are not in Unicode, from the command line and on the import page."""

from pathlib import Path

import pytest

from cards.models import Card
from tests.forms import text_of
from tests.samples import add_cards, card, edit, effect, file_of, gwent_card, library, upgrade
from tests.sheets import FILES, HEADER, csv_of, preview_import, row, workbook_of

pytestmark = pytest.mark.django_db
RICH = card(lore="Old tale.", upgrade=upgrade())
BARE = [[cell for name, cell in zip(HEADER, cells, strict=True) if name != "lore"] for cells in (HEADER, row(cost=2))]


@pytest.fixture
def import_sheet(run):
    def import_sheet(rows, *options):
        Path("a.csv").write_bytes(csv_of(*rows))
        return run("cards", "import", "a.csv", *options)

    return import_sheet


class TestMissingColumns:
    def test_erasing_is_warned_of(self, import_sheet):
        add_cards(RICH)
        said = import_sheet(BARE).err
        assert "the sheet has no lore column, which erases the lore of 1 card (jab)" in said
        assert said.count("erases the upgrade") == 1
        assert "--update" in said
        assert library() == [card(cost=2)]

    def test_there_is_no_warning_where_nothing_is_lost(self, import_sheet):
        add_cards(card())
        assert import_sheet(BARE).err == ""

    def test_other_rulesets_have_optional_columns_too(self, import_sheet):
        add_cards(gwent_card(description="Long."), ruleset="gwent")
        rows = [["id", "name", "type", "strength"], ["pike", "Pike", "MELEE", 6]]
        assert "erases the description" in import_sheet(rows, "--ruleset", "gwent", "--dry-run").err
        import_sheet([["id", "strength"], ["pike", 7]], "--ruleset", "gwent", "--update")
        assert library("gwent") == [gwent_card(description="Long.", strength=7)]

    def test_the_page_warns_and_offers_to_keep_them(self, admin_client):
        add_cards(RICH)
        preview = preview_import(admin_client, "a.csv", csv_of(*BARE))
        assert "erases the lore" in text_of(preview.response, "//*[@class='callout bad']")
        assert "--update" not in preview.text
        preview.set(update="on").preview().confirm()
        assert library() == [RICH | {"cost": 2}]


class TestUpdate:
    def test_a_sheet_of_id_and_cost_changes_only_costs(self, import_sheet):
        add_cards(RICH, card("other"))
        assert "--update" in import_sheet([["id", "cost"], ["jab", 3]]).err
        assert import_sheet([["id", "cost"], ["jab", 3]], "--update").err == ""
        assert library() == [RICH | {"cost": 3}, card("other")]

    def test_a_blank_cell_still_erases_and_one_part_of_an_upgrade_can_change(self, run):
        add_cards(RICH, card("plain"))
        Path("a.xlsx").write_bytes(workbook_of(["id", "lore", "upgrade.cost"], ["jab", None, 0], ["plain", "New."]))
        run("cards", "import", "a.xlsx", "--update")
        assert library() == [card(upgrade=upgrade(cost=0)), card("plain", lore="New.")]

    def test_an_unfinished_draft_stays_a_draft(self, import_sheet):
        add_cards(card(effects=[]), draft=True)
        assert import_sheet([["id", "cost"], ["jab", 3]], "--update").code == 0
        assert Card.objects.values_list("cost", "draft").get() == (3, True)

    def test_a_new_card_needs_all_its_columns(self, import_sheet):
        add_cards(card())
        said = import_sheet([["id", "cost"], ["jab", "x"], ["jba", 3]], "--update").err
        assert 'row 3, column A (id): no card has the id "jba", and a new card needs the columns name,' in said
        assert "row 2 (jab), column B (cost): must be a whole number" in said
        import_sheet([HEADER, row("new")], "--update")
        assert library() == [card(), card("new")]

    def test_json_has_no_columns(self, run, write):
        assert "only a spreadsheet" in run("cards", "import", write(card()), "--update").err

    def test_a_merge_sees_no_edit_in_missing_columns_or_rows(self, run, import_sheet):
        add_cards(RICH, card("other"))
        run("cards", "export", "a.csv")
        edit("jab", lore="Retold.", cost=2)
        import_sheet([["id", "cost", "effects"], ["jab", 1, "DAMAGE 7"]], "--update", "--merge")
        assert library() == [RICH | {"lore": "Retold.", "cost": 2, "effects": [effect(value=7)]}, card("other")]

    def test_whole_cards_are_remembered_for_the_next_merge(self, import_sheet):
        add_cards(RICH)
        import_sheet([["id", "cost", "name"], ["jab", 3, "Jab"]], "--update")
        edit("jab", cost=4, lore="Retold.")
        assert import_sheet([["id", "cost", "name"], ["jab", 3, "Poke"]], "--update", "--merge").code == 0
        assert library() == [RICH | {"name": "Poke", "cost": 4, "lore": "Retold."}]

    def test_an_export_can_replace_the_sheet_afterwards(self, run, import_sheet):
        add_cards(RICH)
        import_sheet(BARE, "--update")
        assert run("cards", "export", "a.csv").code == 0
        assert b"Old tale." in Path("a.csv").read_bytes()


class TestEncoding:
    SHEET = FILES / "cp1251.csv"

    @pytest.mark.parametrize("command", [["check"], ["import", "--dry-run"], ["diff"]])
    def test_each_command_warns_and_takes_the_option(self, run, command):
        assert '"Óäàð"' in run("cards", *command, self.SHEET).err
        named = run("cards", *command, self.SHEET, "--encoding", "cp1251")
        assert (named.code, "Óäàð" in named.out + named.err) == (0, False)

    def test_an_export_reads_the_file_that_it_replaces_likewise(self, run):
        Path("a.csv").write_bytes(self.SHEET.read_bytes())
        run("cards", "import", "a.csv", "--encoding", "cp1251")
        edit("blow", cost=2)
        assert "--encoding" in run("cards", "export", "a.csv").err
        assert run("cards", "export", "a.csv", "--encoding", "cp1251").code == 0
        assert "Удар" in Path("a.csv").read_text("utf-8")

    @pytest.mark.parametrize("name", ["klingon", "base64", "idna", "", "undefined"])
    def test_a_name_that_is_no_encoding_is_refused(self, run, name):
        assert "no known encoding" in run("cards", "check", self.SHEET, "--encoding", name).err

    def test_the_page_offers_the_same_choice(self, admin_client):
        preview = preview_import(admin_client, "a.csv", self.SHEET.read_bytes())
        assert "If that is wrong, choose the file's encoding" in preview.text
        preview.set(encoding="windows-1251").preview().confirm()
        assert Card.objects.get().name == "Удар"


def test_json_under_another_name_is_warned_of(run):
    add_cards(card())
    assert "out.tres: holds JSON in spite of its name" in run("cards", "export", "out.tres").err
    assert run("cards", "export", "out.JSON").err == ""


@pytest.mark.parametrize("content", [file_of(gwent_card()), b'{"decks": []}'])
def test_advice_on_a_page_names_no_option_or_command(admin_client, run, content):
    Path("a.json").write_bytes(content)
    on_page = text_of(preview_import(admin_client, "a.json", content).response, "//*[@role='alert']")
    in_terminal = run("cards", "import", "a.json").err
    assert on_page
    assert [any(mark in said for mark in ("--", "`")) for said in (on_page, in_terminal)] == [False, True]

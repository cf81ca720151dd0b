"""Files that could be misread in silence give the right result, or a refusal that names the cell and the cause."""

import json
import tracemalloc

import pytest

from cards.library import CardLoadError, Format, limits
from cards.library.containers import read_file, write_file
from cards.library.problems import Refused
from cards.library.reader import TOO_MANY_ERRORS, valid_cards
from cards.library.shapes import BATTLE
from cards.library.sheets import xlsx
from cards.library.sheets.cells import filled
from tests.samples import card, definition, file_of
from tests.sheets import FILES, HEADER, csv_of, row, with_xml, workbook_of


def read(name, data=None, **options):
    return valid_cards(name, lambda: read_file(name, data or (FILES / name).read_bytes(), BATTLE, **options))


def refusal(name, data=None, **options):
    with pytest.raises(CardLoadError) as raised:
        read(name, data, **options)
    return str(raised.value)


def round_trip(name, /, **values):
    cards = (definition(card(**values)),)
    assert read(name, write_file(name, cards, BATTLE, Format.EXTENDED)) == cards


class TestEncodings:
    @pytest.mark.parametrize(
        ("encoding", "name"), [("cp1251", "Удар"), ("cp1250", "Cięcie żółci"), ("gbk", "重击"), ("shift_jis", "ソード")]
    )
    def test_a_named_encoding_is_used_for_csv_and_json(self, encoding, name):
        as_json = json.dumps({"cards": [card(name=name)]}, ensure_ascii=False).encode(encoding)
        assert read("a.json", as_json, encoding=encoding)[0].name == name
        assert read("a.csv", csv_of(HEADER, row(name=name), encoding=encoding), encoding=encoding)[0].name == name

    def test_the_fallback_shows_what_it_read(self):
        [warning] = read_file("a.csv", (FILES / "cp1251.csv").read_bytes(), BATTLE).problems(None)
        assert '"Óäàð"' in warning.message
        assert "--encoding" in warning.message

    @pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16"])
    def test_naming_an_encoding_does_not_garble_unicode(self, saved_as):
        file = read_file("a.csv", csv_of(HEADER, row(name="Удар"), encoding=saved_as), BATTLE, encoding="cp1251")
        assert file.cards[0].name == "Удар"
        assert "was not read as cp1251" in file.notes[0].message

    def test_bytes_that_fit_no_guess_point_to_the_option(self):
        assert "--encoding" in refusal("a.csv", csv_of(HEADER, row(name="Ťuk"), encoding="cp1250"))
        assert "line 2: byte 0xD3 is not valid UTF-8" in refusal("cp1251.csv", encoding="utf8")


class TestWorkbooks:
    FORMULA = workbook_of(HEADER, row(lore="=1"))

    def with_result(self, attributes, value):
        return with_xml(self.FORMULA, ('<c r="D2"><f>1</f><v></v>', f'<c r="D2" {attributes}><f>1</f><v>{value}</v>'))

    def test_a_formula_without_a_result_is_refused(self):
        said = refusal("uncalculated-formula.xlsx")
        assert "row 2 (jab), column C (description): holds a formula that was never calculated" in said
        assert "column D (lore): holds a formula" in said

    def test_so_is_the_zero_that_programs_write_in_its_place(self):
        assert "never calculated" in refusal("a.xlsx", self.with_result("", 0))

    @pytest.mark.parametrize(
        ("attributes", "value", "lore"), [('t="str"', "Old.", "Old."), ('t="str"', "", None), ("", 0, "0")]
    )
    def test_a_calculated_formula_gives_its_result(self, attributes, value, lore):
        saved_by_excel = with_xml(self.with_result(attributes, value), (' fullCalcOnLoad="1"', ""))
        assert read("a.xlsx", saved_by_excel)[0].lore == lore

    def test_a_cell_merged_down_a_column_belongs_to_each_card(self):
        assert [found.lore for found in read("merged-lore.xlsx")] == ["Forged as a pair."] * 2

    def test_a_cell_merged_across_columns_is_refused(self):
        assert "column D (lore): is merged with C2" in refusal("a.xlsx", workbook_of(HEADER, row(), merged=["C2:D2"]))

    def test_a_merged_title_and_a_card_two_rows_high_are_no_cards(self):
        tall = [f"{column}3:{column}4" for column in "ABCDEFGHIJ"]
        data = workbook_of(["Spring"], HEADER, row("a"), [], row("b"), merged=["A1:J1", *tall])
        assert [found.id for found in read("a.xlsx", data)] == ["a", "b"]

    def test_escapes_are_read_in_either_case(self):
        assert [found.lore for found in read("x000d.xlsx")] == ["One\nTwo"] * 2

    def test_escapes_are_read_once_in_the_shared_text_that_excel_saves(self):
        kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
        strings = (
            '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
            "<si><t>_x005F_x000d_ x005F_ _xD83D__xDE00_</t></si></sst>"
        )
        data = with_xml(
            self.FORMULA,
            ('<c r="D2"><f>1</f><v></v>', '<c r="D2" t="s"><v>0</v>'),
            ("</Types>", f'<Override PartName="/xl/strings.xml" ContentType="{kind}"/></Types>'),
            **{"xl/strings.xml": strings},
        )
        assert read("a.xlsx", data)[0].lore == "_x000d_ x005F_ 😀"

    def test_text_that_looks_like_an_escape_comes_back(self):
        round_trip("a.xlsx", lore="_x000d_ _x0041_ _x005F_")

    def test_a_cell_that_would_be_cut_is_not_written(self):
        with pytest.raises(Refused, match=r"row 2 \(jab\), column D \(lore\): takes 35,001 characters"):
            round_trip("a.xlsx", lore="a" + "\x01" * 5000)

    def test_a_coloured_cell_far_to_the_right_does_not_widen_its_row(self):
        data = with_xml(workbook_of(HEADER), ("</row>", '<c r="XFD1" s="0"/></row>'))
        assert [len(cells) for cells in xlsx.read(data, [])] == [len(HEADER)]

    def test_a_value_far_to_the_right_is_found(self):
        data = with_xml(self.FORMULA, ("</row></sheetData>", '<c r="XFD2"><v>7</v></c></row></sheetData>'))
        assert filled(list(xlsx.read(data, []))[1])[16383] == 7
        assert "row 2, column XFD: 7 stands in a column that has no heading" in refusal("a.xlsx", data)


class TestCsv:
    def test_stray_quotes_do_not_swallow_rows(self):
        assert 'row 2, column D: the quotation mark before "Hold still" makes one cell of 3' in refusal(
            "stray-quotes.csv"
        )

    @pytest.mark.parametrize("column", ["description", "effects", "notes"])
    @pytest.mark.parametrize("delimiter", [",", ";"])
    def test_in_any_column(self, column, delimiter):
        rows = [row(id, **{"notes": "", column: text}) for id, text in (("a", "<Hold, still"), ("b", "12<"))]
        data = "\n".join(delimiter.join(str(cell or "") for cell in cells) for cells in [[*HEADER, "notes"], *rows])
        assert "makes one cell of 2 lines" in refusal("a.csv", data.replace("<", '"').encode())

    def test_prose_with_as_many_commas_as_a_row_is_prose(self):
        lore = "One, two, three, four, five, six, seven.\nCold, dark, deep, still."
        assert read("a.csv", csv_of(HEADER, row(lore=lore)))[0].lore == lore

    def test_an_export_whose_text_is_rows_comes_back(self):
        round_trip("a.csv", lore=csv_of(row("a"), row("b")).decode().replace("\r", ""))

    def test_a_formulas_error_is_no_text(self):
        said = refusal("ref-error.csv")
        assert "row 2 (a), column B (name): holds the error #N/A" in said
        assert "column D (lore): holds the error #REF!" in said

    @pytest.mark.parametrize("text", ["#N/A", "'#REF!", "#1 fan", "#WIN!"])
    def test_text_that_looks_like_an_error_comes_back(self, text):
        round_trip("a.csv", name=text)

    def test_full_width_typing_is_understood_and_text_keeps_it(self):
        typed = row(name="Ｊａｂ", cost="１", type="ＡＴＴＡＣＫ")
        assert read("a.csv", csv_of(HEADER, typed)) == (definition(card(name="Ｊａｂ")),)

    def test_a_row_of_endless_cells_is_refused(self):
        assert "row 2: has far more columns" in refusal("a.csv", csv_of(HEADER) + b"," * 2_000_000)


class TestHugeFiles:
    @pytest.mark.parametrize("start", ['{"cards": [', '{"cards": [{"effects": [', '// "\n{"decks": ['])
    def test_too_many_values_are_refused_before_they_fill_the_memory(self, start, monkeypatch):
        monkeypatch.setattr(limits, "VALUES", 1000)
        data = (start + "{}," * 100_000).encode()
        tracemalloc.start()
        try:
            assert "more than the limit of 1,000 values" in refusal("a.json", data)
            assert tracemalloc.get_traced_memory()[1] < 5 * len(data)
        finally:
            tracemalloc.stop()

    def test_commas_in_text_are_no_values(self, monkeypatch):
        monkeypatch.setattr(limits, "VALUES", 1000)
        assert read("a.json", file_of(card(lore='\\",[{' * 1000)))

    @pytest.mark.parametrize("entry", [{}, 7])
    def test_checking_stops_once_a_file_is_hopeless(self, entry):
        with pytest.raises(CardLoadError) as raised:
            read("a.json", file_of(*[entry] * 50_000))
        assert raised.value.problems[0].message == TOO_MANY_ERRORS.message
        assert len(raised.value.problems) < limits.ERRORS + 100

import csv
import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.library import CardLoadError, Format, limits
from cards.library.containers import read_file, write_file
from cards.library.reader import valid_cards
from cards.library.shapes import BATTLE, SHAPES
from tests.card_strategies import libraries, with_bytes_damaged
from tests.samples import card, definition, duel_card, effect, gwent_card, upgrade

HEADER = ["id", "name", "description", "cost", "type", "rarity", "target", "effects", "texturePath"]
ROW = ["jab", "Éclat", "Deal 6 damage.", "1", "ATTACK", "COMMON", "SINGLE_ENEMY", "DAMAGE 6; POISON 3 for 3", "a.png"]
CARD = definition(card(name="Éclat", effects=[effect(), effect("POISON", 3, 3)], texturePath="a.png"))


def as_csv(*rows, delimiter=",", encoding="utf-8"):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue().encode(encoding)


def as_xlsx(*rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(out)
    return out.getvalue()


def row_with(**cells):
    return [cells.get(name, cell) for name, cell in zip(HEADER, ROW, strict=True)]


def read(name, data, shape=BATTLE):
    return valid_cards(name, lambda: read_file(name, data, shape))


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@given(libraries)
def test_cards_come_back_with_nothing_lost(name, cards):
    cards = tuple(map(definition, cards))
    assert read(name, write_file(name, cards, BATTLE, Format.EXTENDED)) == cards


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    ("ruleset", "cards"),
    [
        ("gwent", [gwent_card(), gwent_card("fog", type="WEATHER", strength=0, ability="FOG", description="Grey.")]),
        ("duel", [duel_card(elements=["WATER", "FIRE"], texturePath="a.png")]),
    ],
)
def test_so_do_the_other_rulesets(name, ruleset, cards):
    cards = tuple(definition(data, ruleset) for data in cards)
    data = write_file(name, cards, SHAPES[ruleset], Format.BASE)
    assert read(name, data, SHAPES[ruleset]) == cards
    with pytest.raises(CardLoadError, match=f"--ruleset {ruleset}"):
        read(name, data)


@pytest.mark.parametrize(
    "data",
    [
        *(as_csv(HEADER, ROW, delimiter=delimiter) for delimiter in ";\t"),
        *(as_csv(HEADER, ROW, encoding=encoding) for encoding in ("utf-8-sig", "cp1252", "utf-16")),
        b"sep=;\r\n" + as_csv(HEADER, ROW, delimiter=";"),
        as_csv(["Our cards, spring"], [], HEADER, [""] * 9, ROW, []),
        as_csv([name.upper() for name in reversed(HEADER)], ROW[::-1]),
        as_csv([*HEADER[:-1], " Texture Path ", "Notes", ""], [*ROW, "too strong?", ""]),
        as_csv(HEADER, row_with(cost="1.0")),
        as_csv(HEADER, row_with(cost="1,0"), delimiter=";"),
        as_csv(HEADER, row_with(type="attack", target="Single enemy", effects="damage 6,0,  Poison 3 for 3 turns;")),
    ],
)
def test_csv_as_people_save_it(data):
    assert read("a.csv", data) == (CARD,)


def test_a_workbook_as_people_save_it():
    assert read("a.XLSX", as_xlsx(["Title"], [], [None, *HEADER], [], [None, *row_with(cost=1.0)])) == (CARD,)
    assert read("a.xlsx", as_xlsx(HEADER, row_with(id=42)))[0].id == "42"


def test_text_is_never_written_as_a_formula_or_a_number():
    cards = [definition(card("0042", name="+1 Edge", description="=HYPERLINK(1)", texturePath="@a"))]
    [_, row] = csv.reader(io.StringIO(write_file("a.csv", cards, BATTLE, Format.BASE).decode("utf-8-sig")))
    assert [row[0], row[1], row[2], row[8]] == ["'0042", "'+1 Edge", "'=HYPERLINK(1)", "'@a"]
    sheet = openpyxl.load_workbook(io.BytesIO(write_file("a.xlsx", cards, BATTLE, Format.BASE))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:3]] == [
        ("0042", "s"),
        ("+1 Edge", "s"),
        ("=HYPERLINK(1)", "s"),
    ]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.csv", as_csv(["Title"], HEADER, [], row_with(cost="1.5")), "row 4 (jab), column D (cost): must be a whole"),
        ("a.csv", as_csv(HEADER, row_with(cost="1.000")), "could be a decimal or"),
        ("a.csv", as_csv(HEADER, row_with(effects="lots")), 'column H (effects): cannot read "lots"'),
        ("a.csv", as_csv(HEADER, row_with(effects="DAMAGE 1; POISON 2")), "(effects), item 2 duration: POISON needs"),
        ("a.csv", as_csv(HEADER, ROW, ROW), "is already the id of row 2"),
        ("a.csv", as_csv(HEADER[:-1], ROW[:-1]), "row 1: the column texturePath is missing"),
        ("a.csv", as_csv([*HEADER, "Cost"], ROW), "column J: cost is already column D"),
        ("a.csv", as_csv([*HEADER, "lroe"], ROW), "Did you mean lore?"),
        ("a.csv", as_csv(HEADER, [*ROW, "stray"]), 'row 2, column J: "stray" stands in a column that has no heading'),
        ("a.csv", as_csv(HEADER) + b'"jab,Jab\r\n', "row 2: a quotation mark"),
        ("a.csv", as_csv(ROW), "no header"),
        ("a.xlsx", as_xlsx(HEADER, row_with(id=datetime.date(2026, 3, 1))), "column A (id): Excel has turned"),
        ("a.xlsx", as_xlsx(HEADER, row_with(name="#REF!")), "column B (name): holds the error #REF!"),
        ("a.xlsx", as_csv(HEADER, ROW), "not an Excel workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_its_row_and_column(name, data, words):
    with pytest.raises(CardLoadError) as raised:
        read(name, data)
    [problem] = raised.value.problems
    assert words in str(problem)


def test_a_workbook_is_measured_unpacked():
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sheet.xml", bytes(limits.FILE_BYTES + 1))
    with pytest.raises(CardLoadError, match="unpacks to more than the limit"):
        read("a.xlsx", out.getvalue())


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@settings(max_examples=150)
@given(st.data())
def test_a_damaged_sheet_is_refused_or_read(name, data):
    whole = write_file(name, [definition(card(lore="Old.", upgrade=upgrade()))], BATTLE, Format.EXTENDED)
    if name.endswith(".csv"):
        damaged = data.draw(with_bytes_damaged(whole))
    else:
        with zipfile.ZipFile(io.BytesIO(whole)) as source, zipfile.ZipFile(out := io.BytesIO(), "w") as target:
            for member in source.namelist():
                content = source.read(member)
                target.writestr(member, data.draw(with_bytes_damaged(content)) if "sheet1" in member else content)
        damaged = out.getvalue()
    try:
        assert read(name, damaged)
    except CardLoadError as error:
        assert str(error).encode()

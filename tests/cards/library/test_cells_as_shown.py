"""What a spreadsheet program does to typed text is undone, or else pointed out."""

import io

import pytest
from openpyxl import Workbook

from cards.library.containers import read_file
from cards.library.shapes import BATTLE


@pytest.mark.parametrize(
    ("value", "number_format", "shown"), [(0.5, "0%", "50%"), (1.1, "0%", "110%"), (0.125, "0.00%", "12.50%")]
)
def test_a_percentage_is_read_as_it_shows(value, number_format, shown):
    book, saved = Workbook(), io.BytesIO()
    book.active.append(["id", "name"])
    book.active.append(["effort", value])
    book.active["B2"].number_format = number_format
    book.save(saved)
    assert read_file("cards.xlsx", saved.getvalue(), BATTLE, partial=True).cards[0].name == shown


@pytest.mark.parametrize(
    ("name", "encoding", "warned"),
    [
        ("Удар", "windows-1252", True),
        ("打击", "windows-1252", True),
        ("Épée Удар", "windows-1252", True),
        ("Удар", "utf-8", False),
        ("Really???", "ascii", False),
        ("???", "utf-8-sig", False),
        ("Épée ???", "utf-8", False),
    ],
)
def test_letters_that_a_code_page_lost_are_a_warning(name, encoding, warned):
    data = f"id,name\nblow,{name}\n".encode(encoding, "replace")
    notes = read_file("cards.csv", data, BATTLE, partial=True).notes
    assert [note.place for note in notes if note.code == "lost letters"] == (["line 2"] if warned else [])

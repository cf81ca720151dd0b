"""A workbook is made in memory, so a full disk cannot fail it and a killed export leaves nothing of it."""

import io
import tempfile

from openpyxl import load_workbook

from cards.library.sheets import xlsx


def test_a_workbook_needs_no_temporary_file(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    sheet = load_workbook(io.BytesIO(xlsx.write([["id", "cost"], ["jab", 1]]))).active
    assert (list(sheet.values), sheet.freeze_panes) == ([("id", "cost"), ("jab", 1)], "B2")
    assert sheet.column_dimensions["A"].width == 22

"""Writes a workbook without touching the disk.

openpyxl puts each sheet in a temporary file, and has no option not to. A killed export would leave that file behind,
and on a full disk the export would fail with an error of the XML library's.
"""

import io
import zipfile
from typing import Any

from openpyxl import Workbook
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter


class _SheetWriter(WorksheetWriter):
    def cleanup(self) -> None:
        """There is no file to remove."""


class _Archive(zipfile.ZipFile):
    def write(self, filename: Any, arcname: Any = None, *args: Any, **kwargs: Any) -> None:
        self.writestr(arcname, filename.getbuffer())


def start_rows(sheet: Any) -> None:
    """Call this on a write-only sheet once its columns are set, and before its first row."""
    sheet._writer = _SheetWriter(sheet, io.BytesIO())
    sheet._writer.write_top()


def content_of(book: Workbook) -> bytes:
    out = io.BytesIO()
    ExcelWriter(book, _Archive(out, "w", zipfile.ZIP_DEFLATED)).save()
    return out.getvalue()

"""Spreadsheets for tests, and the import page that takes them."""

import csv
import io
import zipfile
from pathlib import Path

import openpyxl
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.forms import Form, admin_url

FILES = Path(__file__).parent / "files"
HEADER = ["id", "name", "description", "lore", "cost", "type", "rarity", "target", "effects", "texturePath"]


def row(id="jab", **cells):
    values = [
        id,
        "Jab",
        "Deal 6 damage.",
        None,
        1,
        "ATTACK",
        "COMMON",
        "SINGLE_ENEMY",
        "DAMAGE 6",
        "images/cards/jab.png",
    ]
    return list((dict(zip(HEADER, values, strict=True)) | cells).values())


def csv_of(*rows, encoding="utf-8", delimiter=","):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    return out.getvalue().encode(encoding)


def workbook_of(*rows, merged=()):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for cells in rows:
        book.active.append(cells)
    for area in merged:
        book.active.merge_cells(area)
    book.save(out)
    return out.getvalue()


def with_xml(workbook, *replacements, **new_members):
    """The workbook with (old, new) pairs replaced in its XML, for what openpyxl cannot write."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as source:
        members = {name: source.read(name).decode() for name in source.namelist()}
    for old, new in replacements:
        assert any(old in text for text in members.values()), old
        members = {name: text.replace(old, new) for name, text in members.items()}
    with zipfile.ZipFile(out := io.BytesIO(), "w") as target:
        for name, text in (members | new_members).items():
            target.writestr(name, text)
    return out.getvalue()


def preview_import(client, name, content, **options):
    return Form(client, admin_url("import")).set(**options).preview(file=SimpleUploadedFile(name, content))

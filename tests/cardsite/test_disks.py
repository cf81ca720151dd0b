"""Disks that fill up, and commands that are killed while they write."""

import errno
import os
import subprocess
import sys

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile, TemporaryUploadedFile
from django.db import OperationalError, connection
from django.test import Client

from cards.disk import temporary
from cards.files import write_atomically
from cards.models import Card
from tests.forms import Form, admin_url, card_form
from tests.processes import MANAGE
from tests.samples import add_cards, card, file_of, many_cards, picture

# Runs the real command, and waits to be killed when its file is written but not yet in place.
STALLED = """
import os, sys
from cardsite.cli import main
os.fsync = lambda file: (print("written", flush=True), sys.stdin.read())
main()
"""


def no_space(*args, **kwargs):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can write a file and name it afterwards")
@pytest.mark.parametrize("words", [("backup", "a.zip"), ("cards", "export", "a.json")])
def test_a_killed_command_leaves_no_file(site, tmp_path, words):
    add_cards(card())
    env = site.env | {"TMPDIR": str(tmp_path), "PYTHONPATH": str(MANAGE.parent)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", STALLED, *words], cwd=tmp_path, env=env, **pipes) as process:
        assert process.stdout.readline() == b"written\n"
        process.kill()
    assert list(tmp_path.iterdir()) == []


def test_elsewhere_a_later_write_clears_away_what_was_left(tmp_path, monkeypatch):
    monkeypatch.setattr(temporary, "_open_unnamed", lambda *args: None)
    abandoned, in_use, theirs = ".cardsite-0123abcd.tmp", ".cardsite-4567abcd.tmp", ".cardsite-notes.tmp"
    for name in (abandoned, in_use, theirs):
        (tmp_path / name).touch()
    for name in (abandoned, theirs):
        os.utime(tmp_path / name, (0, 0))
    write_atomically(tmp_path / "cards.json", b"{}")
    assert {path.name for path in tmp_path.iterdir()} == {in_use, theirs, "cards.json"}


def test_an_upload_to_a_full_disk_is_told_so(admin_user, monkeypatch, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 100
    (client := Client(enforce_csrf_checks=True)).force_login(admin_user)
    form = Form(client, admin_url("import"))
    monkeypatch.setattr(TemporaryUploadedFile, "write", no_space)
    response = form.post(file=SimpleUploadedFile("cards.json", file_of(card())))
    assert (response.status_code, "disk is full" in response.text) == (503, True)


def test_a_full_database_is_told_from_a_busy_one(transactional_db, admin_client, run, write):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite can be given a size")
    [row] = add_cards(card())
    form = card_form(admin_client, row).set(cost=2)
    path = write(*many_cards(500))
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")  # As large as it is now, for this connection.
    try:
        assert "the disk is full" in run("cards", "import", path).err
        response = form.post(upload=SimpleUploadedFile("a.png", picture(size=(2000, 2000))))
        assert (response.status_code, "disk is full" in response.text) == (503, True)
    finally:
        connection.close()
    assert Card.objects.get().cost == 1


def test_so_is_a_session_that_cannot_be_saved(admin_client):
    def full(execute, sql, *rest):
        if sql.startswith('UPDATE "django_session"'):
            raise OperationalError from OSError(errno.ENOSPC, "")
        return execute(sql, *rest)

    add_cards(card())
    table = admin_client.post("/play/new/", {"card": "jab"})["Location"]
    with connection.execute_wrapper(full):
        response = admin_client.get(table)
    assert (response.status_code, "disk is full" in response.text) == (503, True)

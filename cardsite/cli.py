"""The entry point of both `manage.py` and the installed `cardsite` command."""

import gc
import io
import os
import sys

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from cards.home import make_home

# Django's own commands that open the database. Ours create the home folder themselves, when they need it.
NEED_HOME = {
    "changepassword", "createsuperuser", "dbshell", "dumpdata", "loaddata",
    "makemigrations", "migrate", "runserver", "shell", "showmigrations",
}  # fmt: skip


def main() -> None:
    try:
        _run()
    except KeyboardInterrupt:  # While Django loads, before a command can catch it.
        print("Stopped.", file=sys.stderr)
        sys.exit(130)


def _pipe_in_utf8() -> None:
    """Python on Windows would use the system's code page for a pipe or a file, and that lacks most characters."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty() and not os.environ.get("PYTHONIOENCODING"):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def _load_django() -> None:
    """Loads the apps, and keeps what they make from the garbage collector: all of it lives as long as the process."""
    gc.disable()
    django.setup()
    gc.freeze()
    gc.enable()


def _run() -> None:
    _pipe_in_utf8()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardsite.settings")
    try:
        home = settings.CARDSITE_HOME
        if NEED_HOME.intersection(sys.argv[1:2]):
            make_home(home)
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(f"Cardsite cannot start: {error}")
    if sys.argv[1:2] != ["runserver"]:  # It loads the apps itself, so that it can outlive an error in them.
        _load_django()
    execute_from_command_line()

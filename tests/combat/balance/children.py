import os
from urllib.parse import urlsplit

from django.db import connection


def share_database(monkeypatch):
    """Makes child processes use this test's database."""
    database = connection.settings_dict
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "cardsite.settings")
    if connection.vendor == "postgresql":
        url = urlsplit(os.environ["DATABASE_URL"])
        monkeypatch.setenv("DATABASE_URL", url._replace(path=f"/{database['NAME']}").geturl())
    else:
        monkeypatch.setenv("DATABASE_URL", f"sqlite:///{database['NAME']}")

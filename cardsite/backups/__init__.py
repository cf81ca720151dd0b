"""The whole site in one file: a zip of a SQLite database and its checksum, whatever the site itself runs on.

A backup from an older version is brought up to date by the ordinary migrations before its rows are copied in.
"""

from .archive import open_backup, write_backup
from .pausing import requests_paused, sole_writer
from .rows import restore_from

__all__ = ["open_backup", "requests_paused", "restore_from", "sole_writer", "write_backup"]

"""Copies every row between the site's database and a backup's."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.contrib.sessions.models import Session
from django.core.management.sql import emit_post_migrate_signal
from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database

from cards import store
from cards.models import ApiKey, Library
from cardsite.roles import make_roles

_BATCH = 100  # Small, as a row can hold a picture or a release.


def copied_models() -> list[type[models.Model]]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


def back_up_into(scratch: Database) -> None:
    site = connections[DEFAULT_DB_ALIAS]
    with _one_moment(site), transaction.atomic(scratch.alias):
        _replace_rows(site, scratch)


def restore_from(scratch: Database) -> None:
    with store.locked():
        revoked = dict(ApiKey.objects.exclude(revoked_at=None).values_list("digest", "revoked_at"))
        _replace_rows(scratch, connections[DEFAULT_DB_ALIAS])
        for digest, when in revoked.items():  # A key that has leaked must not come back to life.
            ApiKey.objects.filter(digest=digest, revoked_at=None).update(revoked_at=when)
        ContentType.objects.clear_cache()
        emit_post_migrate_signal(0, False, DEFAULT_DB_ALIAS)  # Permissions that are newer than the backup.
        make_roles()
        Library.renew_token()


@contextmanager
def _one_moment(site: Database) -> Iterator[None]:
    """A block whose reads see one state and hold up no writer. `atomic` would take SQLite's write lock."""
    if site.in_atomic_block:  # A restore's, which keeps every other writer out.
        yield
        return
    with site.cursor() as cursor:
        cursor.execute("BEGIN" if site.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _replace_rows(source: Database, target: Database) -> None:
    """Gives the target the source's rows in place of its own. Foreign keys are checked at the commit.

    It uses plain SQL, so that no signal fires and no timestamp is set anew.
    """
    for model in copied_models():
        with target.cursor() as cursor:
            cursor.execute(f"DELETE FROM {target.ops.quote_name(model._meta.db_table)}")
        if model is Session:  # Sign-ins are not carried: they depend on the site's secret key.
            continue
        _copy_rows(model, source, target)
        if isinstance(model._meta.pk, models.AutoField):
            _set_last_key(target, model, max(_last_key(source, model), _last_key(target, model)))


def _copy_rows(model: type[models.Model], source: Database, target: Database) -> None:
    quote, fields = target.ops.quote_name, model._meta.concrete_fields
    columns = ", ".join(quote(str(field.column)) for field in fields)
    placeholders = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({placeholders})"

    def for_target(row: tuple[Any, ...]) -> list[Any]:
        return [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]

    attributes = [field.attname for field in fields]
    rows = model._base_manager.using(source.alias).order_by().values_list(*attributes).iterator(_BATCH)
    with target.cursor() as cursor:
        while batch := list(islice(rows, _BATCH)):
            cursor.executemany(insert, [for_target(row) for row in batch])


def _last_key(database: Database, model: Any) -> int:
    """The highest primary key ever given out. A deleted card's must not be given out again: history has it."""
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))", [model._meta.db_table])
        return int(cursor.fetchone()[0] or 0)


def _set_last_key(database: Database, model: Any, last: int) -> None:
    table = model._meta.db_table
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        elif last:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])

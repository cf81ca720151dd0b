"""For migrations that change a table whose rows have a history."""

from typing import Any

from django.db import migrations


def keeping_last_keys(tables: list[str], operations: list[Any]) -> list[Any]:
    """The operations, between two that carry over the highest primary key that each table has ever given out.

    SQLite changes a table by copying it, and the copy would give a deleted row's key, and so its history, to a new row.
    """
    last_keys: dict[tuple[str, str], int] = {}

    def remember(apps: Any, schema_editor: Any) -> None:
        database = schema_editor.connection
        for table in tables if database.vendor == "sqlite" else ():
            with database.cursor() as cursor:
                cursor.execute("SELECT MAX(seq) FROM sqlite_sequence WHERE name = %s", [table])
                last_keys[database.alias, table] = cursor.fetchone()[0] or 0

    def carry_over(apps: Any, schema_editor: Any) -> None:
        database = schema_editor.connection
        for table in tables if database.vendor == "sqlite" else ():
            with database.cursor() as cursor:
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                last = last_keys.pop((database.alias, table))
                cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])

    return [migrations.RunPython(remember, carry_over), *operations, migrations.RunPython(carry_over, remember)]

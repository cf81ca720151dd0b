"""SQLite before 3.35, which Django supports, cannot return the keys of the rows that it inserts."""

import pytest
from django.db import connection

from cards.models import Card, Snapshot
from combat.models import Encounter


@pytest.mark.django_db
def test_setup_needs_no_returned_keys(run, monkeypatch, settings, tmp_path):
    if connection.vendor != "sqlite":
        pytest.skip("concerns SQLite only")
    settings.CARDSITE_HOME = tmp_path / "home"
    for feature in ("can_return_columns_from_insert", "can_return_rows_from_bulk_insert"):
        monkeypatch.setattr(type(connection.features), feature, False)
        monkeypatch.delitem(vars(connection.features), feature, raising=False)
    assert run("setup").code == 0
    strike = Card.objects.get(game_id="strike")
    assert strike.effects.count() == 1
    assert Snapshot.objects.get(after__id="strike").card_pk == strike.pk
    assert [enemy.key for enemy in Encounter.objects.get(key="ditch").enemies] == ["ditch_lurker"]

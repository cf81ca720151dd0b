"""Battles of the built-in effects play as they did in release 0.1.0."""

import json
from pathlib import Path

from tests.combat.golden import record


def test_recorded_battles_have_the_same_events_forecasts_and_states():
    recorded = json.loads(Path(record.__file__).with_name("battles.json").read_bytes())
    assert [record.fingerprint(seed) for seed in range(record.FIGHTS)] == recorded

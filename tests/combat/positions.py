"""A two-player position, made of the cards of that ruleset's scenario file."""

import json
from pathlib import Path

import pytest

from combat.engine import Fight, Refusal
from combat.engine.scenarios import read_scenarios


def position(ruleset, first, second, more_cards=(), **setup):
    file = json.loads((Path(__file__).parent / "scenarios" / f"{ruleset}.json").read_bytes())
    file["cards"] += more_cards
    file["scenarios"] = [{"name": "Test", "setup": {"players": [first, second], **setup}, "expect": {}}]
    [scenario], _ = read_scenarios(json.dumps(file).encode(), library=None)
    return Fight(scenario.begin())


def refusal(fight, *answer):
    with pytest.raises(Refusal) as refused:
        fight.answer(answer)
    return refused.value.code, str(refused.value)

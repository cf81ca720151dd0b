"""Quick answers end on time."""

from dataclasses import replace
from itertools import count

import pytest

from combat.balance import battles, edits
from combat.balance.edits import OutOfTime, Revision, compare_quickly
from combat.balance.worth import Entry
from combat.engine.battle import BattleSetup
from combat.engine.kernel import driver
from tests.combat.balance.arenas import BRAWL, STRIKE, card, enemy, lab

CHEAPER = Revision(STRIKE, Entry(replace(STRIKE, cost=0), STRIKE.id))
FREE_CARDS = tuple(card(f"free{number}", ("DAMAGE", number + 1), cost=0) for number in range(20))
MARATHON = BattleSetup(FREE_CARDS, (enemy(100_000, ("BLOCK", 1)),) * 5, hand_size=20)


def test_the_button_says_when_its_deadline_cut_it_short(monkeypatch):
    monkeypatch.setattr(edits, "QUICK_DECISIONS", 1000)
    monkeypatch.setattr(edits, "QUICK_SECONDS", 60)
    whole = compare_quickly(lab(), CHEAPER)
    monkeypatch.setattr(edits, "QUICK_SECONDS", -1)
    short = compare_quickly(lab(), CHEAPER)
    assert (whole.is_cut_short, short.is_cut_short) == (False, True)
    assert short.records[0].games < whole.records[0].games


def test_even_the_first_fights_have_a_deadline(monkeypatch):
    monkeypatch.setattr(edits, "FIRST_SECONDS", -1)
    with pytest.raises(OutOfTime, match="time limit"):
        compare_quickly(lab(MARATHON), CHEAPER)


def test_a_long_fight_can_be_stopped_in_its_middle_and_pausing_changes_no_result(monkeypatch):
    whole = [battles.play("greedy", setup, range(games)) for setup, games in ((MARATHON, 1), (BRAWL, 30))]
    monkeypatch.setattr(driver, "_PULSE_SECONDS", 0)
    pulses = count()
    assert battles.play("greedy", MARATHON, range(1), lambda: next(pulses)) == whole[0]
    assert next(pulses) > 100
    with pytest.raises(ZeroDivisionError):
        battles.play("greedy", MARATHON, range(1), lambda: 1 / 0)
    assert battles.play("greedy", BRAWL, range(30)) == whole[1]

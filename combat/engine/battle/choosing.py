"""Which engine plays a setup. `Battle` is several times as fast, and plays only the built-in effects."""

from collections.abc import Sequence

from ..protocol import Game, Json, Listener
from .game import Battle
from .scripted import ScriptedBattle
from .setup import BattleSetup


def start(setup: BattleSetup, seed: int, listeners: Sequence[Listener] = ()) -> Game:
    return ScriptedBattle.start(setup, seed, listeners) if setup.is_scripted else Battle.start(setup, seed, listeners)


def resume(setup: BattleSetup, saved: Json) -> Game:
    return ScriptedBattle.resume(setup, saved) if "scripted" in saved else Battle.resume(setup, saved)

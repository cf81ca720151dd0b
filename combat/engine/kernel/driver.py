"""Plays fights in the kernel from Python."""

import ctypes
import mmap
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from ..battle.setup import BattleSetup
from . import codes, entries
from .layout import MOST_FIGHTS, World
from .native.library import library
from .native.records import address_of, offset_of, size_of
from .packing import Packed

#: The kernel holds a seed in 64 bits.
SEEDS = range(2**63)
#: Compiled code cannot be interrupted, so each call gets as much effort as should take about this long.
_PULSE_SECONDS, _FIRST_EFFORT = 0.05, 20_000
#: A very short call says little about the next one's speed.
_MOST_GROWTH = 8


@dataclass
class Fights:
    """How some fights went. Each list has an item for each fight, in the order of their seeds."""

    results: list[str] = field(default_factory=list)
    #: The player's, at the end.
    health: list[int] = field(default_factory=list)
    rounds: list[int] = field(default_factory=list)
    decisions: list[int] = field(default_factory=list)
    #: The most cards that were played in one turn, and whether a limit on loops ended the fight.
    longest_turn: list[int] = field(default_factory=list)
    endless: list[int] = field(default_factory=list)
    #: Over all the fights, by id: copies that came into the hand, and copies played.
    held: Counter[str] = field(default_factory=Counter)
    played: Counter[str] = field(default_factory=Counter)


class Kernel:
    """A world with one setup in it. It serves one thread, and keeps what its bots learn until the setup changes."""

    _of_thread = threading.local()

    def __init__(self) -> None:
        layout: Any = World
        self.world: World = layout.from_buffer(mmap.mmap(-1, size_of(World), access=mmap.ACCESS_COPY))
        self.packed: Packed

    @classmethod
    def holding(cls, setup: BattleSetup) -> "Kernel":
        """This thread's kernel, with the setup in it."""
        kernel: Kernel = getattr(cls._of_thread, "kernel", None) or cls()
        cls._of_thread.kernel = kernel
        if not hasattr(kernel, "packed") or kernel.packed.setup is not setup:
            kernel.load(Packed(setup))
        return kernel

    def load(self, packed: Packed) -> None:
        is_known = hasattr(self, "packed") and self.packed.tables == packed.tables
        self.packed = packed
        if not is_known:
            for name, data in packed.tables.items():
                ctypes.memmove(address_of(self.world) + offset_of(World, name), data, len(data))
            self.call(entries.prepare)

    def call(self, entry: Callable[..., int], *numbers: int) -> int:
        return library().call(entry, self.world, *numbers)

    def play(
        self, bot: str, seeds: range, *, health: int | None = None, pulse: Callable[[], object] = lambda: None
    ) -> Fights:
        """`health` is what the player starts with, if not the setup's. `pulse` is called often, and may raise."""
        if seeds and not (seeds[0] in SEEDS and seeds[-1] in SEEDS):
            raise ValueError(f"the kernel's seeds are from 0 to {SEEDS[-1]}")
        fights, settings, allowed = Fights(), self.world.settings, _FIRST_EFFORT
        self.world.outcomes.unfinished = 0
        usual = settings.starting_health
        settings.starting_health = min(health or usual, settings.health)
        try:
            while some := seeds[len(fights.results) :][:MOST_FIGHTS]:
                began = perf_counter()
                ended = self.call(entries.play_fights, codes.BOTS.index(bot), some.start, some.step, len(some), allowed)
                self._add(fights, ended)
                if ended < len(some):
                    growth = min(_PULSE_SECONDS / (perf_counter() - began + 1e-6), _MOST_GROWTH)
                    allowed = max(1, int(allowed * growth))
                pulse()
        finally:
            settings.starting_health = usual
        return fights

    def _add(self, fights: Fights, count: int) -> None:
        outcomes = self.world.outcomes
        fights.results += [codes.RESULTS[result] for result in outcomes.result[:count]]
        for name in ("health", "rounds", "decisions", "longest_turn", "endless"):
            getattr(fights, name).extend(getattr(outcomes, name)[:count])
        fights.held.update(self._by_id(outcomes.held))
        fights.played.update(self._by_id(outcomes.played))

    def _by_id(self, counts: list[int]) -> dict[str, int]:
        ids = self.packed.ids
        return {card_id: count for card_id, count in zip(ids, counts[: len(ids)], strict=True) if count}

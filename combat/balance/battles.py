"""How the lab plays battles: in the kernel, many fights to a call."""

from collections.abc import Callable

from combat.engine.battle import BattleSetup
from combat.engine.kernel.driver import Fights, Kernel
from combat.engine.kernel.native.library import library

#: How many fights make a batch, by bot. Each takes a few tenths of a second, of which studying the decks is little.
BATCH_FIGHTS = {"random": 30_000, "greedy": 8_000, "search": 300}


def get_ready(progress: Callable[[str, int, int], object]) -> bool:
    """Compiles the kernel if it is not in the cache. Returns whether it runs compiled."""
    return library().require(lambda done, total: progress(f"Compiling once: {done / total:.0%}", 0, 0))


def obstacle() -> str | None:
    """Why the kernel runs uncompiled, if it does."""
    return library().obstacle


def play(bot: str, setup: BattleSetup, seeds: range, pulse: Callable[[], object] = lambda: None) -> Fights:
    library().require()
    return Kernel.holding(setup).play(bot, seeds, pulse=pulse)

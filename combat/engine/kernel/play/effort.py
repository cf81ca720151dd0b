"""Counts the kernel's work, in units of about one instruction, so that no call to it goes on for long.

The count does not depend on the machine, so a bot that runs out of it gives the same answer everywhere.
"""

from ..layout import World

#: What a step costs beside its instructions.
STEP = 20
#: What a bot may spend on a turn's first card. It gets half of that for the second, a third for the third, and so on.
_THOUGHT = 40_000_000


def begin_thinking(world: World) -> None:
    world.mind.effort_limit = world.effort + _THOUGHT // (1 + world.played)


def is_used_up(world: World) -> bool:
    """Whether the bot should settle for the best answer that it has found."""
    return world.effort > world.mind.effort_limit

"""How two doses of one status combine."""

from .numbers import bounded


def stacked(stacking: str, old: tuple[int, int], new: tuple[int, int]) -> tuple[int, int]:
    """The stacks and turns that two doses come to. A dose without a timer outlasts any other."""
    (old_stacks, old_turns), (stacks, turns) = old, new
    if stacking == "replace":
        return new
    stacks = bounded(old_stacks + stacks) if stacking == "add" else max(old_stacks, stacks)
    if not (old_turns and turns):
        return stacks, 0
    turns = bounded(old_turns + turns) if stacking == "extend" else max(old_turns, turns)
    return stacks, turns

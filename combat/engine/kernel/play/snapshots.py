"""Saving a fight and going back to it, which is how anything is tried out. Snapshots are a stack."""

from ..layout import Copy, Dose, Fighter, World
from ..native.primitives import copy_bytes
from ..native.records import offset_of, size_of

_FIGHTERS, _COPIES, _DOSES, _SNAPSHOTS = (offset_of(World, row) for row in ("fighters", "copies", "doses", "snapshots"))
_FIGHTER, _COPY, _DOSE = map(size_of, (Fighter, Copy, Dose))


def save(world: World) -> int:
    """Returns the snapshot's mark."""
    mark, head = world.snapshots_top, _FIGHTERS + world.fighter_count * _FIGHTER
    copies, doses = world.copy_count * _COPY, world.dose_count * _DOSE
    world.snapshots_top += 8 + head + copies + doses
    world.snapshots[world.snapshots_top >> 3] = 0  # Checks that there is room.
    world.snapshots[mark >> 3] = head
    at = _SNAPSHOTS + mark + 8
    copy_bytes(world, at, 0, head)
    copy_bytes(world, at + head, _COPIES, copies)
    copy_bytes(world, at + head + copies, _DOSES, doses)
    return mark


def restore(world: World, mark: int) -> None:
    """The snapshot stays, and any later ones go."""
    head, at = world.snapshots[mark >> 3], _SNAPSHOTS + mark + 8
    copy_bytes(world, 0, at, head)
    copies, doses = world.copy_count * _COPY, world.dose_count * _DOSE
    copy_bytes(world, _COPIES, at + head, copies)
    copy_bytes(world, _DOSES, at + head + copies, doses)
    world.snapshots_top = mark + 8 + head + copies + doses


def go_back(world: World, mark: int) -> None:
    """Restores the snapshot for the last time."""
    restore(world, mark)
    world.snapshots_top = mark


def move_fighter(world: World, who: int, to: int) -> None:
    copy_bytes(world, _FIGHTERS + to * _FIGHTER, _FIGHTERS + who * _FIGHTER, _FIGHTER)


def clear(world: World) -> None:
    """Leaves no card and no dose, and of the fighters only NOTHING."""
    for word in range(_FIGHTERS >> 3):
        world.snapshots[(world.snapshots_top >> 3) + word] = 0
    copy_bytes(world, 0, _SNAPSHOTS + world.snapshots_top, _FIGHTERS)
    world.fighter_count = world.copy_count = world.dose_count = 1

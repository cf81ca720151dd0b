"""Decides which old item of a list each new one is, so that it can keep that item's text."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence

#: Gives what identifies an item, or None for one that nothing does.
Key = Callable[[object], Hashable | None]


def fingerprint(value: object) -> str:
    """Equal for equal JSON. Unlike `==`, it tells true from 1, and one order of keys from another."""
    return repr(value)


def match_items(old: Sequence[object], new: Sequence[object], key: Key, renamed: Mapping[str, str]) -> dict[int, int]:
    """The old index of each new item that has one, by its new index."""
    old_keys, new_keys = [key(item) for item in old], [key(item) for item in new]
    old_prints, new_prints = [fingerprint(item) for item in old], [fingerprint(item) for item in new]
    matched: dict[int, int] = {}

    def pair(old_marks: Sequence[Hashable | None], new_marks: Sequence[Hashable | None]) -> None:
        """Pairs the items that are left and have equal marks, in order."""
        taken = set(matched.values())
        waiting: dict[Hashable | None, deque[int]] = defaultdict(deque)
        for index, mark in enumerate(old_marks):
            if mark is not None and index not in taken:
                waiting[mark].append(index)
        for index, mark in enumerate(new_marks):
            if index not in matched and waiting.get(mark):
                matched[index] = waiting[mark].popleft()

    def pair_keyless(old_marks: Sequence[Hashable | None], new_marks: Sequence[Hashable | None]) -> None:
        pair(
            [mark if name is None else None for mark, name in zip(old_marks, old_keys, strict=True)],
            [mark if name is None else None for mark, name in zip(new_marks, new_keys, strict=True)],
        )

    pair([renamed.get(name) if isinstance(name, str) else None for name in old_keys], new_keys)
    pair(old_keys, new_keys)
    if len(old) == len(new):  # Of two equal items, the one that stayed in its place is the unchanged one.
        pair_keyless(list(enumerate(old_prints)), list(enumerate(new_prints)))
    pair_keyless(old_prints, new_prints)
    pair_keyless([_first_member(item) for item in old], [_first_member(item) for item in new])
    pair_keyless([True] * len(old), [True] * len(new))
    return matched


def _first_member(item: object) -> str | None:
    """What an object says first, which tends to be what kind of thing it is."""
    return fingerprint(next(iter(item.items()), None)) if isinstance(item, Mapping) else None

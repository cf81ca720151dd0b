"""A game's cards in JSON: a list or a map by id, anywhere in the file."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..jsonedit import edit_json
from ..jsonfile import RepeatedKeys
from ..problems import CardLoadError, Problem, show
from ..rulebook.layout import Layout
from .documents import Document, Entry, new_places, read_around, with_others
from .exact import Json, indented


def place_name(path: Sequence[str]) -> str:
    return ".".join(path) or "the top"


def is_remark(key: str) -> bool:
    """Whether a key is one of those that people write comments under."""
    return key.startswith(("//", "#", "$schema", "__")) or "comment" in key.casefold() or key in ("_note", "_meta")


def entries_in(held: Any) -> list[Entry]:
    """The entries of a list or a map, cards or not."""
    pairs = held.items() if isinstance(held, dict) else ((None, item) for item in held)
    return [Entry(item if _is_card(key, item) else None, key, item) for key, item in pairs]


def _is_card(key: str | None, item: object) -> bool:
    is_named_so = key is not None and key.startswith(("//", "$", "_")) and is_remark(key)
    return isinstance(item, dict) and not is_named_so and not all(map(is_remark, item))


def read_document(value: Any, layout: Layout) -> Document:
    held = _value_at(value, layout.path)
    if not isinstance(held, dict if layout.container == "map" else list):
        found = "nothing" if held is None else show(held)
        expected = f"a {layout.container} of cards at {place_name(layout.path)}"
        raise CardLoadError(f"the rulebook's layout expects {expected}, and the file has {found} there")
    notes = []
    if isinstance(held, RepeatedKeys):
        notes = [Problem(f"the id {show(key)} appears twice in {place_name(layout.path)}") for key in held.repeated]
    frame = {"file": _replaced(value, layout.path, None)} if layout.path else {}
    return Document(entries_in(held), notes, frame)


def _value_at(value: Any, path: Sequence[str]) -> Any:
    for step in path:
        if isinstance(value, list):
            value = value[int(step)] if step.isdecimal() and int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def _replaced(value: Any, path: Sequence[str], held: Any) -> Any:
    """A copy of the value that has `held` at this path."""
    if not path:
        return held
    step, rest = path[0], path[1:]
    if isinstance(value, list):
        return [_replaced(item, rest, held) if str(index) == step else item for index, item in enumerate(value)]
    outer = value if isinstance(value, dict) else {}
    return {**outer, step: _replaced(outer.get(step), rest, held)}


def _container(cards: Mapping[str, Json], others: Sequence[tuple[int, Entry]], layout: Layout) -> Any:
    entries = with_others([Entry(card, card_id, card) for card_id, card in cards.items()], others)
    return {entry.key: entry.raw for entry in entries} if layout.container == "map" else [each.raw for each in entries]


def fresh_text(cards: Mapping[str, Json], layout: Layout) -> str:
    frame, others = read_around(layout.around)
    value = _replaced(frame.get("file"), layout.path, _container(cards, others, layout))
    return indented(value, flat_from=len(layout.path) + 1) + "\n"


def edited_text(
    text: str, value: Any, old_ids: Sequence[str], cards: Mapping[str, Json], layout: Layout, renamed: Mapping[str, str]
) -> str:
    """The text, whose JSON is `value`, with these cards in place of its own."""
    others = list(read_document(value, layout).others(new_places(old_ids, list(cards), renamed)))
    id_key = layout.keys.get("id")

    def id_of(item: object) -> str | None:
        return str(item[id_key]) if isinstance(item, dict) and id_key in item else None

    new = _replaced(value, layout.path, _container(cards, others, layout))
    return edit_json(text, value, new, key=id_of, renamed=renamed)

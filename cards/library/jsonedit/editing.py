"""Rewrites the text of the values that differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from .layout import CLOSING, Layout, Spacing, interleaved, is_implied
from .matching import Key, fingerprint, match_items
from .syntax import Entry, Node, bracket_of, breaks_line, indent_after, parse


def edit_json(
    text: str, old: object, new: object, *, key: Key = lambda item: None, renamed: Mapping[str, str] | None = None
) -> str:
    """The text with what differs between `old` and `new` changed, and all else as it was.

    `old` is what the caller reads from the text, which need not be all that it says. A key that `old` lacks is left
    alone, and one that only `old` has is a default, which stays unwritten while it holds. Keys move only where `old`
    and `new` have them in different orders.

    `key` identifies the items of lists. `renamed` has the new name of each item, or key of an object, that has one.
    Comments above an entry move with it, and stay when it is removed. The time taken is linear in the text's length.
    """
    root = parse(text, old)
    layout = Layout(root)
    edited = _Editor(layout, key, renamed or {}).edit(root, new, "", layout.one_line(root.indent))
    return text[: root.start] + edited + text[root.end :]


@dataclass(frozen=True)
class _Slot:
    """An entry of the edited list or object."""

    #: The entry whose text it keeps, unless it is new.
    entry: Entry | None
    value: object
    #: Its key, in an object.
    name: str | None = None


@dataclass(frozen=True)
class _Editor:
    layout: Layout
    key: Key
    renamed: Mapping[str, str]

    def edit(self, node: Node, new: object, name: str, around: Spacing) -> str:
        """The text of `new`, in place of the node's."""
        if fingerprint(node.old) == fingerprint(new):
            return node.text
        if not bracket_of(new):
            return self.layout.speller.respell(node.text, new)
        slots = self._slots(node, new)
        if slots is None or not node.text[1:-1].strip():
            value = new if slots is None or node.bracket == "[" else {slot.name: slot.value for slot in slots}
            return self.layout.write(value, self.layout.example(value, name), around, node.indent)
        if node.inside.entries:
            return self._join(node, slots, self.layout.spacing_of(node))
        return self._join(
            node, slots, self.layout.spacing_for(new, self.layout.example(new, name), around, node.indent)
        )

    def _slots(self, node: Node, new: object) -> list[_Slot] | None:
        """The entries of the edited list or object, or None if the node is of another kind and has nothing to keep."""
        old = node.old
        if node.bracket == "{" and isinstance(new, Mapping) and isinstance(old, Mapping):
            return self._members(node, old, new)
        if node.bracket == "[" and isinstance(new, list | tuple) and isinstance(old, list | tuple):
            entries = node.inside.entries
            if len(entries) == len(old):
                matched = match_items(old, new, self.key, self.renamed)
                return [_Slot(entries[matched[at]] if at in matched else None, item) for at, item in enumerate(new)]
        return None

    def _members(self, node: Node, old: Mapping[str, object], new: Mapping[str, object]) -> list[_Slot]:
        written = node.inside.by_name
        kept: dict[str, Entry] = {}
        for name, entry in written.items():
            successor = self.renamed.get(name, name)
            if name in old and name not in new and successor in new and successor not in written:
                kept[successor] = entry
            elif name in new or name not in old:
                kept[name] = entry
        order = list(kept)
        if [name for name in old if name in new] != [name for name in new if name in old]:
            moved = (name for name in new if name in kept)
            order = [next(moved) if name in new else name for name in order]
        order = interleaved(order, (name for name in new if not is_implied(node, name, new[name])))
        return [_Slot(kept.get(name), new[name] if name in new else kept[name].value.old, name) for name in order]

    def _join(self, node: Node, slots: Sequence[_Slot], spacing: Spacing) -> str:
        inside = node.inside
        leads, left_over = _leads(node, {entry.value for slot in slots if (entry := slot.entry)})
        parts = [node.bracket, inside.remark]
        remark = inside.remark
        indent = node.indent
        before = inside.entries[0].value if inside.entries else None
        for index, slot in enumerate(slots):
            entry = slot.entry
            space, comments = leads[entry.value] if entry else (None, "")
            if index == 0:
                space = spacing.first
            elif space is None:
                space = spacing.between
            space = self._after(remark, space, indent)
            indent = indent_after(space + comments, indent)
            parts += [space, comments, *self._entry(slot, before, spacing, indent)]
            parts.append(_comma(entry, spacing, wanted=index < len(slots) - 1 or spacing.trailing_comma))
            remark = entry.remark if entry else ""
            parts.append(remark)
            if entry:
                before = entry.value
        closing = left_over + inside.closing
        if not slots and not (remark + closing).strip():
            return node.bracket + CLOSING[node.bracket]
        return "".join([*parts, self._after(remark, closing, node.indent), CLOSING[node.bracket]])

    def _entry(self, slot: _Slot, before: Node | None, spacing: Spacing, indent: str) -> Iterator[str]:
        """The key, if any, and the value."""
        layout, entry, name = self.layout, slot.entry, slot.name
        if entry:
            yield entry.key if name in (None, entry.name) else layout.speller.respell(entry.key, name)
            yield entry.colon + self.edit(entry.value, slot.value, entry.name, spacing)
        elif name is None:
            yield layout.write(slot.value, layout.example(slot.value, "", before), spacing, indent)
        else:
            example = layout.example(slot.value, name)
            if not example and before and _share_a_key(before.old, slot.value):  # As in a map by id.
                example = layout.example(slot.value, "", before)
            yield layout.speller.spell(name) + spacing.colon
            yield layout.write(slot.value, example, spacing, indent_after(spacing.colon, indent))

    def _after(self, remark: str, filler: str, indent: str) -> str:
        """The filler, on a new line if it would otherwise become part of the comment before it."""
        if "//" not in remark or filler.startswith(("\r", "\n")):
            return filler
        return self.layout.line_end + indent + filler.lstrip(" \t")


def _leads(node: Node, staying: set[Node]) -> tuple[dict[Node, tuple[str | None, str]], str]:
    """The white space and comments before each entry that stays, and the comments that have no entry after them.

    The first entry has no white space of its own, as that belongs to the bracket.
    """
    leads: dict[Node, tuple[str | None, str]] = {}
    orphans: list[str] = []
    orphans_space, line_start = "", None
    for index, entry in enumerate(node.inside.entries):
        if entry.value in staying:
            if orphans:
                space = orphans_space
            else:
                space = entry.space if line_start is None or breaks_line(entry.space) else line_start
            is_first = not index or (space == node.inside.entries[0].space and not leads)
            leads[entry.value] = (None if is_first else space), "".join([*orphans, entry.comments])
            orphans, line_start = [], None
            continue
        if entry.comments:
            if not orphans:
                orphans_space = entry.space
            orphans.append(entry.comments)
        if breaks_line(entry.space):
            line_start = entry.space
    if not orphans:
        return leads, ""
    comments = "".join(orphans)
    # A comment to the end of its line must keep that end, unless the closing bracket brings its own.
    return leads, orphans_space + (comments.rstrip() if node.inside.closing.startswith(("\r", "\n")) else comments)


def _comma(entry: Entry | None, spacing: Spacing, *, wanted: bool) -> str:
    before = entry.before_comma if entry and entry.has_comma else spacing.before_comma
    if wanted:
        return f"{before},"
    return before if before.strip() else ""


def _share_a_key(one: object, other: object) -> bool:
    return isinstance(one, Mapping) and isinstance(other, Mapping) and any(name in one for name in other)

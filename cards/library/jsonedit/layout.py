"""Writes new values, laid out like those that the text already has."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from .matching import fingerprint
from .spelling import Speller
from .syntax import UNKNOWN, Entry, Node, bracket_of, breaks_line, indent_after

CLOSING = {"[": "]", "{": "}"}
_CONTAINER_KEY = re.compile(r'"([^"\\]++)"\s*+:\s*+[\[{]')


@dataclass(frozen=True)
class Spacing:
    """The white space of one list or object."""

    #: That of the line on which it opens.
    indent: str
    first: str
    between: str
    last: str
    before_comma: str
    colon: str
    trailing_comma: bool = False

    def moved(self, indent: str) -> "Spacing":
        """The same, for a line with another indentation."""
        spaces = (self.shift(space, indent) for space in (self.first, self.between, self.last, self.before_comma))
        first, between, last, before_comma = spaces
        return Spacing(indent, first, between, last, before_comma, self.shift(self.colon, indent), self.trailing_comma)

    def shift(self, space: str, indent: str) -> str:
        if not breaks_line(space):
            return space
        own = indent_after(space, "")
        return space.removesuffix(own) + indent + own.removeprefix(self.indent)


class Layout:
    """What one text's values can be modelled on."""

    def __init__(self, root: Node) -> None:
        self._text = text = root.source
        self.speller = Speller(text)
        line_end, colon = re.search(r"\r\n?|\n", text), re.search(r'"\s?:( ?)', text)
        self.line_end = line_end[0] if line_end else "\n"
        self._blank = colon[1] if colon else " "
        self._examples: dict[tuple[str, str], Node] = {}
        self._unseen = _containers(root)

    @cached_property
    def _container_keys(self) -> set[str]:
        """The keys that lists and objects have. A search for an example under any other would parse the whole text."""
        return set(_CONTAINER_KEY.findall(self._text))

    def one_line(self, indent: str) -> Spacing:
        return Spacing(indent, "", self._blank, "", "", f":{self._blank}")

    def spacing_of(self, node: Node) -> Spacing:
        """The spacing of a list or object that has entries."""
        entries, closing = node.inside.entries, node.inside.closing
        first, plain = entries[0], self.one_line(node.indent)
        if (between := node.inside.usual_space) is None:
            between = first.space if breaks_line(first.space) else plain.between
        return Spacing(
            indent=node.indent,
            first=first.space,
            between=between,
            last=_after_comments(closing),
            before_comma="" if first.before_comma.strip() else first.before_comma,
            colon=first.colon if first.colon.strip() == ":" else plain.colon,
            trailing_comma=entries[-1].has_comma,
        )

    def example(self, value: object, name: str, *nearby: Node | None) -> Node | None:
        """What to lay a value out like: the first fitting one of `nearby`, or else one under the same key anywhere."""
        if not (bracket := bracket_of(value)):
            return None
        for node in nearby:
            if node and node.bracket == bracket and node.inside.entries:
                return node
        if name in self._container_keys and (name, bracket) not in self._examples:
            for entry in self._unseen:  # It goes on from where the last search stopped.
                self._examples.setdefault((entry.name, entry.value.bracket), entry.value)
                if (name, bracket) in self._examples:
                    break
        return self._examples.get((name, bracket))

    def spacing_for(self, value: object, example: Node | None, around: Spacing, indent: str) -> Spacing:
        """The spacing of a new list or object: the example's, or else that of the one around it.

        Without an example, a list of single values takes one line.
        """
        if example:
            return self.spacing_of(example).moved(indent)
        if isinstance(value, list | tuple) and not any(map(bracket_of, value)):
            return self.one_line(indent)
        return around.moved(indent)

    def write(self, value: object, example: Node | None, around: Spacing, indent: str) -> str:
        """The text of a value that starts on a line with this indentation."""
        if not isinstance(value, Mapping | list | tuple):
            return self.speller.spell(value)
        bracket = bracket_of(value)
        if not value:
            return bracket + CLOSING[bracket]
        spacing = self.spacing_for(value, example, around, indent)
        if isinstance(value, Mapping):
            parts = self._members(value, example, spacing)
        else:
            parts = self._items(value, example, spacing)
        comma = f"{spacing.before_comma},"
        trailing = comma if spacing.trailing_comma else ""
        return bracket + comma.join(parts) + trailing + spacing.last + CLOSING[bracket]

    def _items(self, items: Sequence[object], example: Node | None, spacing: Spacing) -> Iterator[str]:
        models = example.inside.entries if example else []
        for index, item in enumerate(items):
            space = spacing.between if index else spacing.first
            model = self.example(item, "", models[min(index, len(models) - 1)].value if models else None)
            yield space + self.write(item, model, spacing, indent_after(space, spacing.indent))

    def _members(self, members: Mapping[str, object], example: Node | None, spacing: Spacing) -> Iterator[str]:
        models = example.inside.by_name if example else {}
        written = [name for name, value in members.items() if not (example and is_implied(example, name, value))]
        indent = spacing.indent
        for index, name in enumerate(interleaved([name for name in models if name in members], written or members)):
            model = models.get(name)
            space = spacing.between if index else spacing.first
            colon = spacing.colon
            if example and model:
                source = replace(spacing, indent=example.indent)
                if index and model is not example.inside.entries[0]:
                    space = source.shift(model.space, spacing.indent)
                if model.colon.strip() == ":":
                    colon = source.shift(model.colon, spacing.indent)
            indent = indent_after(space, indent)
            nested = self.example(members[name], name, model.value if model else None)
            text = self.write(members[name], nested, spacing, indent_after(colon, indent))
            yield f"{space}{self.speller.spell(name)}{colon}{text}"


def is_implied(node: Node, name: str, value: object) -> bool:
    """Whether an object's text leaves this key out, and is read as having this value for it all the same."""
    old = node.old.get(name, UNKNOWN) if isinstance(node.old, Mapping) else UNKNOWN
    return name not in node.inside.by_name and fingerprint(old) == fingerprint(value)


def interleaved(settled: Sequence[str], wanted: Iterable[str]) -> list[str]:
    """`settled` in its own order, with each other name of `wanted` after the one that it follows there."""
    known = set(settled)
    after: dict[str | None, list[str]] = defaultdict(list)
    previous = None
    for name in wanted:
        if name in known:
            previous = name
        else:
            after[previous].append(name)
    names = after[None]
    for name in settled:
        names += [name, *after[name]]
    return names


def _after_comments(filler: str) -> str:
    return filler[len(filler.rstrip()) :]


def _containers(node: Node) -> Iterator[Entry]:
    """Every list and object that has entries, in the order of the text."""
    if not node.bracket:
        return
    for entry in node.inside.entries:
        if entry.value.bracket and entry.value.inside.entries:
            yield entry
            yield from _containers(entry.value)

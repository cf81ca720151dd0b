"""Finds where a script names something that can be renamed, and writes another name there."""

import ast
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate

from ..scripts import Kind, Scope, ScriptError
from ..scripts.compiler import Statements, compile_script, parse, source_text
from ..scripts.vocabulary import ATTRIBUTES, CARD, TEXTS
from .script_fields import ScriptText
from .terms import CHOICES, Term, key_term

#: The group of a term that is a card's id.
CARDS = "cards"
_GROUPS_BY_KIND = {Kind.STATUS: "statuses", Kind.CARD_ID: CARDS}
_GROUPS_BY_ATTRIBUTE = {"type": "types", "rarity": "rarities"}


@dataclass(frozen=True)
class ScriptMention:
    term: Term
    #: Where it starts and ends in the script's UTF-8, as `ast` counts.
    start: int
    end: int
    quoted: bool


class _Reader(Statements):
    """Compiles a script only to learn what each of its names is."""

    def __init__(self, scope: Scope, text: str, effect: str) -> None:
        super().__init__(scope, text.split("\n"))
        self.effect = effect
        self.kinds: dict[ast.expr, Kind] = {}
        self.terms: dict[ast.expr, Term] = {}
        #: What each variable was last given.
        self.copies: dict[str, ast.expr] = {}

    def expression(self, node: ast.expr, hint: Kind | None = None) -> Kind:
        kind = self.kinds[node] = super().expression(node, hint)
        match node:
            case ast.Name(name) if self.effect and self.names.get(name) == (name, kind):
                self.terms[node] = key_term(name, self.effect)
            case ast.Name(name) if kind is Kind.STATUS and name not in self.names:
                self.terms[node] = Term("statuses", name)
            case ast.Attribute(owner, name) if name not in ATTRIBUTES[self.kinds[owner]]:
                self.terms[node] = key_term(name) if self.kinds[owner] is CARD else Term("statuses", name)
            case ast.Constant(str(name)) if kind in _GROUPS_BY_KIND:
                self.terms[node] = Term(_GROUPS_BY_KIND[kind], name)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [right]) if self.kinds.get(right) in TEXTS:
                pass  # A part of a text names nothing.
            case ast.Compare(left, _, [right]):
                self._note_texts(left, beside=right)
                self._note_texts(right, beside=left)
        return kind

    def _statement(self, node: ast.stmt) -> None:
        super()._statement(node)
        match node:
            case ast.Assign([ast.Name(name)], value):
                self.copies[name] = self.copies.get(value.id, value) if isinstance(value, ast.Name) else value

    def _note_texts(self, node: ast.expr, beside: ast.expr) -> None:
        """Quoted text is a name of whatever it is compared with."""
        for text in _quoted_in(node):
            if term := self._value_of(beside, str(text.value)):
                self.terms[text] = term

    def _value_of(self, node: ast.expr, text: str) -> Term | None:
        if isinstance(node, ast.Name) and node.id in self.copies:
            node = self.copies[node.id]
        if group := _GROUPS_BY_KIND.get(self.kinds.get(node, Kind.NOTHING)):
            return Term(group, text)
        if key := self.terms.get(node):
            return Term(CHOICES, text, key.effect, key.name)
        if isinstance(node, ast.Attribute) and node.attr in _GROUPS_BY_ATTRIBUTE:
            return Term(_GROUPS_BY_ATTRIBUTE[node.attr], text)
        return None


def _quoted_in(node: ast.expr) -> Iterator[ast.Constant]:
    match node:
        case ast.Constant(str()):
            yield node
        case ast.Tuple(items) | ast.List(items):
            for item in items:
                yield from _quoted_in(item)
        case ast.IfExp(_, one, other):
            yield from _quoted_in(one)
            yield from _quoted_in(other)


def mentions_in(script: ScriptText, scope: Scope, effect: str = "") -> list[ScriptMention]:
    """Its mentions in order. `effect` is the effect type whose script it is. Raises ScriptError as compiling does."""
    compile_script(script, scope)
    text = source_text(script, scope)
    reader = _Reader(scope, text, effect)
    for statement in parse(text):
        if scope.expression and isinstance(statement, ast.Expr):
            reader.expression(statement.value)
        else:
            reader.block([statement])
    line_starts = [0, *accumulate(len(line.encode()) + 1 for line in reader.lines)]
    found = []
    for node, term in reader.terms.items():
        start = line_starts[node.lineno - 1] + node.col_offset
        end = line_starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)
        if isinstance(node, ast.Attribute):
            start = end - len(node.attr.encode())
        found.append(ScriptMention(term, start, end, isinstance(node, ast.Constant)))
    return sorted(found, key=lambda mention: mention.start)


def respelled(
    script: ScriptText, before: Scope, after: Scope, renames: Mapping[Term, str], effect: str = ""
) -> ScriptText:
    """The script with the new names, and otherwise as it was typed.

    It stays as it is if a new name would mean something else there, as a status called `block` would in `me.block`.
    """
    try:
        mentions = mentions_in(script, before, effect)
        if not any(mention.term in renames for mention in mentions):
            return script
        data = source_text(script, before).encode()
        for mention in reversed(mentions):
            if name := renames.get(mention.term):
                spelling = json.dumps(name, ensure_ascii=False) if mention.quoted else name
                data = data[: mention.start] + spelling.encode() + data[mention.end :]
        text = data.decode()
        now = [(mention.term.group, mention.term.name) for mention in mentions_in(text, after, effect)]
    except (ScriptError, UnicodeError):
        return script
    if now != [(mention.term.group, renames.get(mention.term, mention.term.name)) for mention in mentions]:
        return script
    return text if isinstance(script, str) else tuple(text.split("\n"))

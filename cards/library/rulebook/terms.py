"""The names that a rulebook gives cards to use, and which of them a card uses."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..definitions import CardDefinition
from ..frozen import Values
from .declarations import FieldDeclaration
from .rulebook import Rulebook
from .sections import SECTIONS

PARAMS, CHOICES = "params", "choices"


@dataclass(frozen=True)
class Term:
    #: The key of a section, or PARAMS, or CHOICES.
    group: str
    name: str
    #: The effect type of a parameter, or of a parameter's choice.
    effect: str = ""
    #: The field or parameter of a choice.
    field: str = ""

    def __str__(self) -> str:
        noun = {PARAMS: "parameter", CHOICES: "choice"}.get(self.group) or SECTIONS[self.group].noun
        return " of ".join(filter(None, (f"{noun} {self.name}", self.field, self.effect)))

    @property
    def owner(self) -> "Term | None":
        """What a parameter or a choice belongs to."""
        if self.group == CHOICES:
            return key_term(self.field, self.effect)
        return Term("effects", self.effect) if self.group == PARAMS else None

    def called(self, name: str) -> "Term":
        return replace(self, name=name)


def key_term(key: str, effect: str = "") -> Term:
    """The term of a card's field, or of this effect type's parameter."""
    return Term(PARAMS, key, effect) if effect else Term("fields", key)


def value_term(declared: FieldDeclaration, value: object, effect: str = "") -> Term | None:
    """The term that a value, or an item of a list, is. None unless it is a choice or a status."""
    if not isinstance(value, str):
        return None
    if declared.kind == "status":
        return Term("statuses", value)
    return Term(CHOICES, value, effect, declared.key) if declared.kind in ("choice", "list") else None


#: The declarations of the fields under "", and of each effect type's parameters under its name, each by its key.
Keys = dict[str, dict[str, FieldDeclaration]]


def declared_keys(rulebook: Rulebook) -> Keys:
    lists = {"": rulebook.whole.fields} | {effect.type: effect.params for effect in rulebook.whole.effects}
    return {owner: {declared.key: declared for declared in listed} for owner, listed in lists.items()}


def terms_of(card: CardDefinition, keys: Keys) -> set[Term]:
    """All that the card or its upgrade uses."""
    sides = [card, card.upgraded()] if card.upgrade else [card]
    terms = set()
    for side in sides:
        terms |= {Term("types", side.type), Term("rarities", side.rarity), *_terms_in(side.fields, keys, "")}
        for effect in side.effects:
            terms |= {Term("effects", effect.type), *_terms_in(effect.params, keys, effect.type)}
    return terms


def _terms_in(values: Values, keys: Keys, effect: str) -> Iterator[Term]:
    for key, value in values.given.items():
        if declared := keys.get(effect, {}).get(key):
            yield key_term(key, effect)
            items = value if isinstance(value, tuple) else (value,)
            yield from filter(None, (value_term(declared, item, effect) for item in items))

"""The three shapes of card. Files, storage, history and the API are written once, against this table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NoReturn, TypeVar

from . import battle, duel, gwent
from .definitions import CardDefinition
from .duel import DuelDefinition
from .fields import Record
from .gwent import GwentDefinition
from .problems import Problem
from .repairs import Fields
from .rulebook import Rules
from .validation import place_in_list, repeated_ids, validate_card

Definition = CardDefinition | GwentDefinition | DuelDefinition
D = TypeVar("D", bound=Definition)


def _undeclared(rules: Rules) -> NoReturn:
    raise NotImplementedError("this shape declares no fields: make it with Shape.of")


@dataclass(frozen=True)
class Shape(Generic[D]):
    ruleset: str
    label: str
    filename: str
    definition: type[D]
    keys: tuple[str, ...]
    read: Callable[[Fields], D]
    #: Called as `validate(card, format, draft=False)`. The format may be a rulebook. Only battle cards have either.
    validate: Callable[..., Iterator[Problem]]
    to_json: Callable[[D], dict[str, Any]]
    #: The reverse of `to_json`, for data that we wrote. Anyone else's goes through `read`.
    from_json: Callable[[Mapping[str, Any]], D]
    #: Its declared fields under a rulebook, from which all of the above follow.
    record: Callable[[Rules], Record[D]] = _undeclared

    @classmethod
    def of(cls, ruleset: str, label: str, filename: str, record: Record[D]) -> "Shape[D]":
        """The shape of cards whose fields are the same in every library."""
        return cls(
            ruleset,
            label,
            filename,
            definition=record.definition,
            keys=record.keys,
            read=record.read,
            validate=record.validate,
            to_json=record.to_json,
            from_json=record.from_json,
            record=lambda rules: record,
        )


BATTLE = Shape(
    ruleset="battle",
    label="battle",
    filename="cards.json",
    definition=CardDefinition,
    keys=battle.KEYS,
    read=battle.read,
    validate=validate_card,
    to_json=battle.to_json,
    from_json=battle.from_json,
    record=battle.record,
)
GWENT = Shape.of("gwent", "Gwent", "gwent.json", gwent.RECORD)
DUEL = Shape.of("duel", "duel", "duel.json", duel.RECORD)

SHAPES: dict[str, Shape[Any]] = {"battle": BATTLE, "gwent": GWENT, "duel": DUEL}
_BY_DEFINITION = {shape.definition: shape for shape in SHAPES.values()}


def shape_of(card: Definition) -> Shape[Any]:
    return _BY_DEFINITION[type(card)]


def to_json(card: Definition) -> dict[str, Any]:
    """The card with exactly the keys that it has in the file, in their order."""
    return shape_of(card).to_json(card)


def validate_cards(cards: Sequence[Definition], format: Rules) -> Iterator[Problem]:
    repeats = repeated_ids((card.id for card in cards), lambda index: f"cards[{index}]")
    for index, card in enumerate(cards):
        for problem in filter(None, (repeats.get(index), *shape_of(card).validate(card, format))):
            yield problem.of(place_in_list(index, card.id))

"""The names that scripts can use, and what kind of value each has."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple


class Kind(Enum):
    NUMBER = "a number"
    TEXT = "text"
    FIGHTER = "a fighter"
    CARD = "a card"
    PILE = "a pile"
    ENEMIES = "the enemies"
    STATUS = "a status"
    LIST = "a list of texts"
    CARD_ID = "a card's id"
    ENEMY_ID = "an enemy's id"
    NOTHING = "an action without a result"


NUMBER, TEXT, FIGHTER, CARD, PILE = Kind.NUMBER, Kind.TEXT, Kind.FIGHTER, Kind.CARD, Kind.PILE
TEXTS = (TEXT, Kind.CARD_ID, Kind.ENEMY_ID, Kind.STATUS)
#: By a declared field's kind. Scripts cannot read a `json` one.
FIELD_KINDS = {
    "flag": NUMBER, "number": NUMBER, "text": TEXT, "choice": TEXT,
    "list": Kind.LIST, "card": Kind.CARD_ID, "status": Kind.STATUS,
}  # fmt: skip

PILES = ("hand", "draw_pile", "discard_pile", "exhaust_pile")
OF_THE_FIGHT = {
    "player": FIGHTER,
    "enemies": Kind.ENEMIES,
    **dict.fromkeys(PILES, PILE),
    **dict.fromkeys(("round", "played", "spent"), NUMBER),
}
ASSIGNABLE = {FIGHTER: ("max_health", "block", "armour", "strength", "energy", "max_energy"), CARD: ("cost", "counter")}
ATTRIBUTES = {
    FIGHTER: dict.fromkeys(("health", *ASSIGNABLE[FIGHTER], "attacking"), NUMBER),
    CARD: {"id": Kind.CARD_ID, "type": TEXT, "rarity": TEXT, "upgraded": NUMBER, "cost": NUMBER, "counter": NUMBER},
}

KEYWORDS = ("exhaust", "vanish", "ethereal", "retain", "innate", "unplayable", "all_energy")
CARD_TRIGGERS = ("drawn", "discarded", "exhausted", "held")
_CARD, _AMOUNT = {"card": CARD}, {"amount": NUMBER}
_HIT = {"other": FIGHTER, **_AMOUNT}
#: Each trigger and each quantity of a status, with the names that its script is given beside `me` and `stacks`.
TRIGGERS: dict[str, dict[str, Kind]] = {
    "turn_start": {},
    "turn_ready": {},
    "turn_end": {},
    "card_played": {**_CARD, "target": FIGHTER},
    **dict.fromkeys(("card_drawn", "card_discarded", "card_exhausted"), _CARD),
    **dict.fromkeys(("health_lost", "died", "block_gained"), _AMOUNT),
    **dict.fromkeys(("attacked", "attack_landed"), _HIT),
    "debuff_stopped": {},
}
QUANTITIES: dict[str, dict[str, Kind]] = {
    **dict.fromkeys(("attack_dealt", "attack_taken"), _HIT),
    **dict.fromkeys(("health_lost", "block_gained", "block_kept", "cards_drawn", "debuff_taken"), _AMOUNT),
    "card_cost": {**_CARD, **_AMOUNT},
}
MODIFIERS = ("add", "percent", "most")


class Function(NamedTuple):
    #: The kinds that each parameter takes.
    parameters: Mapping[str, tuple[Kind, ...]]
    result: Kind = Kind.NOTHING
    defaults: Mapping[str, Any] = {}


_WHO, _N, _A_CARD, _A_PILE = {"who": (FIGHTER,)}, {"n": (NUMBER,)}, {"card": (CARD,)}, {"pile": (PILE,)}
_STATUS = {"status": (Kind.STATUS,)}
ACTIONS = {
    **dict.fromkeys(("attack", "hurt", "lose"), Function(_WHO | _N, NUMBER)),
    "heal": Function(_WHO | _N),
    "block": Function(_WHO | _N | {"plain": (NUMBER,)}, defaults={"plain": 0}),
    "apply": Function(_WHO | _STATUS | {"stacks": (NUMBER,), "turns": (NUMBER,)}, defaults={"turns": 0}),
    "remove": Function(_WHO | _STATUS | _N, defaults={"n": None}),
    **dict.fromkeys(("cleanse", "leave"), Function(_WHO)),
    "draw": Function(_N),
    "add": Function({"card": (Kind.CARD_ID, CARD), **_A_PILE}, CARD),
    "move": Function(_A_CARD | _A_PILE),
    **dict.fromkeys(("discard", "exhaust", "bury", "upgrade", "resolve"), Function(_A_CARD)),
    "intend": Function(_WHO | {"move": (TEXT,)}),
    "summon": Function({"enemy": (Kind.ENEMY_ID,)}),
    "shuffle": Function(_A_PILE),
    "choose": Function(_A_PILE, CARD),
}
#: These change nothing, so an expression may call them.
QUESTIONS = {"top": Function(_A_PILE, CARD), "len": Function({"pile": (PILE, Kind.ENEMIES)}, NUMBER)}
_OTHER_CALLS = ("min(a, b)", "max(a, b)", "sum(x for c in pile if …)")
_RANDOM_CALLS = ("random(low, high)", "random(enemies)", "random(pile)")


class Name(NamedTuple):
    """Something that a script may use, for an editor to list."""

    spelling: str
    meaning: str


@dataclass(frozen=True)
class Scope:
    """Where a script stands, and so what it may say."""

    given: Mapping[str, Kind]
    statuses: tuple[str, ...] = ()
    #: The rulebook's fields of a card, each with its kind and what it reads as where it is absent.
    fields: Mapping[str, tuple[Kind, Any]] = field(default_factory=dict)
    #: One expression without actions or choices, and without random numbers unless `chance` allows them.
    expression: bool = False
    chance: bool = False

    def names(self) -> list[Name]:
        """Every name, attribute and function that a script may use here."""
        names = [Name(name, kind.value) for name, kind in {**OF_THE_FIGHT, **self.given}.items()]
        names += (Name(status, Kind.STATUS.value) for status in self.statuses)
        names += (Name(f"me.{name}", kind.value) for name, kind in ATTRIBUTES[FIGHTER].items())
        of_cards = {key: kind for key, (kind, _) in self.fields.items()} | ATTRIBUTES[CARD]
        names += (Name(f"card.{name}", kind.value) for name, kind in of_cards.items())
        functions = QUESTIONS if self.expression else ACTIONS | QUESTIONS
        calls = [f"{name}({', '.join(function.parameters)})" for name, function in functions.items()]
        calls += _OTHER_CALLS
        if self.chance or not self.expression:
            calls += _RANDOM_CALLS
        return names + [Name(call, "a function") for call in calls]

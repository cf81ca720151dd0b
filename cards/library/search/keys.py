"""What a query can ask about a card. The same keys are the columns of the table."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import Enum
from typing import Any, Protocol

from ..definitions import Effects, label
from ..fields import AnyJson, Choice, Field, Flag, ListOf, Nested, Number, Path, Text
from ..frozen import json_text, thawed
from ..rulebook import Rulebook
from ..rulebook.layout import Layout
from ..shapes import BATTLE, Shape

#: What a game's field, an effect type and one of the site's own keys can always be called by, when two share a name.
FIELD, EFFECT, SITE = "field.", "effect.", "site."
UPGRADE = "upgrade."
#: These stand before another key: `is:draft`, `has:lore`.
IS, HAS = "is", "has"


class Entry(Protocol):
    """A card as the library keeps it."""

    @property
    def card(self) -> Any: ...

    @property
    def pk(self) -> int: ...


class Kind(Enum):
    TEXT = "text"
    NUMBER = "number"
    CHOICE = "choice"
    FLAG = "flag"


@dataclass(frozen=True, eq=False)
class Key:
    name: str
    kind: Kind
    #: A card's value. A tuple stands for several, of which any may match, and None for none.
    read: Callable[[Any], Any]
    _: KW_ONLY
    title: str = ""
    #: A choice's values in their order, each with what people call it.
    choices: Mapping[str, str] = field(default_factory=dict)
    #: Those of its choices that must be named in full, and that no mistake suggests.
    unlisted: Set[str] = frozenset()
    #: Whether its choices run from low to high, so that `rarity>common` means something.
    ordered: bool = False
    #: The numbers that the game has a word for, such as a cost of X.
    words: Mapping[int, str] = field(default_factory=dict)
    #: For the team only: the API knows nothing of it.
    private: bool = False
    #: Whether bare words are looked for in it.
    searched: bool = False
    #: Whether it can change while the cards stay the same, so that it must be read anew for each search.
    volatile: bool = False
    #: What it reads, if that is one declared field or the values of one effect type, and on which side of the card.
    declared: Field | None = None
    effect: str = ""
    of_upgrade: bool = False
    #: Or the attribute that it reads, of what the library keeps beside the card.
    kept_as: str = ""

    @property
    def heading(self) -> str:
        return self.title or label(self.name)

    def in_digits(self, text: str) -> str:
        """The number that one of its words stands for. Any other text stays as it is."""
        numbers = (number for number, word in self.words.items() if word.casefold() == text.strip().casefold())
        return str(next(numbers, text))

    def side(self, card: Any) -> Any:
        """The card, or what it is once upgraded if the key is about that. None if it has no upgrade."""
        if not self.of_upgrade:
            return card
        return card.upgraded() if card.upgrade else None

    def effect_values(self, card: Any) -> list[int]:
        side = self.side(card)
        return [effect.value for effect in side.effects if effect.type == self.effect] if side else []


class Keys:
    """Keys by name, in any letter case. Of two with one name, the first has it, and the other keeps its prefix."""

    def __init__(self, keys: Iterable[Key] = ()) -> None:
        self._by_name: dict[str, Key] = {}
        self._listed: list[Key] = []
        self.add(keys)

    def __iter__(self) -> Iterator[Key]:
        return iter(self._listed)

    def get(self, name: str) -> Key | None:
        return self._by_name.get(name.casefold())

    def add(self, keys: Iterable[Key], prefix: str = "") -> None:
        for key in keys:
            side = UPGRADE if key.of_upgrade else ""
            full_name = side + prefix + key.name.removeprefix(side)
            if self.get(key.name) or key.name.casefold() in (IS, HAS):
                key = replace(key, name=full_name, title=f"{key.heading} ({prefix.rstrip('.')})")
            self._listed.append(key)
            for name in (key.name, full_name):
                self._by_name.setdefault(name.casefold(), key)

    def with_site_keys(self, keys: Iterable[Key]) -> "Keys":
        """A copy that also has keys for what is no part of the card itself, such as its decks."""
        copy = Keys()
        copy._by_name, copy._listed = dict(self._by_name), list(self._listed)
        copy.add(keys, SITE)
        return copy


def labelled(constants: Iterable[str]) -> dict[str, str]:
    return {constant: label(constant) for constant in constants}


def card_keys(shape: Shape[Any], rulebook: Rulebook) -> Keys:
    """A key for each declared field and, for battle cards, for each effect type and for the same on the upgrade."""
    record = shape.record(rulebook)
    built_in = [_built_in(each) for each in record.fields if not each.lacking and not isinstance(each, Nested)]
    if shape is not BATTLE:
        return Keys(built_in)
    if rulebook.layout:
        built_in = list(_in_layout(built_in, rulebook.layout))
    keys = Keys(built_in)
    own = [_own_field(each) for each in record.added]
    effects = [_effect_sum(name) for name in rulebook.effects]
    keys.add(own, FIELD)
    keys.add([_effect_types(rulebook)], SITE)
    keys.add(effects, EFFECT)
    upgrade = record.by_key["upgrade"]
    if isinstance(upgrade, Nested) and not upgrade.lacking:
        keys.add([Key("upgrade", Kind.TEXT, _upgrade_text, searched=True)])
        for group, prefix in ((built_in, ""), (own, FIELD)):
            changing = (key for key in group if key.name in upgrade.record.by_key)
            keys.add(map(_of_upgrade, changing), prefix)
        keys.add(map(_of_upgrade, effects), EFFECT)
    return keys


def _built_in(declared: Field) -> Key:
    attribute = declared.attribute
    if attribute == "effects":
        return Key("effects", Kind.TEXT, lambda entry: _effects_text(entry.card.effects), declared=declared)
    key = _for_field(declared, lambda entry: getattr(entry.card, attribute))
    return replace(key, searched=key.kind is Kind.TEXT and not isinstance(declared, Path), ordered=key.name == "rarity")


def _in_layout(keys: Iterable[Key], layout: Layout) -> Iterator[Key]:
    """Only the parts that the game's file has, with its special costs."""
    for key in keys:
        if key.name in ("id", "name", "lore", "effects") or layout.has(key.name):
            special = map(int, layout.spelling["cost"].all) if key.name == "cost" else ()
            yield replace(key, words={cost: layout.cost_label(cost) for cost in special})


def _effects_text(effects: Effects) -> str:
    return "; ".join(map(str, effects))


def _own_field(declared: Field) -> Key:
    """The key of one of the rulebook's own fields. A card that lacks the field has its default."""
    default = declared.when_absent

    def read(entry: Entry) -> Any:
        value = entry.card.fields.get(declared.key)
        value = default if value is None else value
        return json_text(thawed(value)) if isinstance(declared, AnyJson) and value is not None else value

    return replace(_for_field(declared, read), searched=isinstance(declared, Text | ListOf))


def _for_field(declared: Field, read: Callable[[Any], Any]) -> Key:
    choices = labelled(declared.choices) if isinstance(declared, Choice | ListOf) else {}
    if choices:
        kind = Kind.CHOICE
    elif isinstance(declared, Number):
        kind = Kind.NUMBER
    elif isinstance(declared, Flag):
        kind = Kind.FLAG
    else:
        kind = Kind.TEXT
    return Key(
        declared.key, kind, read, title=declared.title, choices=choices, private=declared.private, declared=declared
    )


def _effect_sum(effect_type: str) -> Key:
    def read(entry: Entry) -> int:
        return sum([effect.value for effect in entry.card.effects if effect.type == effect_type])

    return Key(effect_type.lower(), Kind.NUMBER, read, effect=effect_type)


def _effect_types(rulebook: Rulebook) -> Key:
    def read(entry: Entry) -> tuple[str, ...]:
        card = entry.card
        upgraded = (card.upgrade and card.upgrade.effects) or ()
        return tuple(dict.fromkeys(effect.type for effect in (*card.effects, *upgraded)))

    return Key("effect", Kind.CHOICE, read, title="Effect types", choices=labelled(rulebook.effects))


def _upgrade_text(entry: Entry) -> str | None:
    if not (upgrade := entry.card.upgrade):
        return None
    return f"{upgrade.name or entry.card.name}: {upgrade.description or entry.card.description}"


@dataclass(frozen=True, slots=True)
class _Side:
    card: Any
    pk: int


def _of_upgrade(key: Key) -> Key:
    def read(entry: Entry) -> Any:
        return key.read(_Side(entry.card.upgraded(), entry.pk)) if entry.card.upgrade else None

    title = f"Upgrade {key.heading.lower()}"
    return replace(key, name=UPGRADE + key.name, title=title, read=read, searched=False, of_upgrade=True)

"""What a file's cards use, gathered in one pass over their JSON. The cards may be invalid in any way."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..definitions import CARD_KEYS, TARGETS, UPGRADE_KEYS
from ..layouts.exact import Json, whole
from ..rulebook import Rulebook
from ..rulebook.declarations import EFFECT_KEYS
from ..rulebook.layout import AS_WRITTEN


class Spellings:
    """Gives each name the spelling that reading would: a known one in other letters, or else its own first."""

    def __init__(self, known: Iterable[str], *, spaces_as_underscores: bool = False) -> None:
        self._spaces = spaces_as_underscores
        self._known = set(known)
        self._by_letters = {name.casefold(): name for name in self._known}

    def __call__(self, name: str) -> str:
        if name in self._known:
            return name
        letters = ("_".join(name.split()) if self._spaces else name).casefold()
        return self._by_letters.get(letters) or self._by_letters.setdefault(name.casefold(), name)


@dataclass
class Uses:
    """The values that something has, each beside the id of its card."""

    values: list[Any] = field(default_factory=list)
    cards: list[str] = field(default_factory=list)

    def add(self, value: object, card_id: str) -> None:
        self.values.append(value)
        self.cards.append(card_id)

    @property
    def card_ids(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.cards))


@dataclass
class EffectUses:
    #: What each use is aimed at.
    targets: Uses = field(default_factory=Uses)
    values: set[int] = field(default_factory=set)
    #: Whether it was seen with a duration, and without one.
    timed: set[bool] = field(default_factory=set)
    params: dict[str, Uses] = field(default_factory=lambda: defaultdict(Uses))


class Survey:
    def __init__(self, entries: Iterable[object], rulebook: Rulebook, effect_types: Iterable[str]) -> None:
        self.ids: set[str] = set()
        self.cards = 0
        self.fields: dict[str, Uses] = defaultdict(Uses)
        self.types: dict[str, Uses] = defaultdict(Uses)
        self.rarities: dict[str, Uses] = defaultdict(Uses)
        self.effects: dict[str, EffectUses] = defaultdict(EffectUses)
        #: The cards that need each allowance, or each of `lore` and `upgrade`.
        self.needs: dict[str, Uses] = defaultdict(Uses)
        self.key = Spellings([*CARD_KEYS, *(declared.key for declared in rulebook.whole.fields)])
        self.type = Spellings(rulebook.types, spaces_as_underscores=True)
        self.rarity = Spellings(rulebook.rarities, spaces_as_underscores=True)
        self.effect_type = Spellings(effect_types, spaces_as_underscores=True)
        self._target = Spellings(TARGETS, spaces_as_underscores=True)
        self._declared = {effect.type: [each.key for each in effect.params] for effect in rulebook.whole.effects}
        self._parameters: dict[str, Spellings] = {}
        self._effect_key = Spellings(EFFECT_KEYS)
        for entry in entries:
            if isinstance(entry, dict):
                self._card({self.key(key): value for key, value in entry.items()})

    def _card(self, card: Json) -> None:
        card_id = str(card.get("id"))
        self.ids.add(card_id)
        self.cards += 1
        self._side(card, card_id, card.get("target"))
        for part in ("lore", "upgrade"):
            if card.get(part):
                self.needs[part].add(None, card_id)
        if isinstance(card.get("upgrade"), dict):
            upgrade = {self.key(key): value for key, value in card["upgrade"].items()}
            if {key for key, value in upgrade.items() if value is not None} != set(UPGRADE_KEYS):
                self.needs["partial_upgrades"].add(None, card_id)
            inherited = {"effects": card.get("effects")} if "target" in upgrade else {}
            self._side(inherited | upgrade, card_id, upgrade.get("target") or card.get("target"))

    def _side(self, side: Json, card_id: str, target: object) -> None:
        """A card or its upgrade."""
        for key, value in side.items():
            if key not in CARD_KEYS and key != AS_WRITTEN:
                self.fields[key].add(value, card_id)
        for key, spelling, uses in (("type", self.type, self.types), ("rarity", self.rarity, self.rarities)):
            if isinstance(side.get(key), str) and side[key].strip():
                uses[spelling(side[key])].add(None, card_id)
        cost = whole(side.get("cost"))
        if type(cost) is int and cost < 0:
            self.needs["negative_cost"].add(None, card_id)
        if side.get("effects") == []:
            self.needs["no_effects"].add(None, card_id)
        for effect in objects_in(side.get("effects")):
            self._effect({self._effect_key(key): value for key, value in effect.items()}, card_id, target)

    def _effect(self, effect: Json, card_id: str, target: object) -> None:
        if not isinstance(effect.get("type"), str) or not effect["type"].strip():
            return
        name = self.effect_type(effect["type"])
        uses, declared = self.effects[name], self._declared.get(name, ())
        if name not in self._parameters:
            self._parameters[name] = Spellings([*declared, "target"])
        params = {self._parameters[name](key): value for key, value in effect.items() if key not in EFFECT_KEYS}
        if "target" not in declared and self._known_target(params.get("target")):
            target = params.pop("target")
            self.needs["effect_targets"].add(None, card_id)
        uses.targets.add(self._known_target(target), card_id)
        amount = whole(effect.get("value") or 0)
        if type(amount) is int:
            uses.values.add(amount)
        uses.timed.add(whole(effect.get("duration")) not in (None, 0))
        for key, value in params.items():
            uses.params[key].add(value, card_id)

    def _known_target(self, target: object) -> str | None:
        return self._target(target) if isinstance(target, str) and self._target(target) in TARGETS else None


def objects_in(items: object) -> Iterator[Json]:
    return (item for item in items if isinstance(item, dict)) if isinstance(items, list) else iter(())

"""A card's effects, between the game's forms of them and our list."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .. import limits
from ..definitions import TARGETS, CardDefinition, EffectDefinition, Target
from ..frozen import thawed
from ..rulebook import Rulebook
from ..rulebook.layout import EXACT_TARGET, NONE, OTHER_VALUE, Layout, Spelling
from ..values import is_blank
from .exact import Json, in_order, is_whole, loads, one_line, whole


def unpacked(held: Any, form: str, separators: tuple[str, ...]) -> Any:
    """The objects in the key of the effects. Those of a map or a text have the keys `type` and `value`."""
    if is_blank(held):
        return []
    if form == "map" and isinstance(held, dict):
        return [{"type": name, "value": value} for name, value in held.items()]
    if form == "text" and isinstance(held, str):
        return _effects_in_text(held, *separators[:2])
    if form == "json" and isinstance(held, str):
        with suppress(ValueError):
            return loads(held)
    return held


def _effects_in_text(text: str, between: str, within: str) -> list[Json]:
    """The effects of a text such as `damage:6; stun`. One without a number gets no `value`."""
    effects = []
    for piece in text.split(between.strip() or between):
        if not piece.strip():
            continue
        name, has_value, value = piece.strip().partition(within)
        effects.append({"type": name.strip(), "value": value.strip()} if has_value else {"type": name.strip()})
    return effects


def read_target(value: Any, spelling: Spelling) -> Json:
    """Our keys for one of the game's targets: `target`, and `exact_target` if it is not the usual spelling."""
    target = spelling.ours(value)
    is_variant = spelling.knows(value) and isinstance(value, str) and value.strip() and value != spelling.theirs(target)
    return {"target": target, EXACT_TARGET: value} if is_variant else {"target": target}


def written_target(target: str, exact: Any, spelling: Spelling) -> Any:
    """The game's value for a target: the `exact` one for as long as that means the same, or else the usual one."""
    return exact if exact is not None and spelling.ours(exact) == target else spelling.theirs(target)


def implied_target(effects: Iterable[tuple[Any, Any]], rulebook: Rulebook) -> str:
    """The target of a card whose game gives it none, from each effect's type and own target."""
    kinds = rulebook.effects
    aims = set()
    for name, own in effects:
        if isinstance(name, str) and name in kinds and not kinds[name].helpful:
            aims.add(own if own in TARGETS else Target.SINGLE_ENEMY)
    if Target.SINGLE_ENEMY in aims:
        return Target.SINGLE_ENEMY.value
    return Target.ALL_ENEMIES.value if Target.ALL_ENEMIES in aims else Target.SELF.value


def with_implied_target(card: CardDefinition, rulebook: Rulebook) -> CardDefinition:
    """The card, aimed as its effects imply if the game's file has no target. It may still be invalid."""
    if not rulebook.layout or rulebook.layout.has("target") or not isinstance(card.effects, tuple):
        return card
    effects = (effect for effect in card.effects if isinstance(effect, EffectDefinition))
    aims = ((effect.type, effect.params.given.get("target")) for effect in effects)
    return replace(card, target=implied_target(aims, rulebook))


class EffectTranslator:
    """Reads and writes a card's effects: flat ones, those in slots, and those under one key."""

    def __init__(self, rulebook: Rulebook, layout: Layout) -> None:
        self.layout = layout
        self._kinds = rulebook.effects
        self._types = layout.spelling["effect"]
        self._parameters = layout.spelling["parameter"]
        self._list_key: str | None = layout.keys.get("effects")
        self._slots = list(zip(layout.slot_types, layout.slot_values, strict=True))
        flat = {name: name for name in rulebook.effects} if layout.only_flat else {}
        flat.update(layout.flat_effects)
        places = {key: place for place, key in enumerate(layout.order)}
        #: The game's key of each flat effect type, in the file's order.
        self.flat: dict[str, str] = {
            name: flat[name] for name in sorted(flat, key=lambda name: places.get(flat[name], len(places)))
        }
        #: All the keys of a card that are about its effects.
        self.keys = {*self.flat.values(), *layout.slot_types, *layout.slot_values, self._list_key}
        self._statuses = {
            (effect.type, each.key)
            for effect in rulebook.whole.effects
            for each in effect.params
            if each.kind == "status"
        }

    def value_key(self, effect_type: Any) -> str | None:
        own = self.layout.value_keys.get(effect_type) if isinstance(effect_type, str) else None
        return own or self.layout.effect_keys.get("value")

    def is_nothing(self, flat_type: str, value: Any) -> bool:
        """Whether a card with this value lacks that flat effect: 0, or the game's own mark, such as -1."""
        return value in (0, whole(self.layout.blanks.get(self.flat[flat_type], 0)))

    def read(self, entry: Json, of_card: Json | None = None) -> Any:
        """The entry's effects as our list. An upgrade has what it lacks from the card's entry, `of_card`.

        What the key of the effects holds is returned as it is if it is no list, for validation to refuse.
        """
        listed = self._listed(entry, of_card or {})
        if not isinstance(listed, list):
            return listed
        if of_card:
            entry = of_card | entry
        flat = [
            {"type": name, "value": whole(entry[key])}
            for name, key in self.flat.items()
            if not is_blank(entry.get(key)) and not self.is_nothing(name, whole(entry[key]))
        ]
        slots = [
            {"type": self._types.ours(entry[kind])} | _read_value(entry.get(value))
            for kind, value in self._slots
            if not is_blank(entry.get(kind)) and entry[kind] != self.layout.blanks.get(kind)
        ]
        return [*flat, *slots, *(self._read_object(each) if isinstance(each, dict) else each for each in listed)]

    def _listed(self, entry: Json, of_card: Json) -> Any:
        """The objects under the key of the effects."""
        key = self._list_key
        if not key:
            return []
        inherited = of_card.get(key)
        listed = unpacked(entry.get(key, inherited), self.layout.effect_form, self.layout.separators)
        if key in entry and isinstance(listed, list) and isinstance(inherited, list) and len(inherited) == len(listed):
            return list(map(self._completed, listed, inherited))
        return listed

    def _completed(self, effect: Any, of_card: Any) -> Any:
        """An upgrade's effect in full. One without a type has only what changes in the card's at the same place."""
        type_key = self.layout.effect_keys.get("type")
        if type_key is not None and isinstance(effect, dict) and isinstance(of_card, dict) and type_key not in effect:
            return of_card | effect
        return effect

    def _read_object(self, raw: Json) -> Json:
        keys = self.layout.effect_keys
        rest: dict[Any, Any] = dict(raw)  # Popping None, for a part that the game lacks, finds nothing.
        spelt = rest.pop(keys.get("type"), None)
        name = NONE if spelt is None else self._types.ours(spelt)
        effect = {"type": name} | _read_value(rest.pop(self.value_key(name), None))
        duration = rest.pop(keys.get("duration"), None)
        if not is_blank(duration):
            effect["duration"] = whole(duration)
        target = rest.pop(keys.get("target"), None)
        if not is_blank(target):
            effect |= read_target(target, self.layout.spelling["effect_target"])
        for key, value in rest.items():
            ours = self._parameters.ours(key)
            if ours in ("type", "value", "duration", "target"):  # The game means something else by it.
                ours = f"{ours}_"
            is_status = isinstance(name, str) and (name, ours) in self._statuses
            effect[ours] = self.layout.spelling["status"].ours(value) if is_status else value
        return effect

    def write(self, effects: list[Json], of_card: list[Json] | None = None) -> Json:
        """The game's keys for our list. An upgrade has only those that differ from the effects `of_card`."""
        entry = self._entry(effects)
        if of_card is None:
            return entry
        inherited = self._entry(of_card)
        changed = {key: value for key, value in entry.items() if inherited.get(key) != value}
        changed |= {key: self._emptied(key) for key in inherited if key not in entry}
        if changed or entry:
            return changed or entry
        # An upgrade that states no effects on a card that has none still needs one key to say so.
        key = self._list_key or next(iter(self.flat.values()), None)
        return {} if key is None else {key: self._emptied(key)}

    def _emptied(self, key: str) -> Any:
        """What an upgrade writes to take the card's effects under this key away."""
        if key == self._list_key:
            return self._packed([])
        return thawed(self.layout.blanks.get(key, "" if key in self.layout.slot_types else 0))

    def _entry(self, effects: list[Json]) -> Json:
        entry = {self.flat[each["type"]]: each["value"] for each in effects if each["type"] in self.flat}
        others = [effect for effect in effects if effect["type"] not in self.flat]
        for (kind, value), effect in zip(self._slots, others, strict=False):
            entry[kind] = self._types.theirs(effect["type"])
            entry |= self._written_value(effect, value)
        if self._list_key and others:
            entry[self._list_key] = self._packed(others)
        return entry

    def _packed(self, effects: list[Json]) -> Any:
        objects = list(map(self._object, effects))
        match self.layout.effect_form:
            case "map":
                return {str(each.get("type")): each.get("value", 0) for each in objects}
            case "text":
                between, within = self.layout.separators
                return between.join(within.join(map(str, each.values())) for each in objects)
            case "json":
                return one_line(objects)
        return objects

    def _object(self, effect: Json) -> Json:
        keys, name = self.layout.effect_keys, effect["type"]
        raw = {} if name == NONE else {keys.get("type", "type"): self._types.theirs(name)}
        raw |= self._written_value(effect, self.value_key(name))
        if effect.get("duration") and "duration" in keys:
            raw[keys["duration"]] = effect["duration"]
        if effect.get("target") and "target" in keys:
            spelling = self.layout.spelling["effect_target"]
            raw[keys["target"]] = written_target(effect["target"], effect.get(EXACT_TARGET), spelling)
        raw.update(self._written_parameters(effect))
        return in_order(raw, self.layout.effect_order)

    def _written_parameters(self, effect: Json) -> Iterator[tuple[str, Any]]:
        for key, value in effect.items():
            if key not in ("type", "value", "duration", "target", EXACT_TARGET, OTHER_VALUE):
                is_status = (effect["type"], key) in self._statuses and value is not None
                yield self._parameters.theirs(key), self.layout.spelling["status"].theirs(value) if is_status else value

    def _written_value(self, effect: Json, key: str | None) -> Json:
        kind = self._kinds.get(effect["type"])
        if key and effect.get(OTHER_VALUE) is not None:
            return {key: thawed(effect[OTHER_VALUE])}
        if not key or (not effect["value"] and kind and not kind.scales):
            return {}
        return {key: str(effect["value"]) if key in self.layout.quoted else effect["value"]}


def _read_value(value: Any) -> Json:
    if is_blank(value):
        return {"value": 0}
    is_number = is_whole(value) and abs(whole(value)) <= limits.NUMBER
    return {"value": whole(value)} if is_number else {"value": 0, OTHER_VALUE: value}

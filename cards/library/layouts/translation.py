"""One card, between the game's JSON and ours."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..definitions import CardDefinition
from ..fields import Field, Flag, Number, Unreadable
from ..frozen import thawed
from ..problems import Level, Problem, show
from ..rulebook import CardReference, Rulebook
from ..rulebook.layout import AS_WRITTEN, EXACT_TARGET, NONE, PARTS
from ..shapes import BATTLE
from ..values import is_blank
from .effects import EffectTranslator, implied_target, read_target, written_target
from .exact import Json, as_line, in_order, is_whole_number, one_line, whole, with_decimals
from .quirks import with_quirks
from .spread import gathered, spread

#: What a card has for each part that its file gives nothing for. Its name is then its id.
NOTHING = {"description": "", "cost": 0, "type": NONE, "rarity": NONE, "texturePath": ""}
_RESERVED = {key.casefold() for key in (*PARTS, AS_WRITTEN, EXACT_TARGET)}


def is_reserved(key: str) -> bool:
    """Whether a field cannot have this key."""
    return key.casefold() in _RESERVED or key.casefold().startswith("upgrade.")


class Translator:
    """Reads and writes single cards by a rulebook's layout."""

    def __init__(self, rulebook: Rulebook) -> None:
        assert rulebook.layout
        self.rulebook, self.layout = rulebook, rulebook.layout
        self.effects = EffectTranslator(rulebook, self.layout)
        self._fields = {field.key: field for field in rulebook.fields}
        self._parts = {key: part for part, key in self.layout.keys.items() if part not in ("id", "effects")}
        self._id_keys = list(self.layout.id_copies)
        if id_key := self.layout.keys.get("id"):
            self._id_keys.insert(0, id_key)
        self._read_apart = {*self._id_keys, *self.layout.upgrade_keys.values()}
        keys = self.layout.spelling["field"]
        known = {*self._parts, *self.effects.keys, *(keys.theirs(f.key) for f in rulebook.public.fields)}
        self._blanks = {key: blank for key, blank in self.layout.blanks.items() if key in known}

    def id_of(self, entry: Json) -> Any:
        """The id of an entry in a list or a CSV. A number is read as text."""
        value = entry.get(self.layout.keys["id"])
        return str(whole(value)) if is_whole_number(value) else as_line(value)

    def read(self, entry: Json, card_id: Any, notes: list[Problem]) -> Json:
        """The card in our keys and names. What has no translation is passed on for validation to refuse."""
        own = {key: value for key, value in entry.items() if key not in self._read_apart}
        card = {"id": card_id, "name": card_id, **NOTHING} | self._side(own, notes)
        card["effects"] = self.effects.read(entry)
        if "target" not in card:
            card["target"] = self._implied_target(card["effects"])
        upgrade = gathered(entry, self.layout) or card.get("upgrade")
        if isinstance(upgrade, dict):
            found: list[Problem] = []
            card["upgrade"] = self._side(upgrade, found, in_upgrade=True)
            notes += (problem.under("upgrade") for problem in found)
            if not self.effects.keys.isdisjoint(upgrade):
                card["upgrade"]["effects"] = self.effects.read(upgrade, entry)
        return card

    def _implied_target(self, effects: Any) -> str:
        """The target that the effects imply or, if the game has targets and that is none of them, its first."""
        listed = [each for each in effects if isinstance(each, dict)] if isinstance(effects, list) else []
        implied = implied_target(((each["type"], each.get("target")) for each in listed), self.rulebook)
        known = self.layout.spelling["target"].all
        return implied if implied in known or not known else next(iter(known))

    def _side(self, entry: Json, notes: list[Problem], *, in_upgrade: bool = False) -> Json:
        """The parts and fields of a card or of its upgrade, in our keys and without the effects."""
        side: Json = {}
        for key, value in entry.items():
            part = self._parts.get(key)
            if part and not (in_upgrade and part == "upgrade"):
                side |= self._read_part(part, value, notes)
            elif key not in self.effects.keys:
                ours = self.layout.spelling["field"].ours(key)
                if is_reserved(ours):
                    notes.append(Problem("unknown key", (key,)))
                elif not (isinstance(self._fields.get(ours), CardReference) and self._names_no_card(key, value)):
                    side[ours] = self._read_field(ours, value)
        return side

    def _read_part(self, part: str, value: Any, notes: list[Problem]) -> Json:
        spelling = self.layout.spelling.get(part)
        if is_blank(value) and not (spelling and spelling.knows(value)):
            return {}
        if part == "cost" and spelling:
            return {part: whole(spelling.ours(value))}
        if part == "texturePath" and isinstance(value, str):
            return {part: value.removeprefix(self.layout.art_prefix).replace("\\", "/")}
        if part == "name":
            return {part: as_line(value)}
        if part == "upgrade" and value in (False, [], {}):
            return {}
        if spelling is None:
            return {part: value}
        if not spelling.knows(value) and isinstance(value, str) and value.upper() in spelling.all:
            message = f"{show(value)} must be spelled {show(spelling.theirs(value.upper()))}"
            notes.append(Problem(message, (part,), Level.REPAIRED, "spelling"))
            value = spelling.theirs(value.upper())
        return read_target(value, spelling) if part == "target" else {part: spelling.ours(value)}

    def _names_no_card(self, key: str, value: Any) -> bool:
        return is_blank(value) or (key in self._blanks and str(value) == str(self._blanks[key]))

    def _read_field(self, key: str, value: Any) -> Any:
        field = self._fields.get(key)
        if isinstance(field, CardReference) and type(value) is int:
            return str(value)
        if isinstance(field, Number):
            return whole(value)
        if field and self.layout.is_csv:
            with suppress(Unreadable):
                return field.from_cell(value)
        return value

    def write(self, card: CardDefinition) -> Json:
        """The entry that the game's file has for a valid card."""
        data = BATTLE.to_json(card)
        quirks = data.pop(AS_WRITTEN, None)
        card_id = whole(card.id) if self.layout.numeric_id else card.id
        entry = dict(self._written_side(data, None))
        entry |= {key: card.id if key in self.layout.quoted else card_id for key in self._id_keys}
        entry |= {key: thawed(blank) for key, blank in self._blanks.items() if key not in entry}
        if self.layout.upgrade_keys:
            upgrade = dict(self._written_side(data["upgrade"], data)) if "upgrade" in data else None
            entry |= dict(spread(upgrade, entry, self.layout))
        entry = with_decimals(in_order(entry, self.layout.order))
        if self.layout.is_csv:
            entry = {key: cell for key, value in entry.items() if (cell := self._cell(key, value))}
        return self._with_quirks(entry, quirks, card.id) if quirks else entry

    def _with_quirks(self, usual: Json, quirks: str, card_id: str) -> Json:
        """The entry with its quirks, less those of effects and upgrades if they would now change what it does."""
        entry = with_quirks(usual, quirks)
        if self._gameplay_of(entry, card_id) == self._gameplay_of(usual, card_id):
            return entry
        of_upgrade = (self.layout.keys.get("upgrade"), *self.layout.upgrade_keys.values())
        return with_quirks(usual, quirks, apart_from={*self.effects.keys, *of_upgrade})

    def _gameplay_of(self, entry: Json, card_id: str) -> list[object]:
        card = self.read(entry, card_id, [])
        sides = [card]
        if isinstance(card.get("upgrade"), dict):
            sides.append(card | card["upgrade"])
        return [
            (side["name"], side["cost"], str(side["description"]).split(), _effects_without_params(side["effects"]))
            for side in sides
        ]

    def _written_side(self, side: Json, of_card: Json | None) -> Iterator[tuple[str, Any]]:
        for key, value in self._keys_of(side, of_card):
            yield key, str(value) if key in self.layout.quoted and type(value) is int else value

    def _keys_of(self, side: Json, of_card: Json | None) -> Iterator[tuple[str, Any]]:
        for key, value in side.items():
            if key == "effects":
                yield from self.effects.write(value, of_card["effects"] if of_card else None).items()
            elif key not in PARTS:
                if key != EXACT_TARGET:
                    is_number = self.layout.numeric_id and isinstance(self._fields.get(key), CardReference)
                    yield self.layout.spelling["field"].theirs(key), whole(value) if is_number else value
            elif key != "id" and key in self.layout.keys:
                spelt = self._written_part(key, side)
                if spelt is not None:
                    yield self.layout.keys[key], spelt

    def _written_part(self, part: str, side: Json) -> Any:
        """The game's value for that part of a card or an upgrade, or None where it has nothing for it."""
        value, spelling = side[part], self.layout.spelling
        if value is None or value == "":
            return None
        match part:
            case "cost":
                return spelling[part].theirs(str(value)) if str(value) in spelling[part].all else value
            case "type" | "rarity":
                return None if value == NONE and NONE not in spelling[part].all else spelling[part].theirs(value)
            case "target":
                return written_target(value, side.get(EXACT_TARGET), spelling[part])
            case "texturePath":
                return self.layout.art_prefix + value
            case "upgrade":
                return in_order(dict(self._written_side(value, side)), self.layout.order) or None
        return value

    def _cell(self, key: str, value: Any) -> str:
        field: Field | None = self._fields.get(self.layout.spelling["field"].ours(key))
        if value is None or isinstance(value, str):
            return value or ""
        if isinstance(field, Flag):
            return str(self.layout.spelling["flag"].theirs(one_line(value)))
        return str(field.to_cell(value)) if field and isinstance(value, list) else one_line(value)


def _effects_without_params(effects: Any) -> object:
    if not isinstance(effects, list) or not all(isinstance(each, dict) for each in effects):
        return effects
    return [(each["type"], each["value"], each.get("duration", 0), each.get("target")) for each in effects]


@lru_cache(maxsize=16)
def translator_for(rulebook: Rulebook) -> Translator:
    return Translator(rulebook)

"""From what the keys mean to a whole layout: the game's spellings and habits."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ... import limits
from ...definitions import TARGETS, Target, label
from ...frozen import Values, frozen, thawed
from ...layouts.documents import Document
from ...layouts.effects import unpacked
from ...layouts.exact import Json, is_plain_number, is_whole, is_whole_number, one_line, whole
from ...layouts.files import around_text
from ...layouts.spread import gathered
from ...layouts.translation import is_reserved
from ...problems import CardLoadError
from ...rulebook import Rulebook
from ...rulebook.declarations import EFFECT_KEYS, PARAMETER
from ...rulebook.layout import EXACT_TARGET, NONE, OTHER_VALUE, PARTS, SPELT, Layout, Spelling
from ...rulebook.sentences import NAMES
from ...values import id_fault
from ..lessons import FIELD, Lesson, Topic
from ..survey import objects_in
from .blanks import NO_EFFECT, blank_of, commonest
from .card_keys import card_meanings
from .columns import TRUTHS, Column, columns_of, is_no_link, merged_order
from .effect_keys import effect_meanings
from .meanings import COPY, FLAT, SLOT_TYPE, SLOT_VALUE, UPGRADED, settled_meanings
from .questions import Questions
from .words import WORDS, constant, group_of, is_in, target_meant, unused, upgraded_key, words_of

_MOST_KEYS = limits.CHOICES // 2
_TAKEN_BY_EFFECTS = (*EFFECT_KEYS, *NAMES, "target", EXACT_TARGET, OTHER_VALUE)


def shape_layout(document: Document, layout: Layout, rulebook: Rulebook, questions: Questions) -> Layout:
    """The layout, with all that it lacks for this file. What it has settled stays, unless a person corrects it."""
    shaper = _Shaper(document, layout, rulebook, questions)
    shaper.read_keys()
    shaper.read_effects()
    shaper.spell_constants()
    shaper.spell_fields()
    shaper.find_blanks_and_quotes()
    spellings = {group: table for group, table in shaper.spellings.items() if table}
    return replace(shaper.layout, spellings=Values(spellings), around=around_text(document))


class _Shaper:
    """Fills in a layout step by step. `read_keys` must come first, as it finds the `meanings`."""

    def __init__(self, document: Document, layout: Layout, rulebook: Rulebook, questions: Questions) -> None:
        self.layout = layout
        self.rulebook = rulebook
        self.questions = questions
        self.cards: list[Json] = [entry.card for entry in document.cards if entry.card is not None]
        self.map_keys = [entry.key for entry in document.cards] if layout.container == "map" else None
        self.settled = settled_meanings(layout)
        self.spellings: dict[str, Json] = {group: thawed(layout.spellings.get(group)) or {} for group in SPELT}
        self.of_cards = columns_of(self.cards)
        for heading in document.headings:
            self.of_cards.setdefault(heading, Column(heading, [], len(self.cards)))
        self.order = document.headings
        self.meanings: dict[str, str] = {}
        #: Like `of_cards`, but with the values of upgrades too.
        self.columns: dict[str, Column] = {}
        #: The keys that stand inside an upgrade's object.
        self.in_upgrades: set[str] = set()

    def _change(self, **changes: Any) -> None:
        self.layout = replace(self.layout, **{name: frozen(value) for name, value in changes.items()})

    def _keys_meaning(self, meaning: str) -> list[str]:
        return [key for key in self.layout.order if self.meanings.get(key) == meaning]

    def read_keys(self) -> None:
        _refuse_too_many_keys("cards", len(self.of_cards))
        self.meanings = card_meanings(self.of_cards, self.map_keys, self.settled, self.questions)
        keys = {part: key for key, part in self.meanings.items() if part in PARTS}
        upgrades = objects_in([card.get(keys["upgrade"]) for card in self.cards] if "upgrade" in keys else [])
        self._read_sides(list(upgrades))
        self._change(keys=keys, id_copies=self._keys_meaning(COPY))
        self._read_upgrade_keys()
        self._read_ids()
        art = keys.get("texturePath")
        if art and self.settled.get(art) != "texturePath":
            self._change(art_prefix=self.columns[art].art_prefix)

    def _read_sides(self, upgrades: list[Json]) -> None:
        """Finds the order of all keys, and a meaning for those that only upgrades have."""
        sides = [*self.cards, *upgrades]
        self.columns = self.of_cards | columns_of(sides)
        self.in_upgrades = {key for upgrade in upgrades for key in upgrade}
        for key in self.columns.keys() - self.meanings.keys():
            is_effect = self.columns[key].is_numbers and group_of(WORDS["effects"], key)
            self.meanings[key] = FLAT if is_effect and FLAT in self.meanings.values() else FIELD
        self._change(order=merged_order(self.layout.order or self.order, sides))

    def _read_upgrade_keys(self) -> None:
        """Pairs keys such as `upgradedDamage` with the card's own. Beside an upgrade's object, they are fields."""
        upgraded = self._keys_meaning(UPGRADED)
        pairs = {} if "upgrade" in self.layout.keys else {upgraded_key(key, self.layout.order): key for key in upgraded}
        self.meanings |= {key: FIELD for key in upgraded if key not in pairs.values()}
        self._change(upgrade_keys={own: key for own, key in pairs.items() if own})
        if pairs:
            upgrades = [gathered(card, self.layout) for card in self.cards]
            self.columns = self.of_cards | columns_of([*self.cards, *upgrades])

    def _read_ids(self) -> None:
        """Finds whether the ids are numbers, unless the layout has settled that."""
        id_key = self.layout.keys.get("id", "")
        is_settled_map = bool(self.settled) and self.map_keys is not None
        if self.settled.get(id_key) == "id" or is_settled_map:
            return
        id_keys = [key for key in (self.layout.keys.get("id"), *self.layout.id_copies) if key in self.of_cards]
        are_numbers = all(is_whole_number(each) or is_plain_number(each) for each in self._ids())
        has_number = any(is_whole_number(value) for key in id_keys for value in self.of_cards[key].values)
        self._change(numeric_id=are_numbers and (has_number or self.layout.is_csv))

    def _ids(self) -> list[Any]:
        if self.map_keys:
            return self.map_keys
        column = self.of_cards.get(self.layout.keys["id"])
        return column.values if column else []

    def read_effects(self) -> None:
        types = sorted(self._keys_meaning(SLOT_TYPE), key=_number_in)
        values = sorted(self._keys_meaning(SLOT_VALUE), key=_number_in)
        if len(types) != len(values):
            raise CardLoadError("each key that is one effect's type needs another that is that effect's value")
        self._change(slot_types=types, slot_values=values)
        kinds = [value for key in types if key in self.columns for value in self.columns[key].distinct]
        self._spell("effect", [kind for kind in kinds if not is_in(NO_EFFECT, kind)], "EFFECT")
        if (key := self.layout.keys.get("effects")) in self.columns:
            self._read_listed(self.columns[key])
        flat = {name: key for name, key in self.layout.flat_effects.items() if self.meanings.get(key) == FLAT}
        for key in self._keys_meaning(FLAT):
            if key not in flat.values():
                flat[constant(key, "EFFECT", [NONE, *flat, *self.spellings["effect"]])] = key
        self._change(flat_effects=flat)

    def _read_listed(self, column: Column) -> None:
        if self.settled.get(column.key) != "effects" and (found := self.of_cards[column.key].effect_form):
            form, separators = found
            self._change(effect_form=form, separators=separators, effect_keys={}, effect_order=(), value_keys={})
        held = (unpacked(value, self.layout.effect_form, self.layout.separators) for value in column.filled)
        effects = [each for listed in held for each in objects_in(listed)]
        columns = columns_of(effects)
        _refuse_too_many_keys("effects", len(columns))
        if self.layout.effect_form in ("map", "text"):
            meanings = {"type": "type", "value": "value"}
        else:
            meanings = effect_meanings(columns, self.layout, self.questions)
        keys = {part: key for key, part in meanings.items() if part != FIELD}
        self._change(effect_keys=keys, effect_order=merged_order(self.layout.effect_order, effects))
        known = set(self.spellings["effect"])
        if keys.get("type") in columns:
            self._spell("effect", columns[keys["type"]].distinct, "EFFECT", self.layout.flat_effects)
        if keys.get("target") in columns:
            self._spell_targets("effect_target", columns[keys["target"]])
        self._find_value_keys(effects, known)
        for key in columns:
            if key not in keys.values():
                self._spell_parameter(key)
        if keys.get("value") in columns:
            self._note_quoted(columns[keys["value"]])

    def _find_value_keys(self, effects: list[Json], known: set[str]) -> None:
        """Finds the new types whose value has a key of its own, as in `{"op": "draw", "count": 2}`."""
        keys = self.layout.effect_keys
        names = Spelling(Values(self.spellings["effect"]))
        by_type = defaultdict(list)
        for effect in effects:
            name = names.ours(effect.get(keys.get("type", "")))
            if isinstance(name, str) and name not in known:
                by_type[name].append(effect)
        found = {}
        for name, uses in by_type.items():
            columns = columns_of(uses)
            own = [key for key, each in columns.items() if each.is_numbers and key not in keys.values()]
            own = [key for key in own if columns[key].coverage == 1]
            likely = [
                key for key in own if is_in(WORDS["effect_parts"]["value"], key) or group_of(WORDS["effects"], key)
            ]
            if keys.get("value") not in columns and (likely or len(own) == 1):
                found[name] = (likely or own)[0]
        self._change(value_keys=self.layout.value_keys.updated(found))

    def _spell_parameter(self, key: str) -> None:
        """Gives an effect's key another name of ours, if its own cannot be a parameter's."""
        table = self.spellings["parameter"]
        if key in table.values():
            return
        is_ambiguous = [other.casefold() for other in self.layout.effect_order].count(key.casefold()) > 1
        is_well_formed = re.fullmatch(PARAMETER, key[: limits.KEY + 1])
        if key.casefold() in _TAKEN_BY_EFFECTS or is_ambiguous or not is_well_formed:
            name = constant(key, "key", ()).lower()
            name = f"game_{name}" if name in _TAKEN_BY_EFFECTS else name
            table[unused(name, [*_TAKEN_BY_EFFECTS, *self.layout.effect_order, *table])] = key

    def _spell(self, group: str, values: Iterable[Any], noun: str, taken: Iterable[str] = ()) -> None:
        """Gives each value a name. Those that differ only in their letters' case or in punctuation share one."""
        table, taken = self.spellings[group], [NONE, *taken]
        known = Spelling(Values(table))
        by_words = {words_of(str(spelt[0])): name for name, spelt in known.all.items() if spelt[0] is not None}
        usual = WORDS["types"] if group == "type" else {}
        declared = {"type": self.rulebook.types, "rarity": self.rulebook.rarities}.get(group, self.rulebook.effects)
        for value in values:
            if known.knows(value) or not isinstance(value, str | int) or (value in declared and value not in table):
                continue
            if isinstance(value, str) and (name := by_words.get(words_of(value))) and not is_whole(value):
                earlier = table[name] if isinstance(table[name], list) else [table[name]]
                table[name] = [*earlier, value]
            else:
                name = constant(group_of(usual, value) or value, noun, [*table, *taken])
                table[name] = value
                by_words[words_of(str(value))] = name

    def spell_constants(self) -> None:
        columns = {part: self.columns[key] for part, key in self.layout.keys.items() if key in self.columns}
        for part in ("cost", "type", "rarity", "target"):
            if self.settled.get(self.layout.keys.get(part, "")) != part:
                self.spellings[part] = {}
        for part in columns.keys() & {"type", "rarity"}:
            self._spell(part, columns[part].distinct, part.upper())
        if "target" in columns:
            self._spell_targets("target", columns["target"])
        if "cost" in columns:
            self._spell_costs(columns["cost"])

    def _spell_costs(self, column: Column) -> None:
        """Gives each cost that is text a free number below 0, starting with "X"."""
        table = self.spellings["cost"]
        taken = {*map(int, table), *(whole(value) for value in column.distinct if is_whole(value))}
        free = (number for number in range(-1, -len(taken) - 100, -1) if number not in taken)
        special = [value for value in column.distinct if isinstance(value, str) and not is_whole(value)]
        for value in sorted(special[:20], key=lambda value: value.upper() != "X"):
            if value not in table.values():
                cost = str(next(free))
                table[cost] = value
                detail = f"written as it is, and {cost} in lists, spreadsheets and scripts"
                self.questions.lessons.append(Lesson(Topic.COST, one_line(value), detail))

    def _spell_targets(self, group: str, column: Column) -> None:
        known = Spelling(Values(self.spellings[group]))
        table = defaultdict(list)
        primary = [spelt[0] for spelt in known.all.values()]
        values = [*primary, *(each for spelt in known.all.values() for each in spelt), *column.distinct]
        options = {target: label(target) for target in TARGETS}
        for value in {repr(value): value for value in values if isinstance(value, str | int)}.values():
            is_settled = known.knows(value)
            guess = known.ours(value) if is_settled else (target_meant(value) or self._target_by_use(column, value))
            of = "" if group == "target" else "effect"
            meant = self.questions.ask(Topic.TARGET, one_line(value), guess, options, of=of, is_settled=is_settled)
            table[meant].append(value)
        self.spellings[group] = {name: spelt if len(spelt) > 1 else spelt[0] for name, spelt in table.items()}
        if group == "target" and (column.coverage < 1 or None in primary) and Target.SELF not in table:
            self.spellings[group][Target.SELF.value] = None

    def _target_by_use(self, column: Column, value: object) -> str:
        """The target for a value that says nothing, such as `2`: one enemy, but for a 0 that no attack has."""
        types = (card.get(self.layout.keys.get("type", "")) for card in self.cards if card.get(column.key) == value)
        is_of_attacks = any(group_of(WORDS["types"], each) == "ATTACK" for each in types)
        return (Target.SINGLE_ENEMY if is_of_attacks or str(value) != "0" else Target.SELF).value

    def spell_fields(self) -> None:
        """Renames each field whose key cannot be ours, as `type` cannot when it is not the card's type."""
        table = self.spellings["field"]
        misplaced = {self.layout.keys.get("id"), self.layout.keys.get("upgrade"), *self.layout.id_copies}
        keys = [key for key in self.columns if self.meanings[key] == FIELD or key in misplaced & self.in_upgrades]
        seen: list[str] = []
        for key in keys:
            is_unfit = is_reserved(key) or id_fault(key) or len(key) > limits.KEY or key.casefold() in seen
            if (is_unfit or key in misplaced) and key not in table.values():
                name = "_".join(["game", *words_of(key)])[: limits.KEY - 10].strip()
                table[unused(re.sub(r"\W", "", name), [*keys, *table])] = key
            seen.append(key.casefold())
            if self.layout.is_csv and self.columns[key].is_flags:
                for value in self.columns[key].distinct:
                    self.spellings["flag"].setdefault(TRUTHS[value.strip().casefold()], value)

    def find_blanks_and_quotes(self) -> None:
        blanks = {
            key: blank for key, blank in self.layout.blanks.items() if self.meanings.get(key) == self.settled.get(key)
        }
        ids = set(map(str, self._ids()))
        for key, column in self.of_cards.items():
            meaning = self.meanings[key]
            if meaning == self.settled.get(key):
                continue
            self._note_quoted(column)
            if meaning == UPGRADED:
                blanks |= self._blank_upgrade(column)
            else:
                blanks |= blank_of(column, meaning, self.layout)
            unlinked = [value for value in column.values if is_no_link(value) and str(value) not in ids]
            if meaning == FIELD and unlinked and column.links_to(ids):
                blanks[key] = commonest(unlinked)
        self._change(blanks=blanks)

    def _blank_upgrade(self, column: Column) -> Mapping[str, Any]:
        """What a card without an upgrade has here, or None for no key. With no entry, it repeats its own value."""
        keys = list(self.layout.upgrade_keys.values())
        plain = [card for card in self.cards if not any(whole(card.get(key)) for key in keys)]
        is_cost_alone = list(self.layout.upgrade_keys) == [self.layout.keys.get("cost")]
        held = [card.get(column.key) for card in plain if not (is_cost_alone and card.get(column.key) in (0, "0"))]
        return {column.key: commonest(held)} if held else {}

    def _note_quoted(self, column: Column) -> None:
        is_id = self.meanings.get(column.key) in ("id", COPY)
        is_amount = self.meanings.get(column.key, FLAT) in ("cost", FLAT, SLOT_VALUE)
        is_quoted = column.share(lambda value: isinstance(value, str) and is_whole(value)) > 0.5
        if is_quoted and (is_amount or (is_id and self.layout.numeric_id)) and not self.layout.is_csv:
            self._change(quoted=tuple(dict.fromkeys((*self.layout.quoted, column.key))))


def _refuse_too_many_keys(owners: str, keys: int) -> None:
    if keys > _MOST_KEYS:
        raise CardLoadError(f"the {owners} have {keys:,} different keys, and the limit is {_MOST_KEYS}")


def _number_in(key: str) -> int:
    return int(found[0]) if (found := re.search(r"[0-9]{1,4}", key)) else 0

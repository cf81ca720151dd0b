"""The battle card's fields, under any rulebook."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from . import limits
from .definitions import (
    CARD_KEYS,
    INHERITED,
    TARGETS,
    CardDefinition,
    EffectDefinition,
    Effects,
    Format,
    UpgradeDefinition,
)
from .definitions import UPGRADE_KEYS as UPGRADE_KEYS
from .fields import Blank, Choice, Field, Id, Line, Nested, Number, Path, Record, Text
from .frozen import Values
from .layouts.checks import layout_problems
from .layouts.effects import EffectTranslator
from .layouts.quirks import QUIRKS
from .problems import Level, Location, Problem
from .repairs import Fields
from .rulebook import Rulebook, Rules, rulebook_for
from .rulebook.declarations import EFFECT_KEYS as EFFECT_KEYS
from .rulebook.effect_lists import ANY_EFFECT, EffectList, EffectTypes, effect_types_of, needs_extended

KEYS = CARD_KEYS
#: The code of a note that matters only to a game that lacks the key.
BASE_ONLY = "empty key"


def record(rules: Rules = None, draft: bool = False) -> Record[CardDefinition]:
    """How a card is read and checked under a rulebook. A draft may do without effects."""
    return _record(rulebook_for(rules), draft)


@lru_cache(maxsize=32)
def _record(rulebook: Rulebook, draft: bool) -> Record[CardDefinition]:
    types = effect_types_of(rulebook)
    fields = (
        Id("id"),
        Line("name"),
        Text("description"),
        Text("lore", Blank.ABSENT, required=False, lacking=_lacking("lore", rulebook)),
        Number("cost", least=-limits.NUMBER if rulebook.allows("negative_cost") else 0),
        Choice("type", rulebook.types),
        Choice("rarity", rulebook.rarities),
        Choice("target", TARGETS),
        EffectList("effects", types=types, may_be_empty=draft or rulebook.allows("no_effects")),
        _Picture("texturePath") if rulebook.layout else Path("texturePath"),
    )
    game = EffectTranslator(rulebook, rulebook.layout) if rulebook.layout else None
    upgrade = _upgrade_record({field.key: field for field in fields}, rulebook)
    return _CardRecord(
        CardDefinition,
        (*fields, Nested("upgrade", record=upgrade, required=False, lacking=_lacking("upgrade", rulebook))),
        added_in="fields",
        added=(*rulebook.fields, QUIRKS) if rulebook.layout else rulebook.fields,
        rules=partial(_whole_card_problems, types, game),
        schema_rules=types.target_schema(),
    )


def _upgrade_record(of_card: Mapping[str, Field], rulebook: Rulebook) -> Record[UpgradeDefinition]:
    own = [Text(key, Blank.REFUSED) if key == "description" else of_card[key] for key in UPGRADE_KEYS]
    if not rulebook.allows("partial_upgrades"):
        return Record(UpgradeDefinition, tuple(own), added_in="fields")
    others = [*(of_card[key] for key in INHERITED), *(field for field in rulebook.fields if not field.private)]
    return Record(
        UpgradeDefinition,
        tuple(replace(field, required=False) for field in own),
        added_in="fields",
        added=tuple(replace(field, required=False, default=None) for field in others),
    )


def _lacking(part: str, rulebook: Rulebook) -> Callable[[], Problem] | None:
    """What gives the problem with having this part, or None if the rulebook has it."""
    if rulebook.has(part):
        return None
    if rulebook.format == Format.BASE:
        return needs_extended
    return lambda: Problem(f"the rulebook goes without {part}")


class _CardRecord(Record[CardDefinition]):
    def read(self, fields: Fields) -> CardDefinition:
        card = super().read(fields)
        for key in ("lore", "upgrade"):
            if key in fields.values and getattr(card, key) is None:
                message = "is empty, but builds that read the base format refuse the key"
                fields.note(key, message, Level.REPAIRED, BASE_ONLY)
        return card


class _Picture(Path):
    """A picture's path that may be empty, as a card may have none under a layout."""

    def read(self, fields: Fields) -> Any:
        return "" if fields.get(self.key) is None else super().read(fields)

    def fault(self, value: Any) -> str | None:
        return None if value == "" else super().fault(value)


def _whole_card_problems(types: EffectTypes, game: EffectTranslator | None, card: CardDefinition) -> Iterator[Problem]:
    yield from _target_problems(types, card, ("effects",))
    if game:
        yield from layout_problems(card, game)
    has_text = not game or game.layout.has("description")
    if has_text and isinstance(card.description, str) and not card.description.strip():
        yield Problem("is blank, so players cannot tell what the card does", ("description",), Level.WARNING, "blank")
    upgrade = card.upgrade
    if isinstance(upgrade, UpgradeDefinition) and types.rulebook.has("upgrade"):
        if upgrade.effects is not None:
            yield from _target_problems(types, card.upgraded(), ("upgrade", "effects"))
        elif "target" in upgrade.fields:
            for problem in _target_problems(types, card.upgraded(), ()):
                yield replace(problem, path=("upgrade", "target"))


def _target_problems(types: EffectTypes, side: CardDefinition, path: Location) -> Iterator[Problem]:
    if isinstance(side.effects, tuple) and len(side.effects) <= limits.EFFECTS:
        for index, effect in enumerate(side.effects):
            if problem := types.target_problem(effect, side.target):
                yield problem.under(*path, index)


# Writing and reading back need no rulebook, only one that leaves out what a partial upgrade lacks.
_ANY_CARD = record(rulebook_for(Format.EXTENDED).changed(allow=("partial_upgrades",)))
from_json = _ANY_CARD.from_json


def to_json(card: CardDefinition) -> dict[str, Any]:
    return _ANY_CARD.to_json(card)


def with_defaults(card: CardDefinition, rulebook: Rulebook) -> CardDefinition:
    """An equal card on which the fields and parameters that it lacks read as their defaults."""
    if rulebook.is_format:
        return card
    records = effect_types_of(rulebook).records

    def completed(effects: Effects) -> Effects:
        return tuple(
            replace(e, params=Values(e.params.given, records[e.type].defaults)) if e.type in records else e
            for e in effects
        )

    upgrade = card.upgrade
    if upgrade and upgrade.effects:
        upgrade = replace(upgrade, effects=completed(upgrade.effects))
    fields = Values(card.fields.given, record(rulebook).defaults)
    return replace(card, effects=card.effects and completed(card.effects), upgrade=upgrade, fields=fields)


def read(fields: Fields) -> CardDefinition:
    """A card of either released format."""
    return record().read(fields)


def read_effect(fields: Fields) -> EffectDefinition:
    """An effect of either released format."""
    return ANY_EFFECT.read(fields)


def write_effect(effect: EffectDefinition) -> dict[str, Any]:
    return ANY_EFFECT.to_json(effect)

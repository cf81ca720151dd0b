"""The battle card's JSON, both ways."""

from collections.abc import Mapping
from typing import Any

from .definitions import CARD_TYPES, RARITIES, TARGETS, CardDefinition, EffectDefinition, Effects, UpgradeDefinition
from .effects import effect_types
from .problems import Level
from .repairs import Fields
from .values import or_absent

EFFECT_KEYS = ("type", "value", "duration")
UPGRADE_KEYS = ("name", "description", "cost", "rarity", "effects")
KEYS = (
    "id", "name", "description", "lore", "cost", "type", "rarity", "target", "effects", "texturePath", "upgrade",
)  # fmt: skip
_EFFECT_TYPES = effect_types()
#: The code of a note that matters under the base format only.
BASE_ONLY = "empty key"


def read(fields: Fields) -> CardDefinition:
    return CardDefinition(
        id=fields.get("id"),
        name=fields.get("name"),
        description=fields.text("description"),
        lore=_optional(fields, "lore", or_absent(fields.text("lore"))),
        cost=fields.number("cost"),
        type=fields.choice("type", CARD_TYPES),
        rarity=fields.choice("rarity", RARITIES),
        target=fields.choice("target", TARGETS),
        effects=fields.each("effects", EFFECT_KEYS, read_effect),
        texture_path=fields.relative_path("texturePath"),
        upgrade=_optional(fields, "upgrade", fields.nested("upgrade", UPGRADE_KEYS, _read_upgrade)),
    )


def _read_upgrade(fields: Fields) -> UpgradeDefinition:
    return UpgradeDefinition(
        name=fields.get("name"),
        description=fields.text("description"),
        cost=fields.number("cost"),
        rarity=fields.choice("rarity", RARITIES),
        effects=fields.each("effects", EFFECT_KEYS, read_effect),
    )


def read_effect(fields: Fields) -> EffectDefinition:
    return EffectDefinition(fields.choice("type", _EFFECT_TYPES), fields.number("value"), fields.number("duration", 0))


def _optional(fields: Fields, key: str, value: Any) -> Any:
    if value is None and key in fields.values:
        fields.note(key, "is empty, but builds that read the base format refuse the key", Level.REPAIRED, BASE_ONLY)
    return value


def to_json(card: CardDefinition) -> dict[str, Any]:
    data: dict[str, Any] = {"id": card.id, "name": card.name, "description": card.description}
    if card.lore is not None:
        data["lore"] = card.lore
    data.update(cost=card.cost, type=card.type, rarity=card.rarity, target=card.target)
    data.update(effects=_effects_to_json(card.effects), texturePath=card.texture_path)
    if upgrade := card.upgrade:
        data["upgrade"] = {
            "name": upgrade.name,
            "description": upgrade.description,
            "cost": upgrade.cost,
            "rarity": upgrade.rarity,
            "effects": _effects_to_json(upgrade.effects),
        }
    return data


def from_json(data: Mapping[str, Any]) -> CardDefinition:
    values = _with_effects(data)
    values["texture_path"] = values.pop("texturePath")
    if upgrade := values.get("upgrade"):
        values["upgrade"] = UpgradeDefinition(**_with_effects(upgrade))
    return CardDefinition(**values)


def _effects_to_json(effects: Effects) -> list[dict[str, Any]]:
    return [{"type": effect.type, "value": effect.value, "duration": effect.duration} for effect in effects]


def _with_effects(data: Mapping[str, Any]) -> dict[str, Any]:
    return {**data, "effects": tuple(EffectDefinition(**effect) for effect in data["effects"])}

"""What a card is. A definition holds whatever it is given; `validation` says whether that is legal."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Format(StrEnum):
    BASE = "base"
    EXTENDED = "extended"


class CardType(StrEnum):
    ATTACK = "ATTACK"
    SKILL = "SKILL"
    POWER = "POWER"
    STATUS = "STATUS"
    CURSE = "CURSE"


class Rarity(StrEnum):
    COMMON = "COMMON"
    UNCOMMON = "UNCOMMON"
    RARE = "RARE"


class Target(StrEnum):
    SELF = "SELF"
    SINGLE_ENEMY = "SINGLE_ENEMY"
    ALL_ENEMIES = "ALL_ENEMIES"


CARD_TYPES = tuple(member.value for member in CardType)
RARITIES = tuple(member.value for member in Rarity)
TARGETS = tuple(member.value for member in Target)


def label(constant: str) -> str:
    """`SINGLE_ENEMY` as people write it: Single enemy."""
    return constant.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class EffectDefinition:
    type: str
    value: int
    duration: int = 0

    def __str__(self) -> str:
        return f"{self.type} {self.value}" + (f" for {self.duration}" if self.duration else "")


Effects = tuple[EffectDefinition, ...]


def freeze(definition: object, attribute: str) -> None:
    """Turns a list that a definition was given into a tuple."""
    if isinstance(items := getattr(definition, attribute), list):
        object.__setattr__(definition, attribute, tuple(items))


@dataclass(frozen=True, slots=True)
class UpgradeDefinition:
    name: str
    description: str
    cost: int
    rarity: str
    effects: Effects

    def __post_init__(self) -> None:
        freeze(self, "effects")


@dataclass(frozen=True, slots=True)
class CardDefinition:
    id: str
    name: str
    description: str
    cost: int
    type: str
    rarity: str
    target: str
    effects: Effects
    texture_path: str
    lore: str | None = None
    upgrade: UpgradeDefinition | None = None

    def __post_init__(self) -> None:
        freeze(self, "effects")

    def upgraded(self) -> "CardDefinition":
        """The card as it plays once upgraded, under the same id. A card without an upgrade stays as it is."""
        if (upgrade := self.upgrade) is None:
            return self
        return replace(
            self,
            name=upgrade.name,
            description=upgrade.description,
            cost=upgrade.cost,
            rarity=upgrade.rarity,
            effects=upgrade.effects,
            upgrade=None,
        )

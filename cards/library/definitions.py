"""What a card is. A definition holds whatever it is given; `validation` says whether that is legal."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from .frozen import NO_VALUES, Values, json_text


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


def freeze(definition: object, attribute: str) -> None:
    """Turns a list that a definition was given into a tuple, and a dict into Values."""
    given = getattr(definition, attribute)
    if isinstance(given, list):
        object.__setattr__(definition, attribute, tuple(given))
    elif isinstance(given, dict) and attribute in ("fields", "params"):
        object.__setattr__(definition, attribute, Values(given))


@dataclass(frozen=True, slots=True, repr=False)
class EffectDefinition:
    type: str
    value: int
    duration: int = 0
    #: The parameters that a rulebook gives its type.
    params: Values = field(default=NO_VALUES, hash=False)

    def __post_init__(self) -> None:
        if self.params is not NO_VALUES:
            freeze(self, "params")

    def __str__(self) -> str:
        """As a spreadsheet has it: `POISON 3 for 2`, or `FLURRY 3 times=4`."""
        words = [f"{self.type} {self.value}"]
        if self.duration:
            words.append(f"for {self.duration}")
        words += (f"{key}={json_text(value)}" for key, value in self.params.to_json().items())
        return " ".join(words)

    def __repr__(self) -> str:
        # Stored balance reports hold a hash of this, so an effect without parameters must not mention them.
        params = f", params={self.params!r}" if self.params else ""
        return f"EffectDefinition(type={self.type!r}, value={self.value!r}, duration={self.duration!r}{params})"


Effects = tuple[EffectDefinition, ...]
#: The keys that every battle card has, and those that every upgrade has. A rulebook's own cannot take them.
CARD_KEYS = (
    "id", "name", "description", "lore", "cost", "type", "rarity", "target", "effects", "texturePath", "upgrade",
)  # fmt: skip
UPGRADE_KEYS = ("name", "description", "cost", "rarity", "effects")
#: The built-in fields that only a partial upgrade can change, by key, and their attributes on a card.
INHERITED = {"lore": "lore", "type": "type", "target": "target", "texturePath": "texture_path"}


@dataclass(frozen=True, slots=True)
class UpgradeDefinition:
    """Where a rulebook allows partial upgrades, None stands for what stays as it is. `upgraded` fills that in."""

    name: str | None = None
    description: str | None = None
    cost: int | None = None
    rarity: str | None = None
    effects: Effects | None = None
    #: What else a partial upgrade changes, by key: any of INHERITED, and the rulebook's own fields.
    fields: Values = field(default=NO_VALUES, hash=False)

    def __post_init__(self) -> None:
        freeze(self, "effects")
        freeze(self, "fields")

    @property
    def is_partial(self) -> bool:
        return bool(self.fields) or None in (self.name, self.description, self.cost, self.rarity, self.effects)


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
    #: The fields that a rulebook adds.
    fields: Values = field(default=NO_VALUES, hash=False)

    def __post_init__(self) -> None:
        freeze(self, "effects")
        freeze(self, "fields")

    def upgraded(self) -> "CardDefinition":
        """The card as it plays once upgraded, under the same id. A card without an upgrade stays as it is."""
        upgrade = self.upgrade
        if upgrade is None:
            return self
        changes = {name: getattr(upgrade, name) for name in UPGRADE_KEYS}
        if added := upgrade.fields.given:
            changes |= {attribute: added.pop(key, None) for key, attribute in INHERITED.items()}
            changes["fields"] = self.fields.updated(added)
        return replace(self, upgrade=None, **{name: value for name, value in changes.items() if value is not None})

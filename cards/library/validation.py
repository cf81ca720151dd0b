"""Every rule of a battle card, written once. Models, forms, the importer and `cards check` all call these.

A format of None accepts whatever either format accepts.
"""

from collections.abc import Callable, Iterable, Iterator

from . import limits
from .definitions import (
    CARD_TYPES,
    RARITIES,
    TARGETS,
    CardDefinition,
    EffectDefinition,
    Effects,
    Format,
    Target,
    UpgradeDefinition,
)
from .effects import EFFECTS, Duration, effect_types
from .problems import Level, Problem, show
from .values import choice_fault, id_fault, line_fault, list_fault, number_fault, path_fault, text_fault

NEEDS_EXTENDED = "needs the extended format (--format extended, or Library settings in the admin)"
_EFFECT_TYPES = effect_types()


def faults(**by_key: str | None) -> Iterator[Problem]:
    """The value rules' verdicts as problems, each on its key."""
    return (Problem(fault, (key,)) for key, fault in by_key.items() if fault)


def validate_card(card: CardDefinition, format: Format | None, *, draft: bool = False) -> Iterator[Problem]:
    yield from faults(
        id=id_fault(card.id),
        name=line_fault(card.name),
        description=text_fault(card.description, blank=True),
        lore=None if card.lore is None else _extended_fault(format) or text_fault(card.lore, blank=True),
        cost=number_fault(card.cost),
        type=choice_fault(card.type, CARD_TYPES),
        rarity=choice_fault(card.rarity, RARITIES),
        target=choice_fault(card.target, TARGETS),
    )
    yield from validate_effects(card.effects, card.target, format, draft=draft)
    yield from faults(texturePath=path_fault(card.texture_path))
    if isinstance(card.description, str) and not card.description.strip():
        yield Problem("is blank, so players cannot tell what the card does", ("description",), Level.WARNING, "blank")
    if card.upgrade is not None:
        for problem in _validate_upgrade(card.upgrade, card.target, format, draft):
            yield problem.under("upgrade")


def _extended_fault(format: Format | None) -> str | None:
    return NEEDS_EXTENDED if format == Format.BASE else None


def _validate_upgrade(upgrade: object, target: str, format: Format | None, draft: bool) -> Iterator[Problem]:
    if fault := _extended_fault(format):
        yield Problem(fault)
    elif not isinstance(upgrade, UpgradeDefinition):
        yield Problem(f"must be an object, got {show(upgrade)}")
    else:
        yield from faults(
            name=line_fault(upgrade.name),
            description=text_fault(upgrade.description),
            cost=number_fault(upgrade.cost),
            rarity=choice_fault(upgrade.rarity, RARITIES),
        )
        yield from validate_effects(upgrade.effects, target, format, draft=draft)


def validate_effects(effects: Effects, target: str, format: Format | None, *, draft: bool = False) -> Iterator[Problem]:
    if fault := list_fault(effects, "effect", limits.EFFECTS, empty=draft):
        yield Problem(fault, ("effects",))
        return
    for index, effect in enumerate(effects):
        for problem in validate_effect(effect, format, target):
            yield problem.under("effects", index)


def validate_effect(effect: object, format: Format | None, target: str | None = None) -> Iterator[Problem]:
    if not isinstance(effect, EffectDefinition):
        yield Problem(f"must be an object, got {show(effect)}")
        return
    unknown = choice_fault(effect.type, _EFFECT_TYPES)
    yield from faults(
        type=unknown,
        value=number_fault(effect.value, least=1),
        duration=number_fault(effect.duration) or (None if unknown else _duration_fault(effect, format)),
    )
    if unknown:
        return
    kind = EFFECTS[effect.type]
    if kind.extended and format == Format.BASE:
        yield from faults(type=f"{effect.type} {NEEDS_EXTENDED}")
    elif target in TARGETS and not kind.suits(target):
        yield _unsuitable(effect.type, target, format)


def _duration_fault(effect: EffectDefinition, format: Format | None) -> str | None:
    kind = EFFECTS[effect.type]
    rule = kind.duration_in(format)
    if rule is Duration.ALWAYS and not effect.duration:
        return f"{effect.type} needs a duration of at least 1 turn, got 0"
    if rule is Duration.NEVER and effect.duration:
        fault = f"{effect.type} needs a duration of 0, got {effect.duration}"
        return f"{fault}; a timed {effect.type} {NEEDS_EXTENDED}" if kind.duration is Duration.OPTIONAL else fault
    return None


def _unsuitable(effect_type: str, target: str, format: Format | None) -> Problem:
    clash = (
        "is harmful, but the card targets SELF"
        if target == Target.SELF
        else f"is helpful, but the card targets {target}"
    )
    if format == Format.EXTENDED:
        return Problem(f"{effect_type} {clash}, which the extended format refuses", ("type",), code="target")
    return Problem(f"{effect_type} {clash}: the game loads it and cannot play it", ("type",), Level.WARNING, "target")


def place_in_list(index: int, card_id: object, name: str = "cards") -> str:
    return f"{name}[{index}] ({card_id})" if not id_fault(card_id) else f"{name}[{index}]"


def repeated_ids(ids: Iterable[object], place: Callable[[int], str]) -> dict[int, Problem]:
    """For each index whose id came earlier too, a problem that names the earlier place."""
    first: dict[str, int] = {}
    return {
        index: Problem(f"{show(id_)} is already the id of {place(first[id_])}", ("id",))
        for index, id_ in enumerate(ids)
        if isinstance(id_, str) and id_ and first.setdefault(id_, index) != index
    }


def size_fault(cards: int) -> str | None:
    return f"has {cards:,} cards, and the limit is {limits.CARDS:,}" if cards > limits.CARDS else None


def detect_format(cards: Iterable[CardDefinition]) -> Format:
    """Extended if a card has lore, an upgrade or an added effect type. A timed HEAL is not enough."""
    added = tuple(name for name, kind in EFFECTS.items() if kind.extended)
    for card in cards:
        effects = card.effects if isinstance(card.effects, tuple) else ()
        if card.lore is not None or card.upgrade is not None or any(getattr(e, "type", "") in added for e in effects):
            return Format.EXTENDED
    return Format.BASE

"""What a card may not have because the game's file has no place for it."""

from collections import Counter
from collections.abc import Iterator

from ..definitions import CardDefinition, EffectDefinition, Effects, UpgradeDefinition
from ..problems import Problem, count, show
from ..rulebook.effect_lists import ANY_EFFECT
from ..rulebook.layout import OTHER_VALUE, PARTS, Layout
from .effects import EffectTranslator
from .exact import is_plain_number

#: The code of a problem with a part of a card that the game's file has no key for.
NO_PLACE = "no place"


def _no_place(key: str) -> Problem:
    return Problem("the game's file has no place for this", (key,), code=NO_PLACE)


def layout_problems(card: CardDefinition, effects: EffectTranslator) -> Iterator[Problem]:
    """A problem for everything on the card that could not be written to the game's file."""
    layout = effects.layout
    if layout.numeric_id and isinstance(card.id, str) and not is_plain_number(card.id):
        yield Problem(f"must be a whole number, as the game's ids are, got {show(card.id)}", ("id",))
    if not layout.has("name") and card.name != card.id:
        yield Problem("must be the same as the id, as the game's file has one key for both", ("name",))
    given = {"description": card.description, "cost": card.cost, "texturePath": card.texture_path}
    for part, value in given.items():
        if value and not layout.has(part):
            yield _no_place(part)
    if layout.has("target") and (fault := _target_fault(card.target, layout)):
        yield Problem(fault, ("target",))
    yield from effect_problems(card.effects, effects)
    if isinstance(card.upgrade, UpgradeDefinition):
        yield from (problem.under("upgrade") for problem in _upgrade_problems(card.upgrade, effects))
        if fault := upgraded_effects_fault(card.effects, card.upgrade.effects, effects):
            yield Problem(fault, ("upgrade", "effects"))


def upgraded_effects_fault(own: Effects, upgraded: Effects | None, effects: EffectTranslator) -> str | None:
    """What is wrong if the upgrade changes an effect that has no key such as `upgradedDamage`, or None."""
    sides = (own, upgraded)
    if not effects.layout.upgrade_keys or not all(map(_is_readable, sides)):
        return None
    before, after = (effects.write([ANY_EFFECT.to_json(effect) for effect in side or ()]) for side in sides)
    keys = [key for key in before | after if before.get(key) != after.get(key) and not effects.layout.upgrades(key)]
    return f"the game's file has no key for an upgraded {' or '.join(keys)}" if keys else None


def _is_readable(listed: object) -> bool:
    return isinstance(listed, tuple) and all(
        isinstance(effect, EffectDefinition) and isinstance(effect.type, str) for effect in listed
    )


def _upgrade_problems(upgrade: UpgradeDefinition, effects: EffectTranslator) -> Iterator[Problem]:
    layout, changed = effects.layout, upgrade.fields.given
    given = {part: getattr(upgrade, part) for part in ("name", "description", "cost", "rarity")} | changed
    for name, value in given.items():
        if value is None:
            continue
        game_key = layout.keys.get(name) if name in PARTS else layout.spelling["field"].theirs(name)
        if not layout.upgrades(game_key):
            yield _no_place(name)
    if layout.has("target") and (fault := _target_fault(changed.get("target"), layout)):
        yield Problem(fault, ("target",))
    yield from effect_problems(upgrade.effects, effects)


def _target_fault(target: object, layout: Layout) -> str | None:
    known = layout.spelling["target"].all
    if not isinstance(target, str) or target in known:
        return None
    return f"the game has no target that means {target}" + (f": use {' or '.join(known)}" if known else "")


def effect_problems(listed: Effects | None, effects: EffectTranslator) -> Iterator[Problem]:
    """A problem for each effect that the game's file has no room or no keys for."""
    if not isinstance(listed, tuple):
        return
    layout = effects.layout
    seen = Counter[str]()
    not_flat = 0
    for index, effect in enumerate(listed):
        if not isinstance(effect, EffectDefinition) or not isinstance(effect.type, str):
            continue
        is_flat = effect.type in effects.flat
        seen[effect.type] += 1
        if not is_flat:
            not_flat += 1
        is_object = not is_flat and not layout.slot_types and layout.effect_form in ("list", "json")
        if seen[effect.type] > 1 and (is_flat or (layout.effect_form == "map" and not layout.slot_types)):
            fault: str | None = f"the game's file has one {effect.type} for a card, so add the two together"
        elif is_flat and effects.is_nothing(effect.type, effect.value):
            fault = f"the game reads {effect.type} {effect.value} as no effect, so remove it"
        elif not is_flat and "effects" not in layout.keys and not_flat > len(layout.slot_types):
            fault = f"the game's file has room for {count(len(layout.slot_types), 'effect')} on a card"
        elif is_object:
            fault = _object_fault(effect, effects)
        else:
            fault = _pair_fault(effect, is_flat=is_flat)
        if fault:
            yield Problem(fault, ("effects", index, "type"))


def _pair_fault(effect: EffectDefinition, *, is_flat: bool) -> str | None:
    """What is wrong with an effect that the file keeps as just a type and a value, or None."""
    if effect.duration or effect.params.without(() if is_flat else (OTHER_VALUE,)):
        return f"the game's file has only a value for {effect.type}, with no duration, target or parameter"
    return _two_values_fault(effect)


def _object_fault(effect: EffectDefinition, effects: EffectTranslator) -> str | None:
    if effect.value and not effects.value_key(effect.type):
        return "the game's file has no place for an effect's value"
    if effect.duration and "duration" not in effects.layout.effect_keys:
        return "the game's file has no place for an effect's duration"
    return _two_values_fault(effect)


def _two_values_fault(effect: EffectDefinition) -> str | None:
    if effect.value and effect.params.given.get(OTHER_VALUE) is not None:
        return "the game's file has one key for the value and the other value, so leave the value at 0"
    return None

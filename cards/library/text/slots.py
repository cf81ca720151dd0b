"""What goes into the slots of an effect's sentence."""

import re
from dataclasses import replace

from ..definitions import TARGETS, EffectDefinition, Target, label
from ..effects import EFFECTS, EffectKind
from ..fields import Choice, Field
from ..frozen import Values, json_text
from ..problems import count
from ..rulebook import CardReference, Rulebook, Rules, rulebook_for

TO: dict[str, str] = {Target.SELF: " to yourself", Target.ALL_ENEMIES: " to all enemies", Target.SINGLE_ENEMY: ""}
WHOSE: dict[str, str] = {Target.SELF: "your", Target.ALL_ENEMIES: "every enemy's", Target.SINGLE_ENEMY: "the enemy's"}
_UNKNOWN = EffectKind(helpful=False, sentence="", nouns="")


def kind_of(effect: EffectDefinition, rules: Rules) -> EffectKind:
    """The effect's kind. A type that the rulebook lacks is worded as the built-in one, or else by its name."""
    if kind := rulebook_for(rules).effects.get(effect.type) or EFFECTS.get(effect.type):
        return kind
    name = label(effect.type).replace("{", "{{").replace("}", "}}")
    return replace(_UNKNOWN, sentence=f"{name} {{value}}.")


def template_of(effect: EffectDefinition, rules: Rules) -> str:
    kind = kind_of(effect, rules)
    return kind.timed_sentence if effect.duration and kind.timed_sentence else kind.sentence


def aim_of(effect: EffectDefinition, card_target: str, rules: Rules) -> str:
    """The target that the effect reaches on a card with that target."""
    rulebook = rulebook_for(rules)
    if rulebook.allows("effect_targets") and (own := effect.params.given.get("target")) in TARGETS:
        return str(own)
    return Target.SELF if rulebook.allows("mixed_targets") and kind_of(effect, rules).helpful else card_target


def slot_values(effect: EffectDefinition, card_target: str, rules: Rules) -> dict[str, object]:
    """What stands for each name that the effect's sentence may have, such as `value` or `to`."""
    aim, given = aim_of(effect, card_target, rules), effect.params.given
    values: dict[str, object] = {
        "value": effect.value,
        "duration": effect.duration,
        "turns": count(effect.duration, "turn").replace(",", ""),
        "to": TO.get(aim, ""),
        "whose": WHOSE.get(aim, WHOSE[Target.SINGLE_ENEMY]),
    }
    for field in kind_of(effect, rules).params:
        value = given.get(field.key)
        values[field.key] = worded(field, field.when_absent if value is None else value, rulebook_for(rules))
    return values


def worded(field: Field, value: object, rulebook: Rulebook) -> object:
    """The value as a player reads it: `Iron Wave` for the card `iron_wave`, and a status by its name."""
    if isinstance(value, Values):
        return json_text(value.to_json())
    if isinstance(field, CardReference) and isinstance(value, str):
        return " ".join(word[:1].upper() + word[1:] for word in re.split(r"[_-]+", value)).strip()
    if isinstance(field, Choice) and isinstance(value, str):
        names = {status.id: status.name for status in rulebook.whole.statuses}
        return names.get(value) or (label(value) if value.isupper() else value)
    return value

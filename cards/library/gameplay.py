"""Keys that are equal for two cards, or two effects, when the game cannot tell their own values apart."""

from collections.abc import Hashable, Mapping
from typing import Any

from .battle import record
from .definitions import CardDefinition, EffectDefinition
from .frozen import Values, same_json
from .rulebook import Rules, rulebook_for
from .rulebook.effect_lists import effect_types_of
from .rulebook.layout import AS_WRITTEN


def fields_key(card: CardDefinition, rules: Rules) -> Hashable:
    """The card's own fields that reach the game and are not at their default."""
    if not card.fields:
        return None
    public = rulebook_for(rules).for_the_game(card).fields
    return _without_defaults(public.without([AS_WRITTEN]), record(rules).defaults)


def effect_key(effect: EffectDefinition, rules: Rules) -> Hashable:
    params = None
    if effect.params:
        declared = effect_types_of(rulebook_for(rules)).records.get(effect.type)
        params = _without_defaults(effect.params, declared.defaults if declared else {})
    return effect.type, effect.value, effect.duration, params


def _without_defaults(values: Values, defaults: Mapping[str, Any]) -> Values | None:
    given = {key: value for key, value in values.given.items() if value is not None}
    usual = [key for key, value in given.items() if value == defaults.get(key) and same_json(value, defaults[key])]
    return Values(given).without(usual) or None

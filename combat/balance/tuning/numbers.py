"""The numbers on a battle card, and the card with one of them changed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cards.library import CardDefinition, limits
from cards.library.definitions import label
from cards.library.fields import Number
from cards.library.frozen import Values
from cards.library.rulebook import Rulebook
from cards.library.text import check_text, correct_text, follow_effects

COST, VALUE, DURATION = "cost", "value", "duration"
FIRST_VALUE = "effects[0].value"


@dataclass(frozen=True)
class CardNumber:
    #: An attribute, a parameter or one of the rulebook's own fields.
    key: str
    #: The place of its effect, or None for a number of the card itself.
    effect: int | None
    label: str
    value: int
    least: int
    most: int = limits.NUMBER
    #: The game does not go by it, as with the value of a status that is only on or off.
    ignored: bool = False

    @property
    def path(self) -> str:
        return self.key if self.effect is None else f"effects[{self.effect}].{self.key}"

    def set_on(self, card: CardDefinition, value: int, rulebook: Rulebook) -> CardDefinition:
        """The card with this number at that value, and with a text that says so."""
        if self.effect is None:
            if self.key == COST:
                return replace(card, cost=value)
            return replace(card, fields=card.fields.updated({self.key: value}))
        effect = card.effects[self.effect]
        if self.key == VALUE:
            effect = replace(effect, value=value)
        elif self.key == DURATION:
            effect = replace(effect, duration=value)
        else:
            effect = replace(effect, params=effect.params.updated({self.key: value}))
        effects = (*card.effects[: self.effect], effect, *card.effects[self.effect + 1 :])
        text = follow_effects(card.description, card.effects, effects, rulebook)
        if not any(check_text(card.description, card.effects, rulebook)):  # So all that is wrong now is this number.
            text = correct_text(text, effects, rulebook)
        return replace(card, effects=effects, description=text)


def numbers_on(card: CardDefinition, rulebook: Rulebook) -> dict[str, CardNumber]:
    """By path, such as `cost` or `effects[0].value`."""
    numbers = [CardNumber(COST, None, "Cost", card.cost, min(card.cost, 0)), *_of_effects(card, rulebook)]
    read = {key for script in rulebook.mechanics.scripts for key in script.attributes}
    numbers += _declared((field for field in rulebook.fields if field.key in read), card.fields, None, "")
    return {number.path: number for number in numbers}


def main_number(card: CardDefinition, rulebook: Rulebook) -> CardNumber:
    """The first value or duration that the game goes by, or else the cost."""
    numbers = numbers_on(card, rulebook)
    for number in numbers.values():
        if number.effect is not None and number.key in (VALUE, DURATION) and not number.ignored:
            return number
    return numbers[COST]


def _of_effects(card: CardDefinition, rulebook: Rulebook) -> Iterator[CardNumber]:
    for place, effect in enumerate(card.effects):
        kind, name = rulebook.effects[effect.type], label(effect.type)
        if sum(other.type == effect.type for other in card.effects) > 1:
            name = f"{name} (effect {place + 1})"
        yield CardNumber(VALUE, place, name, effect.value, kind.least, kind.most, ignored=not kind.scales)
        if effect.duration:
            yield CardNumber(DURATION, place, f"{name} duration", effect.duration, 1)
        yield from _declared(iter(kind.params), effect.params, place, name)


def _declared(fields: Iterator[object], values: Values, effect: int | None, owner: str) -> Iterator[CardNumber]:
    for field in fields:
        if isinstance(field, Number) and isinstance(value := values.get(field.key, field.default), int):
            name = f"{owner} {field.key}" if owner else label(field.key)
            yield CardNumber(field.key, effect, name, value, field.least, field.most)

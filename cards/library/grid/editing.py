"""What typing over a card's cells does to it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..battle import record
from ..definitions import CARD_KEYS, UPGRADE_KEYS, CardDefinition, EffectDefinition, Effects
from ..fields import Choice, Field, Flag, Number, Text, Unreadable
from ..frozen import Values
from ..layouts.effects import with_implied_target
from ..problems import Problem, Refused, show
from ..repairs import Fields
from ..rulebook import Rulebook
from ..rulebook.effect_lists import EffectList
from ..search import Key, Kind
from ..search.meaning import loosely
from ..text import check_text, follow_effects, rewrite_text
from ..values import unix_lines

#: The plus of `3 + 3`, and not that of `+3`.
_PLUS = re.compile(r"(?<=\d)\s*\+")


def edited_card(card: Any, typed: Mapping[Key, str], rulebook: Rulebook) -> Any:
    """The card with these cells, and with rules text that follows its effects unless that was typed too.

    Raises Refused, with each cell that cannot be read. The card as a whole is still to be validated.
    """
    edited = card
    problems = []
    # The card before its upgrade, which may inherit from it, and a whole list of effects before one of their values.
    for key in sorted(typed, key=lambda key: (key.of_upgrade, bool(key.effect))):
        try:
            edited = _with_cell(edited, key, key.in_digits(typed[key]), rulebook)
        except Unreadable as error:
            problems.append(Problem(str(error), (key.name,)))
    if problems:
        raise Refused(problems)
    if not isinstance(card, CardDefinition):
        return edited
    return _with_text_in_step(card, with_implied_target(edited, rulebook), {key.name for key in typed}, rulebook)


def _with_text_in_step(old: CardDefinition, new: CardDefinition, typed: set[str], rulebook: Rulebook) -> CardDefinition:
    """The new card, with each description that is not among the `typed` keys following its effects."""
    if "description" not in typed:
        new = replace(new, description=_text_in_step(old, new, rulebook))
    if not (old.upgrade and new.upgrade) or "upgrade.description" in typed:
        return new
    if new.upgrade.description is None and new.upgrade.effects is None:  # It inherits both.
        return new
    was, now = old.upgraded(), new.upgraded()
    if "description" in typed and was.effects == now.effects:
        return new
    text = _text_in_step(was, now, rulebook)
    return new if text == now.description else replace(new, upgrade=replace(new.upgrade, description=text))


def kept_value(key: Key, text: str) -> Any:
    """The value of a cell for what is kept beside the card, such as its notes. Raises Unreadable."""
    if key.kind is Kind.FLAG:
        return bool(text.strip()) and Flag(key.name).from_cell(text)
    text = unix_lines(text).strip()
    # A name that is known in other letters is that one, and any other is new.
    if text in key.choices:
        return text
    return next((choice for choice in key.choices if choice.casefold() == text.casefold()), text)


def text_warnings(old: Any, new: Any, rulebook: Rulebook) -> Iterator[str]:
    """Where the text and the effects of a valid card disagree after an edit to either."""
    if not isinstance(new, CardDefinition):
        return
    sides = [(old, new)]
    if new.upgrade:
        sides.append((old.upgraded(), new.upgraded()))
    for was, now in sides:
        if now.description.strip() and (was.description, was.effects) != (now.description, now.effects):
            yield from (f"{now.name}: {each.message}" for each in check_text(now.description, now.effects, rulebook))


def _with_cell(card: Any, key: Key, text: str, rulebook: Rulebook) -> Any:
    if key.declared:
        name = key.declared.key
        value = _read(key.declared, text, may_inherit=key.of_upgrade and rulebook.allows("partial_upgrades"))
    else:
        name, value = "effects", _with_values(key.side(card).effects, key.effect, text)
        _check(record(rulebook).by_key["effects"], value)
    if key.of_upgrade:
        upgrade = card.upgrade
        changes = {name: value} if name in UPGRADE_KEYS else {"fields": _with_field(upgrade.fields, name, value)}
        return replace(card, upgrade=replace(upgrade, **changes))
    if isinstance(card, CardDefinition) and name not in CARD_KEYS:
        return replace(card, fields=_with_field(card.fields, name, value))
    return replace(card, **{key.declared.attribute if key.declared else name: value})


def _with_field(fields: Values, name: str, value: Any) -> Values:
    return fields.without({name}) if value is None else fields.updated({name: value})


def _read(field: Field, text: str, *, may_inherit: bool = False) -> Any:
    """The value of a cell, read as a spreadsheet's is. A blank one takes an optional field off the card."""
    if not text.strip():
        if may_inherit or not field.required:
            return None
        if isinstance(field, Text):
            return ""
        if isinstance(field, EffectList):
            return ()
        raise Unreadable("cannot be blank")
    if isinstance(field, Choice):
        text = _completed(text.strip(), field.choices)
    notes: list[Problem] = []
    data = field.from_cell(text if isinstance(field, Text) else text.strip())
    value = field.read(Fields({field.key: data}, (field.key,), notes))
    _check(field, value, *notes)
    return value


def _check(field: Field, value: Any, *notes: Problem) -> None:
    # Whether the card may go without effects is for its own validation to say, as a draft may.
    problems = [] if isinstance(field, EffectList) and value == () else field.problems(value)
    if errors := [replace(problem, path=problem.path[2:]) for problem in (*notes, *problems) if problem.is_error]:
        raise Unreadable("; ".join(map(str, errors)))


def _completed(text: str, choices: tuple[str, ...]) -> str:
    """The one choice that the text names, or begins. Else the text, for the field to refuse."""
    if text in choices:
        return text
    wanted = loosely(text)
    found = [choice for choice in choices if loosely(choice) == wanted]
    found = found or [choice for choice in choices if wanted and loosely(choice).startswith(wanted)]
    return found[0] if len(found) == 1 else text


def _with_values(effects: Effects, effect_type: str, text: str) -> Effects:
    """The effects with new values for those of one type. A blank takes them away, and a first value adds one."""
    if not text.strip():
        return tuple(effect for effect in effects if effect.type != effect_type)
    number = Number("value", least=-Number.most)
    values = [_read(number, part) for part in _PLUS.split(text)]
    had = sum(effect.type == effect_type for effect in effects)
    if not had:  # A column of sums, as a spreadsheet has it, says 0 for a card without the effect.
        return (*effects, *(EffectDefinition(effect_type, value) for value in values if value))
    if len(values) != had:
        example = " + ".join([str(values[0])] * had)
        times = "once" if had == 1 else f"{had} times"
        raise Unreadable(f"the card has this effect {times}, so write it like {example}, got {show(text)}")
    return tuple(replace(effect, value=values.pop(0)) if effect.type == effect_type else effect for effect in effects)


def _text_in_step(old: CardDefinition, new: CardDefinition, rulebook: Rulebook) -> str:
    """The old description, made to fit the new effects.

    New values replace the old ones where they stand. Any other change of effects rewrites the rules sentences.
    """
    if old.effects == new.effects or not old.description.strip():
        return old.description
    if [replace(effect, value=0) for effect in old.effects] == [replace(effect, value=0) for effect in new.effects]:
        return follow_effects(old.description, old.effects, new.effects, rulebook)
    return rewrite_text(old.description, new.effects, new.target, rulebook)

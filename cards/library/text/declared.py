"""Finds a rulebook's own sentences in written text, and compares what stands in their slots with the effects."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..definitions import TARGETS, EffectDefinition, Effects
from ..effects import EffectKind
from ..rulebook import CardReference, Rulebook
from ..rulebook.sentences import Slot, filled
from .claims import number_in
from .mismatch import Mismatch, Replacement
from .slots import kind_of, slot_values, template_of
from .templates import ARTICLES, NUMBER, Template, templates
from .vocabulary import vocabulary_for
from .writing import sentence_for


@dataclass
class Reading:
    """What the declared sentences settle. The rest is left to the check of free prose."""

    #: The text with blanks in place of those sentences, so that every position stays.
    rest: str
    unstated: list[EffectDefinition]
    mismatches: list[Mismatch] = field(default_factory=list)


def read_declared(text: str, effects: Effects, rulebook: Rulebook) -> Reading:
    words = vocabulary_for(rulebook)
    reading = Reading(text, list(effects))
    # The longest first, as one sentence may be a part of another.
    longest_first = sorted(effects, key=lambda effect: -len(sentence_for(effect, "", rulebook)))
    unread = text  # Also without the built-in effects' own sentences, which no template may take.
    for effect in longest_first:
        if span := _span_of_own_sentence(unread, effect, rulebook):
            unread = blanked(unread, *span)
            if effect.type in words.declared:
                reading.rest = blanked(reading.rest, *span)
                reading.unstated.remove(effect)
    for template in templates(rulebook):
        for match in template.pattern.finditer(unread):
            alike = [effect for effect in reading.unstated if effect.type == template.type]
            if fitting := [effect for effect in alike if template_of(effect, rulebook) == template.sentence]:
                effect = min(fitting, key=lambda effect: len(list(_slot_mismatches(template, match, effect, rulebook))))
                reading.unstated.remove(effect)
                reading.mismatches += _slot_mismatches(template, match, effect, rulebook)
            elif alike or words.mentioned(match[0]) & {effect.type for effect in reading.unstated}:
                continue  # "Deal 3 damage 4 times" is also a way to write four DAMAGE effects.
            elif template.is_promise(match):
                reading.mismatches.append(_surplus(template.type, effects))
            else:
                continue
            unread, reading.rest = blanked(unread, *match.span()), blanked(reading.rest, *match.span())
    return reading


def blanked(text: str, start: int, end: int) -> str:
    return text[:start] + " " * (end - start) + text[end:]


def _span_of_own_sentence(text: str, effect: EffectDefinition, rulebook: Rulebook) -> tuple[int, int] | None:
    """Where the text has the very sentence that would be written for the effect, on a card with any target."""
    for sentence in sorted({sentence_for(effect, target, rulebook) for target in TARGETS}, key=len, reverse=True):
        start = text.find(sentence)
        while start >= 0:
            end = start + len(sentence)
            if not re.fullmatch(r"[\w-]\w", text[start - 1 : start + 1]) and not text[end - 1 : end + 1].isdigit():
                return start, end
            start = text.find(sentence, start + 1)
    return None


def _surplus(effect_type: str, effects: Effects) -> Mismatch:
    if any(effect.type == effect_type for effect in effects):
        return Mismatch(f"the text gives {effect_type} more often than the card has it")
    return Mismatch(f"the text promises {effect_type}, but the card has no such effect")


def _slot_mismatches(
    template: Template, match: re.Match[str], effect: EffectDefinition, rules: Rulebook
) -> Iterator[Mismatch]:
    """A mismatch for each value that the sentence gives otherwise. Its fix also mends "card" and "cards"."""
    values = slot_values(effect, "", rules)
    kind = kind_of(effect, rules)
    parameters = {field.key for field in kind.params}
    unchecked = {"to", "whose"} - parameters
    for name in dict.fromkeys(slot.name for slot in template.slots if slot.name not in unchecked):
        places = [(group, slot) for group, slot in enumerate(template.slots, 1) if slot.name == name]
        group, slot = next(((group, slot) for group, slot in places if not slot.words), places[0])
        if _agrees(match[group], filled(slot, values[name]), name, kind):
            continue
        if name == "value":
            fact = f"{effect.type} is {effect.value}"
        elif name in ("turns", "duration") and name not in parameters:
            fact = f"{effect.type} lasts {effect.duration}"
        else:
            fact = f"{effect.type}'s {name} is {filled(Slot(name), values[name]) or 'empty'}"
        fixes = tuple(Replacement(*match.span(group), filled(slot, values[name])) for group, slot in places)
        said = match[group].strip() or "nothing"
        yield Mismatch(f"the text says {said}, but {fact}", replacements=fixes)


def _agrees(written: str, right: str, name: str, kind: EffectKind) -> bool:
    if re.fullmatch(rf"(?:{NUMBER})(?: turns?)?", written, re.IGNORECASE):
        number = written.split()[0]
        return str(1 if number.lower() in ARTICLES else number_in(number)) == right.partition(" ")[0]
    said, meant = (re.sub(r"[\W_]+", "", words.casefold()) for words in (written, right))
    if any(isinstance(each, CardReference) and each.key == name for each in kind.params):
        # The text has the card's name, of which an id such as `c017` tells nothing.
        return any(map(str.isdigit, meant)) or said in meant or meant in said
    return said == meant


def followed(text: str, old: Effects, new: Effects, rulebook: Rulebook) -> tuple[list[Replacement], str]:
    """The replacements that make declared sentences follow their effects, and the text with those blanked out.

    Only a sentence that was right about the old effect follows.
    """
    pairs, changes = list(zip(old, new, strict=True)), []
    for template in templates(rulebook):
        for match in template.pattern.finditer(text):
            for before, after in pairs:
                if before.type == template.type and not any(_slot_mismatches(template, match, before, rulebook)):
                    changes += [
                        fix
                        for wrong in _slot_mismatches(template, match, after, rulebook)
                        for fix in wrong.replacements
                    ]
                    pairs.remove((before, after))
                    text = blanked(text, *match.span())
                    break
    return changes, text

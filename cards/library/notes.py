"""Patch notes in Markdown: what changed in a player's words, then what a programmer must know."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from .definitions import CardDefinition, EffectDefinition, Effects, label
from .diff import differences
from .problems import count, printable
from .shapes import Definition, Shape, to_json

NOTHING = "No cards changed.\n"
_WORDING = {"description": "new wording", "lore": "new lore", "texturePath": "new picture"}
_AMOUNTS = {"HEAL": "healing", "PIERCE": "piercing damage", "FORTIFY": "armour", "ENERGY_GAIN": "energy"}


def patch_notes(
    shape: Shape[Any], old: Sequence[Definition], new: Sequence[Definition], renamed: Mapping[str, str]
) -> str:
    """One ruleset's section, or nothing. `renamed` gives the old id of each card whose id changed."""
    remaining = {card.id: card for card in old}
    pairs = {new_id: remaining.pop(old_id) for new_id, old_id in renamed.items()}
    pairs |= {card.id: remaining.pop(card.id) for card in new if card.id in remaining and card.id not in pairs}
    added, removed = [card for card in new if card.id not in pairs], list(remaining.values())
    sections = {
        "New": [_text(f"{card.name}: {card.description}" if card.description else card.name) for card in added],
        "Changed": [_text(line) for card in new if card.id in pairs for line in _changes(pairs[card.id], card)],
        "Removed": [_text(card.name) for card in removed],
        "For programmers": [
            *(f"Added id {_code(card.id)}" for card in added),
            *(f"Removed id {_code(card.id)}" for card in removed),
            *(f"Renamed id {_code(old_id)} → {_code(new_id)}" for new_id, old_id in renamed.items()),
        ],
    }
    body = "".join(
        f"### {title}\n\n" + "".join(f"- {line}\n" for line in lines) + "\n"
        for title, lines in sections.items()
        if lines
    )
    return body and f"## {shape.label.capitalize()} cards\n\n{body}"


def _changes(old: Definition, new: Definition) -> Iterator[str]:
    if old == new:
        return
    phrases = _phrases(old, new)
    if not (isinstance(old, CardDefinition) and isinstance(new, CardDefinition)):
        old_upgrade = new_upgrade = None
    else:
        old_upgrade, new_upgrade = (card.upgrade and card.upgraded() for card in (old, new))
    if new_upgrade and not old_upgrade:
        phrases.append(f"can now be upgraded ({new_upgrade.description})")
    if old_upgrade and not new_upgrade:
        phrases.append("can no longer be upgraded")
    if phrases:
        yield f"{new.name}: {', '.join(phrases)}"
    if old_upgrade and new_upgrade and (own := _phrases(old_upgrade, new_upgrade, inherited=False)):
        yield f"{new_upgrade.name} (upgrade): {', '.join(own)}"


def _phrases(old: Any, new: Any, *, inherited: bool = True) -> list[str]:
    play: list[str] = []
    wording: list[str] = []
    skipped = ("id",) if inherited else ("id", "type", "target", "lore", "texturePath")
    for change in differences(to_json(old), to_json(new)):
        if change.field in skipped or change.field.startswith("upgrade."):
            continue
        if change.field == "effects":
            play += _effect_phrases(old.effects, new.effects)
        elif change.field == "name":
            play.append(f"renamed from {old.name}")
        elif change.field in _WORDING:
            wording.append(_WORDING[change.field])
        else:
            play.append(f"{change.field} {_spoken(change.before)} → {_spoken(change.after)}")
    return play or wording  # Text follows the numbers, so it is news only by itself.


def _effect_phrases(old: Effects, new: Effects) -> Iterator[str]:
    if sorted(old, key=str) == sorted(new, key=str):
        yield f"effects now apply in the order {', '.join(map(_amount, new))}"
        return
    matcher = SequenceMatcher(None, [effect.type for effect in old], [effect.type for effect in new])
    for step, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        before, after = old[old_start:old_end], new[new_start:new_end]
        if step != "equal":
            yield from (f"loses {_whole(effect)}" for effect in before)
            yield from (f"gains {_whole(effect)}" for effect in after)
            continue
        for was, now in zip(before, after, strict=True):
            if was.value != now.value:
                yield f"{_amount(now)} {was.value} → {now.value}"
            if was.duration != now.duration:
                yield f"{_amount(now)} duration {was.duration} → {now.duration}"


def _amount(effect: EffectDefinition) -> str:
    return _AMOUNTS.get(effect.type) or _spoken(effect.type)


def _whole(effect: EffectDefinition) -> str:
    return f"{_amount(effect)} {effect.value}" + (f" for {count(effect.duration, 'turn')}" if effect.duration else "")


def _spoken(value: object) -> str:
    return "none" if value is None else label(str(value)).lower().replace(";", " and")


def _text(text: str) -> str:
    """Users' text on one line, with nothing that Markdown would act on."""
    escaped = re.sub(r"[\\`*_\[\]<>&~|]|^[#+-]", r"\\\g<0>", printable(" ".join(text.split())))
    return re.sub(r"^([0-9]+)([.)])", r"\1\\\2", escaped)


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {printable(text)} {fence}" if "`" in text else f"`{printable(text)}`"

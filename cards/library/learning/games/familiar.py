"""Gives a game's effect types and statuses the sentences and scripts of their namesakes in `deckbuilder`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...definitions import label
from ...frozen import Values, frozen, json_text, thawed
from ...layouts.exact import loads
from ...rulebook import EffectDeclaration, FieldDeclaration, Rulebook, StatusDeclaration
from ...rulebook.declarations import PARAMETER
from ...rulebook.rulebook import built_in
from .words import WORDS, constant, core_of, group_of, is_in, mentions

_MODEL = built_in("deckbuilder").whole
_STATUSES = {status.id: status for status in _MODEL.statuses}
_STATUSES["STRENGTH"] = StatusDeclaration(
    "STRENGTH", text="Its attacks deal {stacks} more damage.", modify=Values({"attack_dealt": {"add": "stacks"}})
)
#: The effects that another can work like. Those with parameters would need the game's names for them.
MODELS = {effect.type: effect for effect in _MODEL.effects if effect.script and not effect.params}
APPLIES = "APPLY_STATUS"
_EVERY_ENEMY, _EACH_ENERGY = "all, aoe, enemies, area", "x, per energy, x cost, x times"


def model_for(name: str) -> str | None:
    """The one of MODELS that an effect of this name plainly is."""
    core = core_of(name)
    bare = [word for word in core if not is_in(_EVERY_ENEMY, word) and word != "x"]
    if group_of(WORDS["effects"], "_".join(bare)) == "DAMAGE":
        return "DAMAGE"
    return group_of(WORDS["effects"], "_".join(core)) or (name if name in MODELS else None)


def status_like(status_id: str, spelt: object) -> StatusDeclaration:
    """The status, with the behaviour of its namesake if it has one."""
    model = group_of(WORDS["effects"], spelt) or ""
    known = _STATUSES.get(WORDS["statuses"].get(model) or (model if model == "STRENGTH" else status_id))
    return _renamed(known, status_id) if known and known.id != "HEAL" else _unknown(status_id)


def _unknown(status_id: str) -> StatusDeclaration:
    return StatusDeclaration(status_id, label(status_id), guess=True)


def _renamed(status: StatusDeclaration, status_id: str) -> StatusDeclaration:
    def scripts(held: Values) -> Any:
        return frozen(loads(re.sub(rf"\b{status.id}\b", status_id, json_text(thawed(held)))))

    name = label(status_id)
    text = status.text and status.text.replace(status.name or name, name)
    return replace(status, id=status_id, name=name, text=text, on=scripts(status.on), guess=True)


def _is_timed(status: StatusDeclaration) -> bool:
    """Whether the value that applies it is a number of turns, as for Weak, and not of stacks."""
    return status.stacking == "extend"


def applying(effect: EffectDeclaration, key: str, statuses: Iterable[StatusDeclaration]) -> EffectDeclaration:
    """The effect as one that applies the status in its parameter `key`."""
    turns = "duration if duration else value" if effect.duration != "never" else "value"
    script = [f"apply(target, {key}, value{', duration' if effect.duration != 'never' else ''})"]
    if timed := " or ".join(f"{key} == {status.id}" for status in statuses if _is_timed(status)):
        script = [f"if {timed}:", f"    apply(target, {key}, 1, {turns})", "else:", f"    {script[0]}"]
    amount = "" if effect.value.ignored else "{value} "
    return replace(effect, text=f"Apply {amount}{{{key}}}{{to}}.", script=tuple(script), guess=True)


def forgotten(effect: EffectDeclaration) -> EffectDeclaration:
    """The effect without what was guessed about it."""
    if not effect.guess:
        return effect
    return EffectDeclaration(
        effect.type, effect.helpful, duration=effect.duration, value=effect.value, params=effect.params
    )


def working_like(effect: EffectDeclaration, model_name: str) -> tuple[EffectDeclaration, list[StatusDeclaration]]:
    """The effect with that model's sentence and script, and the statuses that those need."""
    model = MODELS[model_name]
    known = replace(effect, helpful=model.helpful, nouns=model.nouns, verbs=model.verbs, guess=True)
    if model_name == "DAMAGE":
        return _damage(known), []
    if not model.helpful and (status_id := WORDS["statuses"].get(model_name)):
        own_id = constant("_".join(core_of(effect.type)), "STATUS", ()) if model_for(effect.type) else model_name
        status = _renamed(_STATUSES[status_id], own_id)
        return _inflicting(known, status), [status]
    script = "heal(me, value)" if model_name == "HEAL" else model.script
    known = replace(known, text=model.text, script=script, requires=model.requires, on=model.on)
    return known, list(_named_in(f"{script}{thawed(model.on)}", set()))


def _named_in(scripts: str, seen: set[str]) -> Iterator[StatusDeclaration]:
    for name in re.findall(r"\b[A-Z_]{3,}\b", scripts):
        if name in _STATUSES and name not in seen:
            seen.add(name)
            yield replace(_STATUSES[name], guess=True)
            yield from _named_in(str(thawed(_STATUSES[name].on)), seen)


def _inflicting(effect: EffectDeclaration, status: StatusDeclaration) -> EffectDeclaration:
    name = (status.name or status.id).replace("{", "").replace("}", "")
    if not _is_timed(status):
        text, script = f"Apply {{value}} {name}{{to}}.", f"apply(target, {status.id}, value, duration)"
    elif effect.duration == "always":
        text, script = f"Apply {name}{{to}} for {{turns}}.", f"apply(target, {status.id}, 1, duration)"
    else:
        text = f"Apply {{value}} {name}{{to}}."
        script = f"apply(target, {status.id}, 1, duration if duration else max(1, value))"
    return replace(effect, text=text, script=script, nouns=tuple(dict.fromkeys((name.lower(), *effect.nouns))))


def _damage(effect: EffectDeclaration) -> EffectDeclaration:
    """Plain damage, or that to every enemy, several times or once for each energy, as its name and keys say."""
    hits = next((each.key for each in effect.params if each.kind == "number" and is_in(WORDS["repeats"], each.key)), "")
    each_energy = next(
        (each.key for each in effect.params if each.kind == "flag" and is_in(_EACH_ENERGY, each.key)), ""
    )
    to_all = mentions(_EVERY_ENEMY, effect.type)
    text = "Deal {value} damage" + (" to all enemies" if to_all else "{to}")
    times = f"max(1, {hits})" if hits else "1"
    params = tuple(replace(each, default=1) if each.key == hits else each for each in effect.params)
    if hits:
        text += f" {{{hits}}} {{{hits}:time|times}}"
    if mentions("x", effect.type):
        text, times = f"{text} once for each Energy spent", "spent"
    elif each_energy:
        text += f"{{{each_energy}: once for each Energy spent|}}"
        times = f"spent if {each_energy} else {times}"
    script = ["for enemy in enemies:", "    attack(enemy, value)"] if to_all else ["attack(target, value)"]
    if times != "1":
        script = [f"for _ in range({times}):", *(f"    {line}" for line in script)]
    return replace(effect, text=f"{text}.", script=tuple(script), params=params, helpful=to_all)


def keywords_for(rulebook: Rulebook, items: Mapping[str, set[str]], x_costs: Iterable[int]) -> dict[str, str]:
    """The keywords that the game's flags, lists and costs plainly stand for. `items` has what each list holds."""
    tests: dict[str, list[str]] = {keyword: [] for keyword in WORDS["keywords"]}
    for field in (field for field in rulebook.whole.fields if re.fullmatch(PARAMETER, field.key)):
        if field.kind == "flag" and (keyword := group_of(WORDS["keywords"], field.key)):
            tests[keyword].append(f"card.{field.key}")
        elif is_playable_flag(field):
            tests["unplayable"].append(f"not card.{field.key}")
        for item in sorted(items.get(field.key, ()) if field.kind == "list" else ()):
            if item.isalpha() and mentions("keywords, keyword, tags, flags", field.key):
                tests.get(group_of(WORDS["keywords"], item) or "", []).append(f"'{item}' in card.{field.key}")
    tests["all_energy"] += (f"card.cost == {cost}" for cost in x_costs)
    tests["vanish"] = ["card.type == 'POWER'"] if "POWER" in rulebook.types else []
    return {keyword: " or ".join(found) for keyword, found in tests.items() if found}


def is_playable_flag(field: FieldDeclaration) -> bool:
    return field.kind == "flag" and is_in("playable, is playable, can play", field.key)

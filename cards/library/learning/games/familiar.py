"""Gives a game's effect types and statuses the sentences and scripts of their namesakes in `deckbuilder`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ...definitions import label
from ...fields import Number
from ...frozen import Values, frozen, json_text, thawed
from ...layouts.exact import Json, loads
from ...rulebook import EffectDeclaration, FieldDeclaration, Rulebook, StatusDeclaration
from ...rulebook.declarations import PARAMETER
from ...rulebook.rulebook import built_in
from ..lessons import Lesson, Topic
from .words import WORDS, constant, core_of, group_of, is_in, mentions

_MODEL = built_in("deckbuilder").whole
_STATUSES = {status.id: status for status in _MODEL.statuses}
_STATUSES["STRENGTH"] = StatusDeclaration(
    "STRENGTH", text="Its attacks deal {stacks} more damage.", modify=Values({"attack_dealt": {"add": "stacks"}})
)
#: The effects that another can work like. Those with parameters would need the game's names for them.
MODELS = {effect.type: effect for effect in _MODEL.effects if effect.script and not effect.params}
APPLIES = "APPLY_STATUS"
_HITS = "hits, hit count, times, repeat, repeats, attack count, attack times, multi hit, 攻击次数"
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


def repeated_by_card(effect: EffectDeclaration, rulebook: Rulebook) -> EffectDeclaration:
    """Damage that is dealt as often as the card says: by a field such as `hits`, or once for each energy of X.

    X is left alone in a game that says on its effects which of them X repeats.
    """
    fields = (each for each in rulebook.public.fields if isinstance(each, Number) and re.fullmatch(PARAMETER, each.key))
    hits = next((each.key for each in fields if is_in(_HITS, each.key)), "")
    times = f"max(1, card.{hits})" if hits else "1"
    if (is_x := rulebook.whole.keywords.get("all_energy")) and not any(map(_speaks_of_x, rulebook.whole.effects)):
        times = f"spent if {is_x} else {times}"
    if times == "1" or not isinstance(effect.script, tuple):
        return effect
    return replace(effect, script=(f"for hit in range({times}):", *(f"    {line}" for line in effect.script)))


def _speaks_of_x(effect: EffectDeclaration) -> bool:
    return mentions("x", effect.type) or any(is_in(_EACH_ENERGY, each.key) for each in effect.params)


def new_statuses(statuses: Iterable[StatusDeclaration], rulebook: Rulebook) -> tuple[Rulebook, list[Lesson]]:
    """The rulebook with those of the statuses that it lacks, and a lesson for each."""
    lessons = []
    for status in statuses:
        if status.id not in rulebook.statuses:
            rulebook = rulebook.changed(statuses=(*rulebook.declared.statuses, status))
            detail = f"a guess: {status.text}" if status.has_behaviour else "not simulated"
            lessons.append(Lesson(Topic.STATUS, status.id, detail.rstrip(".")))
    return rulebook, lessons


def with_effect(rulebook: Rulebook, effect: EffectDeclaration) -> Rulebook:
    """The rulebook with this in place of its own effect of that type."""
    effects = tuple(effect if each.type == effect.type else each for each in rulebook.declared.effects)
    return rulebook.changed(effects=effects)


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


def keywords_for(rulebook: Rulebook, cards: Sequence[Json]) -> dict[str, str]:
    """The keywords that the game's flags, lists and costs plainly stand for."""
    items = defaultdict[str, set[str]](set)
    for key, value in (pair for card in cards for pair in card.items() if isinstance(pair[1], list)):
        items[key] |= {item for item in value if isinstance(item, str)}
    tests: dict[str, list[str]] = {keyword: [] for keyword in WORDS["keywords"]}
    for field in (field for field in rulebook.whole.fields if re.fullmatch(PARAMETER, field.key)):
        if field.kind == "flag" and (keyword := group_of(WORDS["keywords"], field.key)):
            tests[keyword].append(f"card.{field.key}")
        elif is_playable_flag(field):
            tests["unplayable"].append(f"not card.{field.key}")
        for item in sorted(items.get(field.key, ()) if field.kind == "list" else ()):
            if item.isalpha() and mentions("keywords, keyword, tags, flags", field.key):
                tests.get(group_of(WORDS["keywords"], item) or "", []).append(f"'{item}' in card.{field.key}")
    for cost, keyword in _costs_as_keywords(rulebook, cards):
        tests[keyword].append(f"card.cost == {cost}")
    tests["vanish"] = ["card.type == 'POWER'"] if "POWER" in rulebook.types else []
    return {keyword: " or ".join(found) for keyword, found in tests.items() if found}


def _costs_as_keywords(rulebook: Rulebook, cards: Sequence[Json]) -> Iterator[tuple[int, str]]:
    """Games write "X" or -1 for all the energy, and "-" or -2 for a card that cannot be played."""
    special = rulebook.layout.spelling["cost"].all if rulebook.layout else {}
    for cost, spelt in special.items():
        if str(spelt[0]).upper() == "X":
            yield int(cost), "all_energy"
        elif is_in("-, —, unplayable", spelt[0]):
            yield int(cost), "unplayable"
    if "-1" not in special and any(card["cost"] == -1 and card["effects"] for card in cards):
        yield -1, "all_energy"
    if "-2" not in special and any(card["cost"] == -2 for card in cards):
        yield -2, "unplayable"


def is_playable_flag(field: FieldDeclaration) -> bool:
    return field.kind == "flag" and is_in("playable, is playable, can play", field.key)

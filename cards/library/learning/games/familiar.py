"""Gives a game's effect types and statuses the sentences and scripts of their namesakes in `deckbuilder`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...definitions import label
from ...fields import Number
from ...frozen import Values, frozen, json_text, thawed
from ...layouts.exact import loads
from ...rulebook import EffectDeclaration, Rulebook, StatusDeclaration
from ...rulebook.declarations import PARAMETER
from ...rulebook.rulebook import built_in
from ..lessons import Lesson, Topic
from .words import WORDS, constant, core_of, effect_meant, group_of, is_in, mentions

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
    bare = [word for word in core_of(name) if not is_in(_EVERY_ENEMY, word) and word != "x"]
    if group_of(WORDS["effects"], "_".join(bare)) == "DAMAGE":
        return "DAMAGE"
    if meant := effect_meant(name):
        return meant
    return name if name in MODELS else None


def status_like(status_id: str, spelt: object) -> StatusDeclaration:
    """The status, with the behaviour of its namesake if it has one."""
    model = group_of(WORDS["effects"], spelt) or ""
    namesake = "STRENGTH" if model == "STRENGTH" else WORDS["statuses"].get(model, status_id)
    known = _STATUSES.get(namesake)
    return _renamed(known, status_id) if known and known.id != "HEAL" else _status_without_behaviour(status_id)


def _status_without_behaviour(status_id: str) -> StatusDeclaration:
    return StatusDeclaration(status_id, label(status_id), guess=True)


def _renamed(status: StatusDeclaration, status_id: str) -> StatusDeclaration:
    """The status under another id, which its own text and scripts then use."""
    scripts = re.sub(rf"\b{status.id}\b", status_id, json_text(thawed(status.on)))
    name = label(status_id)
    text = status.text and status.text.replace(status.name or name, name)
    return replace(status, id=status_id, name=name, text=text, on=frozen(loads(scripts)), guess=True)


def _is_timed(status: StatusDeclaration) -> bool:
    """Whether the value that applies it is a number of turns, as for Weak, and not of stacks."""
    return status.stacking == "extend"


def applying(effect: EffectDeclaration, key: str, statuses: Iterable[StatusDeclaration]) -> EffectDeclaration:
    """The effect as one that applies the status in its parameter `key`."""
    if effect.duration == "never":
        turns, script = "value", [f"apply(target, {key}, value)"]
    else:
        turns, script = "duration if duration else value", [f"apply(target, {key}, value, duration)"]
    if timed := " or ".join(f"{key} == {status.id}" for status in statuses if _is_timed(status)):
        script = [f"if {timed}:", f"    apply(target, {key}, 1, {turns})", "else:", f"    {script[0]}"]
    amount = "" if effect.value.ignored else "{value} "
    return replace(effect, text=f"Apply {amount}{{{key}}}{{to}}.", script=tuple(script), guess=True)


def without_guess(effect: EffectDeclaration) -> EffectDeclaration:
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
    status_id = WORDS["statuses"].get(model_name)
    if status_id and not model.helpful:
        own_id = constant("_".join(core_of(effect.type)), "STATUS", ()) if model_for(effect.type) else model_name
        status = _renamed(_STATUSES[status_id], own_id)
        return _inflicting(known, status), [status]
    script = "heal(me, value)" if model_name == "HEAL" else model.script
    known = replace(known, text=model.text, script=script, requires=model.requires, on=model.on)
    return known, list(_statuses_named_in(f"{script}{thawed(model.on)}", set()))


def repeated_by_card(effect: EffectDeclaration, rulebook: Rulebook) -> EffectDeclaration:
    """The damage effect, dealt as often as its card says: by a field such as `hits`, or once for each energy of X.

    X is left alone in a game that says on its effects which of them X repeats.
    """
    fields = (each for each in rulebook.public.fields if isinstance(each, Number) and re.fullmatch(PARAMETER, each.key))
    hits = next((each.key for each in fields if is_in(_HITS, each.key)), "")
    times = f"max(1, card.{hits})" if hits else "1"
    is_x = rulebook.whole.keywords.get("all_energy")
    if is_x and not any(map(_repeats_for_x, rulebook.whole.effects)):
        times = f"spent if {is_x} else {times}"
    if times == "1" or not isinstance(effect.script, tuple):
        return effect
    return replace(effect, script=(f"for hit in range({times}):", *(f"    {line}" for line in effect.script)))


def _repeats_for_x(effect: EffectDeclaration) -> bool:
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


def _statuses_named_in(scripts: str, seen: set[str]) -> Iterator[StatusDeclaration]:
    for name in re.findall(r"\b[A-Z_]{3,}\b", scripts):
        if name in _STATUSES and name not in seen:
            seen.add(name)
            yield replace(_STATUSES[name], guess=True)
            yield from _statuses_named_in(str(thawed(_STATUSES[name].on)), seen)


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
    """The effect as damage: plain, to every enemy, several times or once for each energy, as its name and keys say."""
    hits = _parameter_called(effect, "number", WORDS["repeats"])
    each_energy = _parameter_called(effect, "flag", _EACH_ENERGY)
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
    # A harmful effect's script runs once for each target, and one that visits every enemy itself must run only once.
    return replace(effect, text=f"{text}.", script=tuple(script), params=params, helpful=to_all)


def _parameter_called(effect: EffectDeclaration, kind: str, names: str) -> str:
    """The key of its first parameter of that kind which has one of these names, or an empty text."""
    return next((each.key for each in effect.params if each.kind == kind and is_in(names, each.key)), "")

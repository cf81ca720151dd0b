"""From what a file's cards use to the declarations that they lack."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import TypeVar

from ..definitions import CARD_KEYS, Format, Target
from ..problems import lower_first
from ..rulebook import EffectDeclaration, FieldDeclaration, Rulebook, ValueRange, rulebook_for
from ..rulebook.declarations import ALLOWANCES, EFFECT_KEYS, KINDS
from ..rulebook.rulebook import OPTIONAL_PARTS
from .guessing import possible_fields, widened
from .lessons import Corrections, Learnt, Lesson, Topic, lesson_key
from .survey import EffectUses, Survey, Uses

T = TypeVar("T")
HELPFUL, HARMFUL = "helpful", "harmful"
NOT_SIMULATED = {HELPFUL: "Helpful, and not simulated", HARMFUL: "Harmful, and not simulated"}
_EXTENDED = rulebook_for(Format.EXTENDED)


def learn(entries: Sequence[object], rulebook: Rulebook, corrections: Corrections | None = None) -> Learnt:
    """The rulebook that a `cards` list needs. Whatever no rulebook can allow is left for reading to refuse."""
    survey = Survey(entries, rulebook, [*rulebook.effects, *_EXTENDED.effects])
    learner = _Learner(survey, rulebook, corrections or Corrections())
    learner.learn_format()
    learner.take_back_dropped()
    learner.learn_constants()
    learner.learn_fields()
    learner.learn_effects()
    learner.learn_allowances()
    return Learnt(learner.rulebook, tuple(learner.lessons))


class _Learner:
    def __init__(self, survey: Survey, rulebook: Rulebook, corrections: Corrections) -> None:
        self.survey = survey
        self.rulebook = rulebook
        self.corrections = corrections
        self.lessons: list[Lesson] = []

    def learn_format(self) -> None:
        """Moves a rulebook from the base format to the extended one, if the cards use what that adds."""
        if self.rulebook.declared.extends != Format.BASE:
            return
        survey, base = self.survey, self.rulebook
        added = survey.effects.keys() & (_EXTENDED.effects.keys() - base.effects.keys())
        own = {effect.type for effect in base.declared.effects}
        timed = (name for name, uses in survey.effects.items() if True in uses.timed and name not in own)
        newly_timed = [
            name for name in timed if name in base.effects and _duration(base, name) != _duration(_EXTENDED, name)
        ]
        if added or newly_timed or survey.needs.keys() & set(OPTIONAL_PARTS):
            without = tuple(name for name in base.declared.without if name != "unplayable_targets")
            self.rulebook = base.changed(extends=Format.EXTENDED.value, without=without)
            self._loosen("the extended format", "it adds lore, upgrades, timed healing and five effect types")

    def take_back_dropped(self) -> None:
        """Takes out of `without` whatever the cards use."""
        survey = self.survey
        used = {*survey.needs, *survey.fields, *survey.types, *survey.rarities, *survey.effects}
        without = self.rulebook.declared.without
        for name in without:
            if name in used:
                self._loosen(name, "the rulebook went without it, and has it again")
        self.rulebook = self.rulebook.changed(without=tuple(name for name in without if name not in used))

    def learn_constants(self) -> None:
        own = self.rulebook.declared
        types = self._new_names(Topic.TYPE, self.survey.types, self.rulebook.types)
        rarities = self._new_names(Topic.RARITY, self.survey.rarities, self.rulebook.rarities)
        self.rulebook = self.rulebook.changed(types=own.types + types, rarities=own.rarities + rarities)

    def _new_names(self, topic: Topic, uses: dict[str, Uses], known: tuple[str, ...]) -> tuple[str, ...]:
        """The names that are used and not known. Records a lesson for each."""
        new = tuple(name for name in uses if name not in known)
        self.lessons += (_lesson(topic, name, uses[name], known) for name in new)
        return new

    def learn_fields(self) -> None:
        before = self.rulebook.whole.fields
        after = self._fields(before, self.survey.fields, self.survey.cards, CARD_KEYS)
        own = _with_changes(self.rulebook.declared.fields, before, after, lambda field: field.key)
        self.rulebook = self.rulebook.changed(fields=own)

    def _fields(
        self,
        declared: Sequence[FieldDeclaration],
        uses: dict[str, Uses],
        owners: int,
        built_in: Iterable[str],
        of: str = "",
    ) -> tuple[FieldDeclaration, ...]:
        """The declarations, widened and added to. `of` names the effect type that they are parameters of."""
        topic = Topic.PARAMETER if of else Topic.FIELD
        statuses = self.rulebook.statuses
        fields = {}
        for old in declared:
            new = fields[old.key] = widened(old, uses.get(old.key, Uses()), owners, statuses)
            if new != old:
                self._loosen(f"{topic.noun} {old.key}" + (f" of {of}" if of else ""), _how_wider(old, new))
        known = (*built_in, *fields)
        for key in [key for key in uses if key not in fields]:
            by_kind = {each.kind: each for each in possible_fields(key, uses[key], self.survey.ids, statuses)}
            kind = self._guess(lesson_key(topic, key, of), tuple(by_kind))
            fields[key] = by_kind[kind]
            lesson = _lesson(topic, key, uses[key], known)
            self.lessons.append(
                replace(lesson, of=of, detail=_kind_in_words(fields[key]), guess=kind, guesses=tuple(by_kind))
            )
        return tuple(fields.values())

    def learn_effects(self) -> None:
        before = self.rulebook.whole.effects
        effects = {effect.type: effect for effect in before}
        known = tuple(effects)
        for name, uses in self.survey.effects.items():
            if name in effects:
                effect = self._widened_effect(effects[name], uses)
            else:
                effect = self._new_effect(name, uses, known)
            params = self._fields(effect.params, uses.params, len(uses.targets.cards), EFFECT_KEYS, of=name)
            effects[name] = replace(effect, params=params)
        own = _with_changes(self.rulebook.declared.effects, before, effects.values(), lambda effect: effect.type)
        self.rulebook = self.rulebook.changed(effects=own)

    def _new_effect(self, name: str, uses: EffectUses, known: tuple[str, ...]) -> EffectDeclaration:
        guesses = (HELPFUL, HARMFUL) if Target.SELF in uses.targets.values else (HARMFUL, HELPFUL)
        guess = self._guess(lesson_key(Topic.EFFECT, name), guesses)
        if uses.timed == {True, False}:
            duration, detail = "optional", f"{guess}, with or without a duration"
        elif uses.timed == {True}:
            duration, detail = "always", f"{guess}, with a duration"
        else:
            duration, detail = "never", guess
        lesson = _lesson(Topic.EFFECT, name, uses.targets, known)
        self.lessons.append(replace(lesson, detail=detail, guess=guess, guesses=guesses))
        value = ValueRange(min=min([1, *uses.values]), ignored=uses.values == {0})
        return EffectDeclaration(name, helpful=guess == HELPFUL, duration=duration, value=value)

    def _widened_effect(self, effect: EffectDeclaration, uses: EffectUses) -> EffectDeclaration:
        value = replace(
            effect.value, min=min([effect.value.min, *uses.values]), max=max([effect.value.max, *uses.values])
        )
        if value != effect.value:
            self._loosen(f"effect type {effect.type}", f"its value may be from {value.min:,} to {value.max:,}")
        duration = effect.duration
        if duration != "optional" and uses.timed != {duration == "always"}:
            duration = "optional"
            self._loosen(f"effect type {effect.type}", "it may come with or without a duration")
        return replace(effect, value=value, duration=duration)

    def learn_allowances(self) -> None:
        needs = dict(self.survey.needs)
        if not self.rulebook.allows("unplayable_targets"):
            mixed = Uses()
            for name, uses in self.survey.effects.items():
                for target, card_id in zip(uses.targets.values, uses.targets.cards, strict=True):
                    if target and not self.rulebook.effects[name].suits(target):
                        mixed.add(None, card_id)
            needs["mixed_targets"] = mixed
        for allowance in ALLOWANCES:
            if allowance in needs and needs[allowance].cards and not self.rulebook.allows(allowance):
                self.rulebook, lesson = with_allowance(self.rulebook, allowance, needs[allowance].card_ids)
                self.lessons.append(lesson)

    def _guess(self, key: str, guesses: tuple[str, ...]) -> str:
        corrected = self.corrections.guesses.get(key, "")
        return corrected if corrected in guesses else guesses[0]

    def _loosen(self, name: str, detail: str) -> None:
        self.lessons.append(Lesson(Topic.RULE, name, detail))


def with_allowance(rulebook: Rulebook, allowance: str, cards: tuple[str, ...]) -> tuple[Rulebook, Lesson]:
    """The rulebook with one more of ALLOWANCES, and the lesson that says so. `cards` are the ids that need it."""
    lesson = Lesson(Topic.RULE, f"allow {allowance}", lower_first(ALLOWANCES[allowance]), cards=cards)
    return rulebook.changed(allow=(*rulebook.declared.allow, allowance)), lesson


def _duration(rulebook: Rulebook, name: str) -> object:
    return rulebook.effects[name].duration


def _lesson(topic: Topic, name: str, uses: Uses, known: tuple[str, ...]) -> Lesson:
    by_letters = {each.casefold(): each for each in known}
    nearest = get_close_matches(name[:100].casefold(), by_letters, n=1, cutoff=0.75)
    return Lesson(topic, name, cards=uses.card_ids, known=known, nearest=by_letters[nearest[0]] if nearest else "")


def _with_changes(own: Iterable[T], before: Iterable[T], after: Iterable[T], name: Callable[[T], str]) -> tuple[T, ...]:
    """A rulebook's own declarations, with each of `after` that `before` lacks added or put in its namesake's place."""
    old = {name(each): each for each in before}
    changes = {name(each): each for each in after if old.get(name(each)) != each}
    return tuple(({name(each): each for each in own} | changes).values())


def _kind_in_words(field: FieldDeclaration) -> str:
    if field.kind == "choice":
        return f"one of {', '.join(field.choices[:10])}" + (" and more" if len(field.choices) > 10 else "")
    return lower_first(KINDS[field.kind])


def _how_wider(old: FieldDeclaration, new: FieldDeclaration) -> str:
    ways = []
    if old.required != new.required:
        ways.append("it is no longer required")
    if old.kind != new.kind:
        ways.append(f"it takes any JSON, as a value is not {_kind_in_words(old)}")
    elif old.choices != new.choices:
        ways.append(f"it also takes {', '.join(new.choices[len(old.choices) :])}")
    elif (old.min, old.max) != (new.min, new.max):
        ways.append("it takes numbers beyond its range")
    return ", and ".join(ways)

"""In a file near our own format, new effect types with familiar names work like their namesakes in `deckbuilder`."""

from dataclasses import replace

from ..definitions import label
from .games import familiar
from .learner import NOT_SIMULATED, with_allowance
from .lessons import Corrections, Learnt, Lesson, Topic


def with_namesakes(learnt: Learnt, corrections: Corrections) -> Learnt:
    """What was learnt, with a guessed sentence and script for each new effect type that has a namesake.

    A person's correction leaves such a type not simulated instead.
    """
    for lesson in [lesson for lesson in learnt.lessons if lesson.topic is Topic.EFFECT]:
        learnt = _with_namesake(learnt, lesson, corrections.guesses.get(lesson.key, ""))
    return learnt


def _with_namesake(learnt: Learnt, lesson: Lesson, answer: str) -> Learnt:
    effect = next(each for each in learnt.rulebook.declared.effects if each.type == lesson.name)
    model = familiar.model_for(effect.type)
    # A parameter or a duration is something that the namesake's script would pass over.
    if not model or effect.params or effect.duration != "never":
        return learnt
    scripted, statuses = familiar.working_like(effect, model)
    rulebook, added = familiar.new_statuses(statuses, familiar.with_effect(learnt.rulebook, scripted))
    # `helpful` decides whom a script runs on, and how often, so it must be the namesake's. Where the cards' targets
    # suggested the opposite, they do not all suit it.
    if scripted.helpful != effect.helpful and not rulebook.allows("mixed_targets"):
        rulebook, allowed = with_allowance(rulebook, "mixed_targets", lesson.cards)
        added.append(allowed)
    if rulebook.problems():
        return learnt
    options = {model: f"Works like {label(model)}", **NOT_SIMULATED}
    asked = replace(lesson, guesses=tuple(options), wordings=tuple(options.values()))
    if answer in NOT_SIMULATED:
        rulebook, added = learnt.rulebook, []
    else:
        asked = replace(asked, guess=model, detail=f"works like {label(model)} (a guess)")
    lessons = [asked if each is lesson else each for each in learnt.lessons]
    return replace(learnt, rulebook=rulebook, lessons=(*lessons, *added))

"""In a file near our own format, new effect types with familiar names work like their namesakes in `deckbuilder`."""

from dataclasses import replace

from ..definitions import label
from .games import familiar
from .learner import NOT_SIMULATED
from .lessons import Corrections, Learnt, Lesson, Topic


def with_namesakes(learnt: Learnt, corrections: Corrections) -> Learnt:
    """Each is marked as a guess, and a person may leave it not simulated instead."""
    for lesson in [lesson for lesson in learnt.lessons if lesson.topic is Topic.EFFECT]:
        learnt = _with_namesake(learnt, lesson, corrections.guesses.get(lesson.key, ""))
    return learnt


def _with_namesake(learnt: Learnt, lesson: Lesson, answer: str) -> Learnt:
    effect = next(each for each in learnt.rulebook.declared.effects if each.type == lesson.name)
    # A parameter or a duration is something that the namesake's script would pass over.
    if effect.params or effect.duration != "never" or not (model := familiar.model_for(effect.type)):
        return learnt
    known, statuses = familiar.working_like(effect, model)
    # The cards' targets were found to suit it as helpful or harmful, so that stays.
    rulebook = familiar.with_effect(learnt.rulebook, replace(known, helpful=effect.helpful))
    rulebook, added = familiar.new_statuses(statuses, rulebook)
    if rulebook.problems():
        return learnt
    options = {model: f"Works like {label(model)}", **NOT_SIMULATED}
    asked = replace(lesson, guesses=tuple(options), wordings=tuple(options.values()))
    if answer in NOT_SIMULATED:
        rulebook, added = learnt.rulebook, []
    else:
        asked = replace(asked, guess=model, detail=f"works like {label(model)} (a guess)")
    lessons = (*(asked if each is lesson else each for each in learnt.lessons), *added)
    return replace(learnt, rulebook=rulebook, lessons=lessons)

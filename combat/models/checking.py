"""The rules that enemies and encounters are checked by."""

from collections.abc import Iterator
from dataclasses import replace

from cards.library import Problem, Rulebook
from cards.library.problems import Level
from cards.models import Library
from combat.engine.battle.enemy_files import read_statuses
from combat.engine.battle.setup import Dose
from combat.engine.reading import Source


def fight_rules(rulebook: Rulebook | None = None) -> Rulebook | None:
    """This rulebook, or else the library's, as a fight has it: None for either released format."""
    public = (rulebook or Library.current().rulebook).public
    return None if public.is_format else public


def doses_of(statuses: list[dict[str, str | int]]) -> tuple[Dose, ...]:
    """The doses that a checked `statuses` column holds."""
    return tuple(Dose(str(each["type"]), int(each.get("value", 1)), int(each.get("duration", 0))) for each in statuses)


def status_problems(statuses: object, rules: Rulebook | None) -> Iterator[Problem]:
    """What is wrong with a `statuses` column. What a file's reader would repair is wrong too."""
    problems: list[Problem] = []
    read_statuses(Source({"statuses": statuses}, problems, rulebook=rules).open("statuses"))
    return (replace(problem, level=Level.ERROR) for problem in problems)

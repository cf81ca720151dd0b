"""Checking a format and a rulebook that were written through the ORM, and so may hold anything."""

from cards.library import Format
from cards.library.problems import CardLoadError, Problem, refuse_errors, show
from cards.library.rulebook.files import read_rulebook
from cards.library.values import choice_fault
from cards.models import Library
from cards.models.library import own_rules_of, rules_problems
from cards.models.rulebook import RULEBOOK


def checked_format(library: Library) -> Format:
    """Returns the library's format, after checking it and the rulebook. Raises CardLoadError if either is bad.

    It also saves the rulebook again, with whatever reading it has repaired.
    """
    if fault := choice_fault(library.format, tuple(member.value for member in Format)):
        raise CardLoadError([Problem(fault, ("format",))])
    if not isinstance(library.own_rules, dict):
        raise CardLoadError([Problem(f"must be an object, got {show(library.own_rules)}", owner=RULEBOOK)])
    try:
        rulebook = read_rulebook({"extends": library.format} | library.own_rules)
    except CardLoadError as error:
        raise CardLoadError(problem.of(RULEBOOK) for problem in error.problems) from error
    refuse_errors(problem.of(RULEBOOK) for problem in rules_problems(rulebook, library.card_format))
    if library.own_rules:  # Stored rules are read without checks.
        Library.objects.update(own_rules=own_rules_of(rulebook))
    return library.card_format

"""The design warnings that a plan's cards would have, in the library as the plan leaves it."""

from collections.abc import Iterator
from dataclasses import replace

from cards.assets import artwork_warnings, configured_folder
from cards.library.problems import Problem
from cards.library.rulebook.references import References
from cards.library.shapes import BATTLE
from cards.models import MODELS, Edit, Stored
from cards.models.rows import sentence

from ..drafts import withdrawal_warnings
from ..plan import Plan
from ..references import dangling
from ..warnings import RunningReview, running_review


def warnings_after(plan: Plan) -> dict[tuple[str, str], list[str]]:
    """The warnings of the cards that the plan adds or changes, by ruleset and id. Errors are left to its check."""
    found = {}
    for part in plan.parts:
        if part.ruleset not in MODELS or not part.edits:
            continue
        review, rules = running_review(part.ruleset), plan.rules
        edited = {edit.latest.pk for edit in part.edits}
        # The review knows a card by its primary key, which a new one lacks.
        edits = [
            Edit(edit.old, replace(edit.new, pk=edit.new.pk or -number))
            for number, edit in enumerate(part.edits, 1)
            if edit.new
        ]
        cards = [stored for pk, stored in review.cards.items() if pk not in edited]
        cards += (edit.latest for edit in edits)
        if review.format != rules:
            review = RunningReview.empty(part.ruleset, rules)
        review = review.updated(cards)
        references, published = References(rules), {stored.card.id for stored in cards if not stored.draft}
        for edit in edits:
            stored = edit.latest
            problems = [problem for problem in review.problems.get(stored.pk, ()) if not problem.is_error]
            if part.ruleset == BATTLE.ruleset and references:
                problems += dangling(stored.card, references, published)
            if warnings := [*map(_worded, problems), *_about_the_edit(edit), *_about_the_artwork(stored)]:
                found[part.ruleset, stored.card.id] = warnings
    return found


def _worded(problem: Problem) -> str:
    return sentence(str(problem) if problem.path else f"the card {problem.message}")


def _about_the_edit(edit: Edit) -> Iterator[str]:
    yield from withdrawal_warnings([edit])
    if edit.old and not edit.old.draft and edit.old.card.id != edit.latest.card.id:
        yield f"Game builds and saves know this card as “{edit.old.card.id}”, and will not find it under a new id."


def _about_the_artwork(stored: Stored) -> Iterator[str]:
    if folder := configured_folder():
        yield from map(str, artwork_warnings(folder, stored.card.texture_path, uploaded=bool(stored.artwork)))

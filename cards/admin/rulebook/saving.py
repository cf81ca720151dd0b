"""Saves a new rulebook: at once if the cards can stay as they are, and else after a preview."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from django.http import HttpRequest, HttpResponse

from cards import store
from cards.library import Rulebook
from cards.library.problems import Refused, listing
from cards.library.rulebook.refitting import Renames
from cards.library.rulebook.script_renames import ScriptRefit
from cards.library.rulebook.terms import Term
from cards.models import Library, Source
from cards.models.rulebook import LibraryRulebook
from cards.store.fingerprints import fingerprint_of
from cards.store.refitting import LooseEnd, Proposal, propose

from ..pages import admin_url, confirm_plan

#: The answer that drops a thing. A new name is sent with NAMED before it, since a name can be any text.
DROP, NAMED = "drop", "to:"


def lock_for(request: HttpRequest) -> AbstractContextManager[object]:
    """The library's lock for a post, which so reads the rulebook, edits it and saves it with nobody in between."""
    return store.locked() if request.method == "POST" else nullcontext()


def save(
    request: HttpRequest,
    rulebook: Rulebook,
    note: str,
    show: Callable[[Mapping[str, Any]], HttpResponse],
    *,
    renames: Renames | None = None,
    ask: bool = False,
    anchor: str = "",
) -> HttpResponse:
    """Makes this the library's rulebook, or shows the preview. With `ask`, there is one whatever the change does."""
    renames = renames or {}
    proposal = _as_answered(request, rulebook, renames)
    questions = [_question(end) for end in proposal.loose_ends if end.term not in renames]
    return confirm_plan(
        request,
        lambda: _breaking_no_script(proposal.plan, renames),
        lambda outcome: show({**outcome, "questions": questions}),
        Source.RULEBOOK,
        note,
        then=lambda change: f"{admin_url(LibraryRulebook, 'changelist')}#{anchor}".removesuffix("#"),
        at_once=request.method == "POST" and not (ask or proposal.edits_cards or questions),
    )


def _breaking_no_script(plan: store.Plan, renames: Renames) -> store.Plan:
    if broken := list(ScriptRefit(Library.current().rulebook, plan.rules, renames).broken()):
        raise Refused(broken)
    return plan


def _as_answered(request: HttpRequest, rulebook: Rulebook, renames: Renames) -> Proposal:
    """The change with the answers that were posted.

    An answer can raise further questions, as an effect type's new name does about its parameters.
    """
    answers = dict(renames)
    while True:
        proposal = propose(rulebook, answers, guess=True)
        posted = {end.term: request.POST.get(_input_for(end.term)) for end in proposal.loose_ends}
        fresh = {term: answer for term, answer in posted.items() if answer and term not in answers}
        if not fresh:
            return proposal
        answers |= {term: None if answer == DROP else answer.removeprefix(NAMED) for term, answer in fresh.items()}


def _input_for(term: Term) -> str:
    return f"answer-{fingerprint_of(term)[:12]}"


def _question(end: LooseEnd) -> dict[str, object]:
    options = [(NAMED + name, f"Change it to {name}") for name in end.options]
    if end.may_drop:
        options.append((DROP, "Take it off those cards"))
    chosen = ""
    if end.settled:
        chosen = NAMED + end.answer if end.answer else DROP
    return {
        "input": _input_for(end.term),
        "end": end,
        "names": listing([stored.card.name for stored in end.cards], 8),
        "options": options,
        "chosen": chosen,
    }

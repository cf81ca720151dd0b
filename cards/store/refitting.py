"""Plans a change to the rulebook together with what it takes to keep the cards valid."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from cards.library import Rulebook
from cards.library.layouts.renaming import with_spellings_kept
from cards.library.rulebook.refitting import Refit, Renames
from cards.library.rulebook.script_renames import ScriptRefit
from cards.library.rulebook.terms import CHOICES, PARAMS, Term, declared_keys, terms_of
from cards.library.shapes import BATTLE
from cards.models import Card, Edit, Library, Stored

from .followers import with_followers
from .plan import Plan
from .rulebook import plan_rulebook


@dataclass(frozen=True)
class LooseEnd:
    """A term that cards use and the new rulebook lacks."""

    term: Term
    cards: list[Stored]
    #: The names that can take its place.
    options: list[str]
    #: Whether cards can simply do without it, as they cannot without a type or a rarity.
    may_drop: bool
    #: Whether the plan settles it, with `answer`: a new name, or None to drop it.
    settled: bool
    answer: str | None

    def __str__(self) -> str:
        if not self.settled:
            return f"the {self.term} is gone"
        return f"the {self.term} becomes {self.answer}" if self.answer else f"the {self.term} is dropped"


@dataclass(frozen=True)
class Proposal:
    plan: Plan
    loose_ends: list[LooseEnd]

    @property
    def edits_cards(self) -> bool:
        return bool(self.plan.edits_of(BATTLE.ruleset))


def users_by_term(cards: Iterable[Stored], rulebook: Rulebook) -> dict[Term, list[Stored]]:
    users, keys = defaultdict(list), declared_keys(rulebook)
    for stored in cards:
        for term in terms_of(stored.card, keys):
            users[term].append(stored)
    return dict(users)


def propose(rulebook: Rulebook, renames: Renames | None = None, *, guess: bool = False) -> Proposal:
    """The plan that adopts this rulebook, renames or drops terms on the cards, and fills in required defaults.

    Scripts, enemies and encounters follow what is renamed.
    With `guess`, a loose end that `renames` leaves open takes the one new name beside it, or else is dropped if it
    can be. The plan's `check` refuses whatever is still invalid, and lists those cards.
    """
    old, cards = Library.current().rulebook, Card.objects.stored()
    users, given = users_by_term(cards, old), renames or {}
    answers: dict[Term, str | None] = {}
    refit, loose_ends = Refit(old, rulebook, answers), []
    terms = sorted(users.keys() | given.keys(), key=lambda term: (_depth(term), str(term)))
    for term in terms:
        if not refit.is_lost(term):
            if term in given and given[term] in refit.successors(term):  # As when two parameters swap their names.
                answers[term] = given[term]
            continue
        has_keys = term.group in ("fields", PARAMS)  # Moving to another key would overwrite what the card has there.
        options = refit.newcomers(term) if has_keys else refit.successors(term)
        may_drop = term.group not in ("types", "rarities")
        if term in given and (given[term] in refit.successors(term) or (given[term] is None and may_drop)):
            answers[term] = given[term]
        elif guess:
            unclaimed = [name for name in refit.newcomers(term) if not _claimed(term, name, answers)]
            if len(unclaimed) == 1:
                answers[term] = unclaimed[0]
            elif may_drop:
                answers[term] = None
        if term in users:
            loose_ends.append(LooseEnd(term, users[term], options, may_drop, term in answers, answers.get(term)))
    refitted = (Edit(stored, replace(stored, card=refit.card(stored.card))) for stored in cards)
    edits = [edit for edit in refitted if edit.old != edit.new]
    rulebook = with_spellings_kept(ScriptRefit(old, rulebook, answers).rulebook(), old, answers)
    plan = Plan.together(plan_rulebook(rulebook), Plan(BATTLE.ruleset, edits, renames=answers))
    return Proposal(with_followers(plan, refit), loose_ends)


def _depth(term: Term) -> int:
    """A sort key that puts owners first, since what becomes of a parameter or a choice depends on its owner."""
    return {PARAMS: 1, CHOICES: 2}.get(term.group, 0)


def _claimed(term: Term, name: str, answers: Renames) -> bool:
    return any(answer == name and other.called(term.name) == term for other, answer in answers.items())

"""Bringing back a release's enemies, decks and encounters."""

from collections.abc import Callable, Mapping, Sequence

from cards import store
from cards.library import Problem
from cards.library.advice import Advice
from cards.library.problems import Refused
from cards.models import KINDS as ALL_KINDS
from cards.models import MODELS, Library, Reference, Release, ReleaseAttachment, Stored, kind_of
from cards.store.followers import with_statuses_in_use
from cards.store.rulebook import plan_rulebook
from combat.content.transfer import KINDS
from combat.engine import Json

from .file import CombatFile

_WITH_CARDS = Advice(
    command="Restore the cards, or bring back the release's cards too with --with-cards",
    page="Restore the cards, or use “Roll everything back” on the release's page",
)


def plan_rollback(attachment: ReleaseAttachment, *, with_cards: bool) -> store.Plan:
    """The plan that makes them the release's. Those added since go, and those that the release left out stay."""
    file = CombatFile.of(attachment)
    # Once the same change has rolled the cards back, they have the ids that the file knows.
    refer = Reference if with_cards else _todays_references(attachment.release, file)
    plans = []
    for key, model in KINDS.items():
        kind, released = kind_of(model), file.by_pk(key)
        current = kind.stored()
        pks = _rows_today({pk: entry["id"] for pk, entry in released.items()}, kind.pks_by_id())
        wanted = [Stored(model.document.from_entry(entry, refer), pk=pks.get(pk, pk)) for pk, entry in released.items()]
        staying = set(file.omitted[key]) - set(pks.values())
        plans.append(store.Plan.between(kind.name, current, [*wanted, *(s for s in current if s.pk in staying)]))
    plan = store.Plan.together(*plans)
    return plan if with_cards else _with_its_statuses(plan, attachment.release).linked()


def _with_its_statuses(plan: store.Plan, release: Release) -> store.Plan:
    """The plan that also brings back the release's statuses which its enemies and encounters need."""
    returning = ((part.kind, edit.new) for part in plan.parts for edit in part.edits if edit.new)
    rules = plan_rulebook(with_statuses_in_use(Library.current().rulebook, release.rulebook, returning))
    return store.Plan.together(rules, plan) if rules else plan


def _rows_today(released: Mapping[int, str], today: Mapping[str, int]) -> dict[int, int]:
    """The row that each released one is today: itself under any id, or else one that was made anew with its id."""
    existing = set(today.values())
    remade = {key: pk for key, pk in today.items() if pk not in released}
    return {
        pk: pk if pk in existing else remade[key] for pk, key in released.items() if pk in existing or key in remade
    }


def _todays_references(release: Release, file: CombatFile) -> Callable[[str, str], Reference]:
    """What makes a reference to a released card into one to today's. Refuses if a deck's card is deleted."""
    cards: dict[tuple[str, str], Reference] = {}
    for cards_file in release.files.all():
        ruleset, released = cards_file.ruleset, {stored.pk: stored.card.id for stored in cards_file.stored()}
        today = ALL_KINDS[ruleset].pks_by_id()
        ids = {pk: key for key, pk in today.items()}
        for old_pk, pk in _rows_today(released, today).items():
            cards[ruleset, released[old_pk]] = Reference(ruleset, ids[pk], pk)
    _refuse_deleted_cards(file.entries["decks"], cards)
    return lambda kind, key: cards[kind, key] if kind in MODELS else Reference(kind, key)


def _refuse_deleted_cards(decks: Sequence[Json], cards: Mapping[tuple[str, str], Reference]) -> None:
    problems = [
        Problem(f"its card {line['id']} has been deleted since", owner=f"deck {deck['id']}")
        for deck in decks
        for line in deck["cards"]
        if (deck["ruleset"], line["id"]) not in cards
    ]
    if problems:
        raise Refused([*problems, Problem(_WITH_CARDS())])

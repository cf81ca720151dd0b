"""Bringing back a release's enemies, decks and encounters."""

from collections.abc import Callable, Mapping

from cards import store
from cards.library import Problem
from cards.library.advice import Advice
from cards.library.problems import Refused
from cards.models import KINDS as ALL_KINDS
from cards.models import MODELS, Library, Reference, Release, ReleaseAttachment, Stored, kind_of
from cards.store.followers import with_statuses_in_use
from cards.store.rulebook import plan_rulebook
from combat.content.transfer import KINDS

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
    """Today's primary key for each released one: the same row under any id, or else one made anew with its id."""
    existing = set(today.values())
    remade = {key: pk for key, pk in today.items() if pk not in released}
    rows = {}
    for pk, key in released.items():
        if pk in existing:
            rows[pk] = pk
        elif key in remade:
            rows[pk] = remade[key]
    return rows


def _todays_references(release: Release, file: CombatFile) -> Callable[[str, str], Reference]:
    """A function from a released card's id to a reference to today's card. Refuses if a card in use is deleted."""
    cards: dict[tuple[str, str], Reference] = {}
    for cards_file in release.files.all():
        ruleset = cards_file.ruleset
        released = {stored.pk: stored.card.id for stored in cards_file.stored()}
        today = ALL_KINDS[ruleset].pks_by_id()
        ids = {pk: key for key, pk in today.items()}
        for old_pk, pk in _rows_today(released, today).items():
            cards[ruleset, released[old_pk]] = Reference(ruleset, ids[pk], pk)
    _refuse_deleted_cards(file, cards)
    return lambda kind, key: cards[kind, key] if kind in MODELS else Reference(kind, key)


def _refuse_deleted_cards(file: CombatFile, cards: Mapping[tuple[str, str], Reference]) -> None:
    problems = []
    for deck in file.entries["decks"]:
        for line in deck["cards"]:
            if (deck["ruleset"], line["id"]) not in cards:
                problems.append(Problem(f"its card {line['id']} has been deleted since", owner=f"deck {deck['id']}"))
    for campaign in file.entries["campaigns"]:
        for card_id in campaign["rewards"]:
            if ("battle", card_id) not in cards:
                owner = f"campaign {campaign['id']}"
                problems.append(Problem(f"its reward {card_id} has been deleted since", owner=owner))
    if problems:
        raise Refused([*problems, Problem(_WITH_CARDS())])

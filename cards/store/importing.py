"""Plans an import: what a file's cards do to the library."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cards.library import CardDefinition, Format, Rulebook, advice
from cards.library.layouts.files import GameFile
from cards.library.learning import Learnt
from cards.library.matching import reordered as reordered
from cards.library.merge import Merger
from cards.library.problems import Level, Problem, Refused, count, listing, refuse_errors
from cards.library.progress import Track, untracked
from cards.library.reader import CardFile
from cards.library.rulebook.effect_lists import EXTENDED_ONLY
from cards.library.shapes import BATTLE, Definition
from cards.library.sheets.table import SheetFile
from cards.library.team import TeamValues
from cards.library.validation import fitting_format
from cards.models import KINDS, MODELS, Change, Library, ReleaseFile, Snapshot, Stored
from cards.models.library import rulebook_of, rules_problems
from cards.models.stored import Passed

from . import syncing
from .bases import Base
from .followers import with_statuses_in_use
from .intake import Intake
from .merging import Incoming, as_in_file, merged
from .plan import Plan, users_of
from .privacy import keeping_private, keeping_sets_and_notes, public_card, with_private_fields
from .rulebook import plan_rulebook
from .team import team_in, with_team_values

#: What other apps do with their own examples when another game's cards take the place of the starter ones.
FRESH_STARTS: list[Callable[[Sequence[CardDefinition], Rulebook], Plan]] = []


@dataclass
class Import:
    plan: Plan
    warnings: list[Problem] = field(default_factory=list)
    unchanged: int = 0
    #: The cards that stay although the file lacks them, drafts apart.
    kept: list[Stored] = field(default_factory=list)
    #: Those of them that are unedited starter cards, and of these the ones that something uses.
    examples: list[Stored] = field(default_factory=list)
    examples_in_use: list[Stored] = field(default_factory=list)
    #: What is erased because a sheet lacks its column.
    erased: list[Problem] = field(default_factory=list)
    #: The file's cards as they were understood, which is the base of its next merge.
    file_cards: Sequence[Definition] = ()
    #: The id that each of them has in the library afterwards, which a merge may have changed.
    ids: Mapping[str, str] = field(default_factory=dict)
    merged: bool = False
    learnt: Learnt | None = None
    #: What the file has for the team, which belongs to that base too.
    team: TeamValues = field(default_factory=dict)

    @property
    def ruleset(self) -> str:
        """The ruleset of the file's cards, even if the plan changes nothing but the rulebook."""
        return self.plan.ruleset if self.plan.ruleset in MODELS else BATTLE.ruleset

    def record(self, path: Path | str | None, change: Change | None) -> None:
        """Once the plan is applied, remembers the file as the base of its next merge, and that this was a merge."""
        if change and self.merged:
            Change.objects.filter(pk=change.pk).update(merged=True)
        if path is not None:
            pks_by_id = KINDS[self.ruleset].pks_by_id()
            pks = [pks_by_id.get(self.ids.get(card.id, ""), 0) for card in self.file_cards]
            syncing.remember(path, self.ruleset, self.file_cards, change, pks=pks, team=self.team)


def plan_import(
    file: CardFile[Any],
    *,
    prune: bool = False,
    drop_examples: bool = False,
    format: Format | None = None,
    base: Base | Sequence[Definition] | None = None,
    merger: Merger | None = None,
    track: Track = untracked,
    update: bool = False,
    learnt: Learnt | None = None,
    intake: Intake | None = None,
) -> Import:
    """Returns the plan that brings the file's cards in, with all that there is to say about it.

    With a `base`, both sides' edits since then are merged; `merger` settles and lists the conflicts.
    With `update`, whatever a sheet leaves out is unchanged: its missing columns and rows, and which cards are drafts.
    What was `learnt` from the file changes the rulebook in the same plan.
    """
    ruleset, model = file.shape.ruleset, MODELS[file.shape.ruleset]
    current, intake, merger = model.objects.stored(), intake or Intake(), merger or Merger()
    if base is not None and not isinstance(base, Base):
        base = Base(base)
    base_cards = base.cards if base else ()
    renamed = base.renamed(ruleset, current) if base else {}
    if update:
        file = _completed(file, current, base_cards)
        listed = {card.id for card in file.cards}
        base_cards = [card for card in base_cards if card.id in listed or renamed.get(card.id) in listed]
    examples = _unedited_examples(ruleset, current)
    rulebook = learnt.rulebook if learnt else _rulebook_for(file, format, only_examples=len(examples) == len(current))
    as_read, file = file, intake.prepared(file, current, rulebook)
    warnings = _accept(file, rulebook, track)

    in_file = {card_id for card in file.cards for card_id in (card.id, renamed.get(card.id, card.id))}
    library = intake.described([stored.card for stored in current], in_file, rulebook)
    base_cards = intake.described(base_cards, in_file, rulebook)
    lacks_private = not isinstance(file, SheetFile) and bool(rulebook.private_keys)
    if lacks_private:
        library = [public_card(card, rulebook) for card in library]
        base_cards = [public_card(card, rulebook) for card in base_cards]

    if base is None:
        incoming = as_in_file(library, file.cards)
    else:
        incoming = merged(file.shape, base_cards, library, file.cards, renamed, merger)
    missing = [stored for stored in current if stored.card.id not in incoming.replacing and not stored.draft]
    missing_examples = [stored for stored in missing if stored.pk in examples]
    in_use = users_of(model, (stored.pk for stored in missing_examples))
    is_new_game = learnt is not None and learnt.is_new_game
    dropped: set[int] = set()
    if prune:
        dropped = {stored.pk for stored in missing}
    elif is_new_game:
        dropped = {stored.pk for stored in missing_examples}
    elif drop_examples:
        dropped = {stored.pk for stored in missing_examples if stored.pk not in in_use}
    fresh_starts = _fresh_starts(file, rulebook) if is_new_game else []

    publish = base is None and not update
    wanted = list(_updated([stored for stored in current if stored.pk not in dropped], incoming, publish=publish))
    if file.ordered and not incoming.keeps_order:
        wanted = in_order(wanted, list(incoming.ids.values()))
    wanted = with_team_values(wanted, team_in(file), incoming.ids, base.team if base else None, merger)
    wanted = _marked_as_passed(intake.drafted(wanted, current), file, rulebook)
    if lacks_private:
        wanted = keeping_private(wanted, current, rulebook)
    plan = Plan.between(ruleset, current, wanted)
    whole_plan = _with_rulebook(plan, rulebook)
    if fresh_starts:
        whole_plan = Plan.together(whole_plan, *fresh_starts).linked()
    return Import(
        whole_plan,
        warnings,
        unchanged=len(set(incoming.ids.values()) - {edit.latest.card.id for edit in plan.edits}),
        kept=[stored for stored in missing if stored.pk not in dropped],
        examples=[stored for stored in missing_examples if stored.pk not in dropped],
        examples_in_use=[stored for stored in missing_examples if stored.pk in in_use and stored.pk not in dropped],
        erased=[] if update else list(_erased_columns(file, plan)),
        file_cards=as_read.cards,
        team=team_in(file),
        ids=incoming.ids,
        merged=base is not None,
        learnt=learnt,
    )


def _fresh_starts(file: CardFile[Any], rulebook: Rulebook) -> list[Plan]:
    """What `FRESH_STARTS` do to content other than the file's kind of card, which the import itself sees to."""
    parts: list[Plan] = []
    for start in FRESH_STARTS:
        parts += (part for part in start(file.cards, rulebook).parts if part.ruleset != file.shape.ruleset)
    return parts


def _with_rulebook(plan: Plan, rulebook: Rulebook) -> Plan:
    rules = plan_rulebook(rulebook)
    return Plan.together(plan, rules) if rules else plan


def _completed(file: CardFile[Any], current: Sequence[Stored], base: Sequence[Definition]) -> CardFile[Any]:
    """The sheet with its missing columns filled in. The base's values come first, so that a merge sees no edit."""
    if not isinstance(file, SheetFile):
        raise Refused("only a spreadsheet can update some columns: a JSON file holds whole cards")
    whole = file.completed({card.id: card for card in (*(stored.card for stored in current), *base)})
    whole.mark_drafts({stored.card.id for stored in current if stored.draft})
    return whole


def _erased_columns(file: CardFile[Any], plan: Plan) -> Iterator[Problem]:
    missing = file.missing_columns if isinstance(file, SheetFile) else ()
    if not missing:
        return
    losers: dict[str, list[str]] = {}
    for edit in plan.changed:
        lost = (found.field for found in edit.differences if found.field in missing and found.before not in (None, ""))
        for key in dict.fromkeys(column.partition(".")[0] for column in lost):
            losers.setdefault(key, []).append(edit.latest.card.id)
    for key, ids in losers.items():
        cards = f"{count(len(ids), 'card')} ({', '.join(listing(ids, 5))})"
        message = f"the sheet has no {key} column, which erases the {key} of {cards}"
        yield Problem(message, level=Level.WARNING, code="missing column")


def plan_rollback(file: ReleaseFile, *, alone: bool = True) -> Import:
    """Makes a ruleset's cards those of a release, art, order and rulebook included. Other drafts stay.

    Rolled back `alone`, they leave enemies and the like as they are, and so the statuses that those use.
    """
    current, released = MODELS[file.ruleset].objects.stored(), file.stored()
    wanted = _with_present_pks(released, current)
    wanted_by_pk, present_pks = {stored.pk: stored for stored in wanted}, {stored.pk for stored in current}
    cards = [wanted_by_pk.get(stored.pk, stored) for stored in current if stored.draft or stored.pk in wanted_by_pk]
    cards += (stored for stored in wanted if stored.pk not in present_pks)
    rulebook = Library.current().rulebook
    if file.ruleset == BATTLE.ruleset:
        followers = Plan(file.ruleset).untouched_followers() if alone else ()
        rulebook = with_statuses_in_use(with_private_fields(file.release.rulebook, rulebook), rulebook, followers)
    cards = keeping_sets_and_notes(keeping_private(cards, current, rulebook), current)
    plan = Plan.between(file.ruleset, current, in_order(cards, [stored.card.id for stored in released]))
    return Import(_with_rulebook(plan, rulebook), unchanged=len(released) - len(plan.added) - len(plan.changed))


def _with_present_pks(released: Sequence[Stored], current: Sequence[Stored]) -> list[Stored]:
    """The released cards, each with the primary key of the row that it is to be written to, or 0 for a new row.

    That is the row which has its id now. A card that was renamed or deleted since gets its own row back, and with it
    its history and its decks, unless that row now has the id of another released card.
    """
    pk_by_id = {stored.card.id: stored.pk for stored in current}
    taken = {pk_by_id[stored.card.id] for stored in released if stored.card.id in pk_by_id}
    cards = []
    for stored in released:
        if stored.card.id in pk_by_id:
            cards.append(replace(stored, pk=pk_by_id[stored.card.id]))
        elif stored.pk in taken:
            cards.append(replace(stored, pk=0))
        else:
            cards.append(stored)
    return cards


def in_order(cards: list[Stored], ids: Sequence[str]) -> list[Stored]:
    """Puts the cards with these ids in that order, among the places that they hold."""
    by_id, listed = {stored.card.id: stored for stored in cards}, set(ids)
    queue = (by_id[card_id] for card_id in ids if card_id in by_id)
    return [next(queue) if stored.card.id in listed else stored for stored in cards]


def _unedited_examples(ruleset: str, current: Sequence[Stored]) -> set[int]:
    loaded = Snapshot.of_examples().filter(kind=ruleset)
    as_loaded = dict(loaded.values_list("card_pk", "after"))
    return {stored.pk for stored in current if stored.pk in as_loaded and as_loaded[stored.pk] == stored.to_json()}


def _rulebook_for(file: CardFile[Any], asked: Format | None, *, only_examples: bool) -> Rulebook:
    """The library's rulebook, on the format that was asked for. A library of examples takes the one that fits."""
    library = Library.current()
    if file.shape is not BATTLE:
        return library.rulebook
    if not asked and only_examples and not library.rulebook.layout and fitting_format(file.cards) == Format.EXTENDED:
        asked = Format.EXTENDED
    rulebook = rulebook_of(asked or library.format, library.own_rules)
    if isinstance(file, GameFile) and rulebook.layout:
        rulebook = file.with_surroundings(rulebook)
    refuse_errors(problem.of("rulebook") for problem in rules_problems(rulebook, asked))
    return rulebook


def _accept(file: CardFile[Any], rulebook: Rulebook, track: Track) -> list[Problem]:
    """The file's warnings. Raises CardLoadError with its errors."""
    problems = file.problems(rulebook, track)
    if file.format == Format.EXTENDED and any(problem.code == EXTENDED_ONLY for problem in problems):
        first = next((problem.place for problem in problems if problem.code == EXTENDED_ONLY), "")
        message = f"this is an extended file (see {first}), and the library is to have the base format"
        hint = advice.IMPORT_AS_EXTENDED()
        others = [problem for problem in problems if problem.code != EXTENDED_ONLY]
        problems = [Problem(f"{message}. {hint}"), *others]
    refuse_errors(problems)
    return problems


def _marked_as_passed(cards: list[Stored], file: CardFile[Any], rulebook: Rulebook) -> list[Stored]:
    """The cards, of which those from the file say that `_accept` has checked them. Its drafts had a milder check."""
    passed = {card.id: Passed(card, rulebook) for card in file.cards if card.id not in file.drafts}
    return [replace(stored, passed=passed.get(stored.card.id)) for stored in cards]


def _updated(cards: list[Stored], incoming: Incoming, *, publish: bool) -> Iterator[Stored]:
    for stored in cards:
        if stored.card.id not in incoming.replacing:
            yield stored
        elif card := incoming.replacing[stored.card.id]:
            yield replace(stored, card=card, draft=stored.draft and not publish)
        elif stored.draft:
            yield stored
    yield from map(Stored, incoming.added)


def refuse_conflicts(merger: Merger) -> None:
    if unsettled := merger.unsettled:
        hint = "make both sides agree, or run again with --prefer file or --prefer library"
        problems = [conflict.problem for conflict in unsettled]
        raise Refused([*problems, Problem(f"to settle {count(len(unsettled), 'conflict')}, {hint}")])

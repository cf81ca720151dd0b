"""The design warnings of the whole library, brought up to date from the cards that changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from cards.assets import artwork_warnings, configured_folder
from cards.library.design import Ranked, Review
from cards.library.problems import Problem
from cards.library.rulebook import Rules
from cards.library.shapes import BATTLE, SHAPES
from cards.models import Library, Stored
from cards.models.writes import MOST_CHANGES

from .reading import Kept, all_cards, incremental, rank_of
from .references import reference_warnings
from .texture_paths import TexturePaths


@dataclass(frozen=True)
class Reviewed:
    """What a card is measured against, and what that has found."""

    review: Review
    paths: TexturePaths
    #: By primary key. Errors too, which only the ORM can leave.
    problems: Mapping[int, list[Problem]]


@dataclass(frozen=True)
class RunningReview:
    """The design review of one ruleset's cards, which can be updated from those that changed.

    It keeps only which kinds of warning each card has, and words them on demand: a message names another card, so
    renaming one card can reword thousands.
    """

    ruleset: str
    format: Rules
    #: Every card, by primary key.
    cards: Mapping[int, Stored] = field(default_factory=dict)
    #: The primary keys of the cards without errors, which only the ORM can leave, by id.
    valid: Mapping[str, int] = field(default_factory=dict)
    #: The published cards, which all are measured against: an unfinished card is no yardstick.
    review: Review = field(default_factory=Review)
    drafts: Review = field(default_factory=Review)
    paths: TexturePaths = field(default_factory=TexturePaths)
    #: The codes of each card's problems, by primary key, for the cards that have any.
    kinds: Mapping[int, frozenset[str]] = field(default_factory=dict)
    _worded: dict[int, list[Problem]] = field(default_factory=dict, init=False)

    @classmethod
    def empty(cls, ruleset: str, rulebook: Rules) -> "RunningReview":
        return cls(ruleset, rulebook, review=Review((), rulebook), drafts=Review((), rulebook))

    @cached_property
    def problems(self) -> "Warnings":
        return Warnings(self, {})

    @cached_property
    def dangling(self) -> Mapping[int, list[Problem]]:
        """The warnings about fields that name a card which is not there, by primary key."""
        return reference_warnings(self.cards.values()) if self.ruleset == BATTLE.ruleset else {}

    def problems_of(self, pk: int) -> list[Problem]:
        if pk not in self._worded:
            self._worded[pk] = self._problems(self.cards[pk], self._validate(self.cards[pk]))
        return self._worded[pk]

    def updated(self, cards: Sequence[Stored]) -> "RunningReview":
        """The review of these cards. One that is the very object that was reviewed before is taken as unchanged."""
        now = {stored.pk: stored for stored in cards}
        old = [stored for pk, stored in self.cards.items() if now.get(pk) is not stored]
        new = [stored for pk, stored in now.items() if self.cards.get(pk) is not stored]
        if not old and not new:
            return self
        if self.cards and (max(len(old), len(new)) > MOST_CHANGES or len(old) == len(self.cards)):
            return RunningReview.empty(self.ruleset, self.format).updated(cards)

        own = {stored.pk: self._validate(stored) for stored in new}
        removed = [stored for stored in old if stored.card.id in self.valid]
        added = [stored for stored in new if not any(problem.is_error for problem in own[stored.pk])]
        valid, kinds = dict(self.valid), dict(self.kinds)
        for stored in old:
            valid.pop(stored.card.id, None)
            kinds.pop(stored.pk, None)
        valid |= {stored.card.id: stored.pk for stored in added}
        leaving, joining = _ranked(removed, draft=False), _ranked(added, draft=False)
        drafts = self.drafts.changed(_ranked(removed, draft=True), _ranked(added, draft=True))
        review, paths = self.review.changed(leaving, joining), self.paths.changed(removed, added)
        result = replace(self, cards=now, valid=valid, review=review, drafts=drafts, paths=paths, kinds=kinds)

        doubtful = set(own)
        if self.cards:
            doubtful.update(valid[card.id] for card in self.review.affected_by(leaving, joining, drafts))
            doubtful.update(stored.pk for stored in paths.affected(self.paths, (*removed, *added)))
        for pk in doubtful:
            kinds.pop(pk, None)
            if problems := result._problems(now[pk], own[pk] if pk in own else self._validate(now[pk])):
                kinds[pk] = frozenset(problem.code for problem in problems)
        return result

    def _validate(self, stored: Stored) -> list[Problem]:
        return list(SHAPES[self.ruleset].validate(stored.card, self.format, draft=stored.draft))

    def _problems(self, stored: Stored, own: list[Problem]) -> list[Problem]:
        if stored.card.id not in self.valid:
            return own
        return [*own, *self.review.warnings(stored.card), *self.paths.warnings(stored, stored.pk)]


class Warnings(Mapping[int, list[Problem]]):
    """Each card's problems by its primary key, for the cards that have any. `kinds` has just their codes, at once."""

    def __init__(self, reviewed: RunningReview, further: Mapping[int, list[Problem]]) -> None:
        self._reviewed, self._further = reviewed, further
        self.kinds = dict(reviewed.kinds)
        for pk, problems in further.items():
            self.kinds[pk] = self.kinds.get(pk, frozenset()) | {problem.code for problem in problems}

    def __getitem__(self, pk: int) -> list[Problem]:
        if pk not in self.kinds:
            raise KeyError(pk)
        return [*self._reviewed.problems_of(pk), *self._further.get(pk, ())]

    def __contains__(self, pk: object) -> bool:
        return pk in self.kinds

    def __iter__(self) -> Iterator[int]:
        return iter(self.kinds)

    def __len__(self) -> int:
        return len(self.kinds)


@incremental
def running_review(ruleset: str, kept: Kept[RunningReview] | None) -> RunningReview:
    cards, rulebook = all_cards(ruleset), Library.current().rulebook
    if kept and kept.result.format == rulebook:
        return kept.result.updated(cards)
    return RunningReview.empty(ruleset, rulebook).updated(cards)


def reviewed(ruleset: str) -> Reviewed:
    library = running_review(ruleset)
    return Reviewed(library.review, library.paths, library.problems)


def open_warnings(ruleset: str) -> Warnings:
    """Each card's warnings by its primary key. Artwork is looked for anew, as the folder changes without us."""
    library = running_review(ruleset)
    further = dict(library.dangling)
    if folder := configured_folder():
        for pk, stored in library.cards.items():
            if missing := list(artwork_warnings(folder, stored.card.texture_path, uploaded=bool(stored.artwork))):
                further[pk] = [*further.get(pk, ()), *missing]
    return Warnings(library, further) if further else library.problems


def _ranked(cards: Iterable[Stored], *, draft: bool) -> Ranked:
    return {rank_of(stored): stored.card for stored in cards if stored.draft == draft}

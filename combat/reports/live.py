"""What a card's form asks as its designer types. Each request plays for a moment, from where the last one ended."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from time import monotonic
from uuid import UUID

from cards.library import CardDefinition, CardLibrary
from cards.models import Library
from cards.store import DatabaseCards
from combat.balance.crews import cores
from combat.balance.edits import changes_between
from combat.balance.lab import Lab
from combat.balance.live import gauges
from combat.balance.live.gauges import Gauge, Reading
from combat.balance.live.scores import Pulse, Scorebook
from combat.balance.live.sharing import Interrupted, Turns
from combat.balance.live.sizing import multiplier_by
from combat.balance.scaling import scaled
from combat.balance.worth import Entry, Peers, forms_of
from combat.models.decks import playing_rules

from .edit_trials import BENCH, MATCHUP, arenas_for
from .wording import NO_VERDICT

#: After this long since the edit, the answer stays as it is.
DEADLINE_SECONDS = 10.0
#: A request answers at its first chance after this long.
_TURN_SECONDS = 0.25
#: The first request about an edit gives way to no other, so it is stopped after this long even in mid-fight.
_FIRST_SECONDS = 1.0
#: With the two that wait, forms hold at most half of a server process's threads.
TURNS = Turns(players=2 if cores() > 2 else 1, waiters=2)


@dataclass(frozen=True)
class Question:
    #: Gives the card as typed and as saved. Reading a form is costly, so it waits for the question's turn too.
    read: Callable[[], tuple[CardDefinition, CardDefinition | None]]
    #: Tells this open form from all others, and this edit from the form's earlier ones.
    form: str = ""
    edit: int = 0
    #: Seconds since the first request about this edit, which has 0.
    age: float = 0


@dataclass(frozen=True)
class Line:
    """The card or its upgrade."""

    is_upgrade: bool
    cost: int
    reading: Reading | None = None
    #: Why it has no reading, if it never will.
    withheld: str | None = None


@dataclass
class Answer:
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: What each encounter's enemies were scaled by.
    multipliers: list[float] = field(default_factory=list)
    energy: int = 0
    is_finished: bool = False
    is_cut_short: bool = False
    #: While the encounters are still being scaled: how many are done, and of how many.
    sized: tuple[int, int] | None = None

    @property
    def awaits_peers(self) -> bool:
        """Whether a card has its worth and still lacks a fair range, which takes the first fights of all its peers."""
        return any(line.reading and not line.reading.fair for line in self.lines)


class LiveLab:
    """The library's cards and encounters until the next write, with the fights that have been played in them."""

    def __init__(self) -> None:
        self.rulebook = rulebook = Library.current().rulebook
        with_drafts = map(rulebook.for_the_game, DatabaseCards(drafts=True).get_all_cards())
        self.library = CardLibrary(with_drafts, playing_rules(rulebook))
        arenas, self.notes = arenas_for(None)
        self.lab = Lab(MATCHUP, arenas, games=0, library=self.library)
        published = map(rulebook.for_the_game, DatabaseCards().get_all_cards())
        entries = [entry for card in published for entry in forms_of(card, self.library)]
        self.cards = {entry.card.id: _wordless(entry.card) for entry in entries}
        self.peers = Peers(BENCH, [entry for entry in entries if not self.lab.withheld(entry.card)])
        self.multipliers: dict[str, float] = {}
        self.book: Scorebook | None = None

    def prepare(self, end: float, pulse: Pulse) -> None:
        """Scales the encounters and opens the book, unless it is interrupted."""
        for arena in self.lab.arenas:
            if arena.id not in self.multipliers:
                self.multipliers[arena.id] = multiplier_by(end, MATCHUP, arena, pulse)
        arenas = [arena._replace(setup=scaled(arena.setup, self.multipliers[arena.id])) for arena in self.lab.arenas]
        self.book = Scorebook(replace(self.lab, arenas=arenas), pulse)

    def forms(self, card: CardDefinition, saved: CardDefinition | None) -> list[tuple[Entry, CardDefinition | None]]:
        """The card and its upgrade, each with its saved version if that plays differently and can be played."""
        saved = saved and _wordless(self.rulebook.for_the_game(saved))
        # Decks and peers know a renamed card by its saved id.
        card = replace(self.rulebook.for_the_game(card), id=(saved or card).id)
        card = _wordless(card)
        changes = changes_between(BENCH, saved, card, self.library, self.rulebook)
        before = {change.new.card.id: change.old for change in changes if not self.lab.withheld(change.old)}
        return [(entry, before.get(entry.card.id)) for entry in forms_of(card, self.library)]

    def gauge(self, entry: Entry, saved: CardDefinition | None) -> Gauge:
        assert self.book
        peers = [self.cards[card_id] for card_id in self.peers.of(entry)]
        return Gauge(self.book, _wordless(entry.card), saved and _wordless(saved), peers)


@lru_cache(1)
def _live_lab(token: UUID) -> LiveLab:
    """The lab for the library as it is. Every write gives the library a new token, and so starts a new lab."""
    return LiveLab()


def _wordless(card: CardDefinition) -> CardDefinition:
    """The card without its names, texts and picture, so that editing those keeps its scores."""
    upgrade = card.upgrade and replace(card.upgrade, name="", description="")
    return replace(card, name="", description="", texture_path="", lore=None, upgrade=upgrade)


def answer(question: Question) -> Answer:
    """The best answer so far, after a moment's more play. Raises Refused if the library has nowhere to play."""
    is_first, left = not question.age, DEADLINE_SECONDS - question.age
    began, found = monotonic(), Answer()
    with (
        suppress(Interrupted),
        TURNS.take(question.form, question.edit, _FIRST_SECONDS if is_first else left, is_first=is_first) as pulse,
    ):
        found = _play(question, gauges.STAGES if question.age else 1, pulse)
    found.is_cut_short = not found.is_finished and monotonic() - began >= left
    return found


def _play(question: Question, stages: int, pulse: Pulse) -> Answer:
    card, saved = question.read()
    end, live_lab = monotonic() + _TURN_SECONDS, _live_lab(Library.current().token)
    forms = live_lab.forms(card, saved)
    reasons = [live_lab.lab.withheld(entry.card) for entry, _ in forms]
    if not (live_lab.book or all(reasons)):
        try:
            live_lab.prepare(end, pulse)
        except Interrupted:
            return Answer(sized=(len(live_lab.multipliers), len(live_lab.lab.arenas)))
    measured = [None if reason else live_lab.gauge(*form) for form, reason in zip(forms, reasons, strict=True)]
    playable = list(filter(None, measured))
    with suppress(Interrupted):
        for _ in gauges.play(playable, stages, pulse):
            if monotonic() > end:
                break
    lines = [
        Line(entry.is_upgrade, entry.card.cost, gauge.read() if gauge else None, reason and NO_VERDICT[reason])
        for (entry, _), gauge, reason in zip(forms, measured, reasons, strict=True)
    ]
    multipliers = list(live_lab.multipliers.values())
    energy = max(arena.setup.energy for arena in live_lab.lab.arenas)
    return Answer(lines, live_lab.notes, multipliers, energy, all(gauge.is_finished for gauge in playable))

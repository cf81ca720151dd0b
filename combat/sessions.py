"""Starting and changing a CombatSession. The page and the JSON routes both come through here."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from itertools import zip_longest
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from cards.library import CardDefinition
from cards.library.problems import Refused, refuse_errors, show
from cards.library.shapes import to_json
from cards.library.values import choice_fault, line_fault
from cards.models import Library, Proposal
from cards.store import DatabaseCards
from cards.store.proposals import merge
from cards.store.rehearsing import rehearsal
from cards.store.renames import present_id, renamed_since

from .engine import RULESETS, Json, Refusal, Setup
from .engine.matches import MatchSetup
from .engine.records import dump_setup, load_setup
from .engine.sitting import PERSON, Sitting
from .engine.streams import MAX_SEED
from .engine.upgrades import upgraded_form
from .models import CombatSession, Encounter
from .models.decks import playing_rules
from .tables import TABLES

STALE = "stale"
#: Ends the title of the copy of a fight that no longer replays.
KEPT = " (as saved)"


def new_seed(ruleset: str) -> int:
    """Short enough to read out and type, unless it is a secret: one's own hand would pick a short one out."""
    return secrets.randbelow(MAX_SEED if RULESETS[ruleset].hides_seed(None) else 1_000_000)


def opponents(ruleset: str) -> tuple[str, ...]:
    """Who can take the other seats, the default first. Empty for a game of one."""
    rules = RULESETS[ruleset]
    return (*sorted(rules.bots, key=lambda name: name != "greedy"), PERSON) if rules.seats > 1 else ()


def seats_for(ruleset: str, opponent: str | None) -> list[str]:
    choices = opponents(ruleset)
    if opponent and (fault := choice_fault(opponent, choices) if choices else f"a {ruleset} has only one seat"):
        raise Refused(f"opponent: {fault}")
    return [PERSON, *(opponent or choices[0] for _ in range(1, RULESETS[ruleset].seats))]


def with_names(setup: Setup, seats: Sequence[str], names: Sequence[str]) -> Setup:
    """Names the people in a game for two. A blank name is left as it is, and a bot goes by its own."""
    if names and not isinstance(setup, MatchSetup):
        raise Refused("names: only a game for two has named players")
    if len(names) > len(seats):
        raise Refused(f"names: there are {len(names)} for {len(seats)} seats")
    if not isinstance(setup, MatchSetup):
        return setup
    chosen = tuple(
        (name or default) if who == PERSON else f"{who.capitalize()} bot"
        for who, default, name in zip_longest(seats, setup.names, names)
    )
    for name in chosen:
        if fault := line_fault(name) or (chosen.count(name) > 1 and f"both players are called {show(name)}"):
            raise Refused(f"names: {fault}")
    return replace(setup, names=chosen)


def start(
    player: Any,
    *,
    ruleset: str | None = None,
    encounter: str | None = None,
    seed: int | None = None,
    opponent: str | None = None,
    names: Sequence[str] = (),
    card: str | None = None,
    upgraded: bool = False,
    proposal: Proposal | None = None,
) -> CombatSession:
    """A new fight in the encounter with that id, or in the ruleset's first. `card` is the id of one to playtest."""
    practice = card and not encounter and not Encounter.objects.filter(ruleset=ruleset or "battle").exists()
    place = None if practice else Encounter.find(ruleset or None, encounter or None)
    ruleset = place.ruleset if place else ruleset or "battle"
    setup, title, notice = _prepare_with(proposal, ruleset, place, card, upgraded)
    origin: Json = {
        "notice": notice,
        "encounter": place,
        "card": card or "",
        "upgraded": upgraded,
        "proposal": proposal,
    }
    seed, seats = new_seed(ruleset) if seed is None else seed, seats_for(ruleset, opponent)
    return create(player, ruleset, with_names(setup, seats, names), seed, seats, title=title, **origin)


def prepare(
    ruleset: str, encounter: Encounter | None, card_id: str | None = None, upgraded: bool = False
) -> tuple[Setup, str, str]:
    """The setup from what is saved now, a title for it, and a notice of what a playtest had to change."""
    table, lacking = TABLES[ruleset], encounter.deck.lacking_upgrades() if encounter else ""
    if upgraded and not card_id:
        raise Refused("upgraded: name the card too")
    if encounter and not card_id:
        return table.setup(encounter), encounter.name, lacking
    library = DatabaseCards(ruleset, drafts=True)
    if (card := library.get_card(card_id)) is None:
        raise Refused(f"there is no saved {ruleset} card with the id {show(card_id)}, or it is a draft without effects")
    if upgraded and not getattr(card, "upgrade", None):
        raise Refused(f"{card.name} has no saved upgrade")
    card = upgraded_form(card, library) if upgraded else card
    refuse_errors(problem.of(f"card {card_id}") for problem in RULESETS[ruleset].shape.validate(card, playing_rules()))
    setup, notice = table.feature(table.setup(encounter) if encounter else None, card)
    title = f"{card.name} in {encounter.name}" if encounter else f"Practice with {card.name}"
    return setup, title, f"{notice} {lacking}".strip()


def _prepare_with(
    proposal: Proposal | None, ruleset: str, encounter: Encounter | None, card_id: str | None, upgraded: bool
) -> tuple[Setup, str, str]:
    """What `prepare` would give once the proposal is accepted, with its side of any conflict."""
    if not proposal:
        return prepare(ruleset, encounter, card_id, upgraded)
    with rehearsal() as writer:
        merged = merge(proposal)
        merged.check()
        writer.apply(merged.plan)
        if encounter and not (encounter := Encounter.objects.filter(pk=encounter.pk).first()):
            raise Refused("the proposal removes that encounter")
        setup, title, notice = prepare(ruleset, encounter, card_id, upgraded)
    return setup, f"{title}, with proposal {proposal.pk}", notice


def create(
    player: Any,
    ruleset: str,
    setup: Setup,
    seed: int,
    seats: Sequence[str],
    answers: Sequence[object] = (),
    **columns: Any,
) -> CombatSession:
    """A session for any setup, saved or not."""
    sitting = Sitting(RULESETS[ruleset], setup, seed, seats, answers)
    columns |= {"setup": dump_setup(sitting.ruleset, setup), "seats": list(seats), **_progress(sitting)}
    return CombatSession.objects.create(player=player, ruleset=ruleset, seed=seed, **columns)


def sit(session: CombatSession) -> Sitting:
    """The fight as it stands."""
    ruleset = RULESETS[session.ruleset]
    return Sitting(ruleset, load_setup(ruleset, session.setup), session.seed, session.seats, session.answers)


def replay_warning(session: CombatSession, sitting: Sitting) -> str | None:
    """Why the fight on the table is not the one that was saved, or None if it is."""
    result = sitting.fight.game.result
    if broken := sitting.broken:
        what = (
            f"The rules now refuse move {broken.replayed + 1:,} of the {broken.saved:,} saved: {broken.reason} "
            "It is shown from just before that move."
        )
    elif session.result and session.result != result:
        what = f"It was saved as a {session.result}, and its moves now lead to {f'a {result}' if result else 'no end'}."
    else:
        return None
    return f"This fight no longer replays as it was played. {what} If you go on, the saved fight is kept as a copy."


def act(session: CombatSession, version: int, answer: object) -> int:
    """Answers the pending request, and returns the seat that was asked."""
    with _changing(session, version) as sitting:
        seat = sitting.seat
        sitting.answer(answer)
        _save(session, _progress(sitting))
    return seat


def undo(session: CombatSession, version: int) -> None:
    with _changing(session, version) as sitting:
        sitting.undo()
        _save(session, _progress(sitting))


def restart(session: CombatSession, version: int) -> None:
    """Back to the start on the same seed, with today's cards, deck and enemies. A run keeps its own."""
    with _changing(session, version) as sitting:
        ruleset, today = sitting.ruleset, _CardsToday(session)
        columns: Json = {}
        if hasattr(session, "in_run"):
            setup = sitting.setup
        elif session.proposal and session.proposal.is_open and (session.card or session.encounter):
            origin = (session.ruleset, session.encounter, session.card, session.upgraded)
            setup, title, notice = _prepare_with(session.proposal, *origin)
            setup = with_names(setup, session.seats, sitting.names)
            columns = {"title": title, "notice": notice, "dealt_at": today.read_at}
        elif afresh := _prepare_again(session, sitting, today):
            setup, title, notice = afresh
            card = today.find(session.card).id if session.card else ""
            columns = {"title": title, "notice": notice, "card": card, "dealt_at": today.read_at}
        else:  # Only the cards that still exist can be brought up to date. They keep the ids that the fight knows.
            cards = [to_json(today.version_of(card)) for card in sitting.setup.cards.values()]
            setup = sitting.setup
            rules = (
                {"rulebook": today.rulebook.public.to_json()}
                if "rulebook" in session.setup or today.has_own_rules
                else {}
            )
            with suppress(
                Refused
            ):  # A card that is gone may not fit today's rulebook. The fight then stays as it was dealt.
                setup = load_setup(ruleset, session.setup | rules | {"cards": cards})
        fresh = Sitting(ruleset, setup, session.seed, session.seats)
        _save(session, columns | {"setup": dump_setup(ruleset, setup), **_progress(fresh)})


def edited_since(session: CombatSession, sitting: Sitting) -> list[str]:
    """The names of the fight's cards that have been edited since it began, or else what other part has."""
    if hasattr(session, "in_run"):  # A run keeps its own copy of everything.
        return []
    if session.proposal and session.proposal.is_open:
        return ["the proposal"] if session.proposal.updated_at > session.dealt_at else []
    today, cards = _CardsToday(session), sitting.setup.cards.values()
    if edited := [card.name for card in cards if today.version_of(card) != card]:
        return edited
    with suppress(Refused):
        afresh = _prepare_again(session, sitting, today) if session.encounter else None
        if afresh and afresh[0] != sitting.setup:
            renamed = [card.name for card in cards if (today.find(card.id) or card).id != card.id]
            if getattr(afresh[0], "rulebook", None) != getattr(sitting.setup, "rulebook", None):
                return ["the rulebook"]
            return renamed or ["a deck, an enemy or the encounter"]
    return []


class _CardsToday:
    """The library's cards, by the ids that they had when a fight was dealt."""

    def __init__(self, session: CombatSession) -> None:
        self.read_at = timezone.now()
        self.renamed = renamed_since(session.ruleset, session.dealt_at)
        self.rulebook = Library.current().rulebook
        self.has_own_rules = session.ruleset == "battle" and not self.rulebook.public.is_format
        self.library = DatabaseCards(session.ruleset, drafts=True)
        self.by_id: dict[str | None, Any] = {card.id: card for card in self.library.get_all_cards()}

    def find(self, old_id: str) -> Any:
        """The card, or for `strike+` the upgrade, under its present id. None if it is gone."""
        if card := self.by_id.get(present_id(old_id, self.renamed)):
            return card
        base = self.by_id.get(present_id(old_id[:-1], self.renamed)) if old_id.endswith("+") else None
        return upgraded_form(base, self.library) if base and getattr(base, "upgrade", None) else None

    def version_of(self, card: Any) -> Any:
        """Today's version of a fight's card, under the fight's id. A card that is gone stays as it is."""
        found = replace(self.find(card.id) or card, id=card.id)
        return self.rulebook.for_the_game(found) if isinstance(found, CardDefinition) else found


def _prepare_again(session: CombatSession, sitting: Sitting, today: _CardsToday) -> tuple[Setup, str, str] | None:
    """What `prepare` gives for this fight now, or None if what it was started from is gone."""
    card = today.find(session.card) if session.card else None
    if not (card if session.card else session.encounter):
        return None
    setup, title, notice = prepare(session.ruleset, session.encounter, card and card.id, session.upgraded)
    return with_names(setup, session.seats, sitting.names), title, notice


@contextmanager
def _changing(session: CombatSession, version: int) -> Iterator[Sitting]:
    """The fight, to change and save. A saved fight that no longer replays is first copied, so that no move is lost."""
    _check(version == session.version)
    sitting = sit(session)
    if not replay_warning(session, sitting):
        yield sitting
        return
    with transaction.atomic():
        kept = copy(session)
        kept.pk, kept.title = uuid4(), session.title.removesuffix(KEPT) + KEPT
        kept.save(force_insert=True)
        yield sitting


def scenario(session: CombatSession) -> Json:
    return sit(session).scenario(session.title)


def _progress(sitting: Sitting) -> Json:
    return {"answers": sitting.fight.answers, "result": sitting.fight.game.result or ""}


def _save(session: CombatSession, columns: Json) -> None:
    columns = columns | {"version": session.version + 1, "updated_at": timezone.now()}
    _check(CombatSession.objects.filter(pk=session.pk, version=session.version).update(**columns) == 1)
    for column, value in columns.items():
        setattr(session, column, value)


def _check(up_to_date: bool) -> None:
    if not up_to_date:
        raise Refusal(STALE, "The fight had already moved on, so that was not applied.")

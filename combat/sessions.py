"""Starting and changing a CombatSession. The page and the JSON routes both come through here."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from django.utils import timezone

from cards.library.problems import Refused, refuse_errors, show
from cards.library.shapes import to_json
from cards.library.values import choice_fault, line_fault
from cards.store import DatabaseCards

from .engine import RULESETS, Json, Refusal, Setup
from .engine.matches import MatchSetup
from .engine.records import dump_setup, load_setup
from .engine.sitting import PERSON, Sitting
from .engine.streams import MAX_SEED
from .engine.upgrades import find_card, upgraded_form
from .models import CombatSession, Encounter
from .tables import TABLES

STALE = "stale"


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
) -> CombatSession:
    """A new fight in the encounter with that id, or in the ruleset's first. `card` is the id of one to playtest."""
    practice = card and not encounter and not Encounter.objects.filter(ruleset=ruleset or "battle").exists()
    place = None if practice else Encounter.find(ruleset or None, encounter or None)
    ruleset = place.ruleset if place else ruleset or "battle"
    setup, title, notice = prepare(ruleset, place, card, upgraded)
    origin: Json = {"notice": notice, "encounter": place, "card": card or "", "upgraded": upgraded}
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
    refuse_errors(problem.of(f"card {card_id}") for problem in RULESETS[ruleset].shape.validate(card, None))
    setup, notice = table.feature(table.setup(encounter) if encounter else None, card)
    title = f"{card.name} in {encounter.name}" if encounter else f"Practice with {card.name}"
    return setup, title, f"{notice} {lacking}".strip()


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


def act(session: CombatSession, version: int, answer: object) -> int:
    """Answers the pending request, and returns the seat that was asked."""
    _check(version == session.version)
    sitting = sit(session)
    seat = sitting.seat
    sitting.answer(answer)
    _save(session, _progress(sitting))
    return seat


def undo(session: CombatSession, version: int) -> None:
    _check(version == session.version)
    sitting = sit(session)
    sitting.undo()
    _save(session, _progress(sitting))


def restart(session: CombatSession, version: int) -> None:
    """Back to the start on the same seed, with the cards, deck and enemies as they are saved now."""
    _check(version == session.version)
    ruleset, library = RULESETS[session.ruleset], DatabaseCards(session.ruleset, drafts=True)
    title, notice = session.title, session.notice
    if library.get_card(session.card) if session.card else session.encounter:
        setup, title, notice = prepare(session.ruleset, session.encounter, session.card, session.upgraded)
        setup = with_names(setup, session.seats, sit(session).names)
    else:  # What it was started from is gone, so only the cards that still exist can be brought up to date.
        latest = ((find_card(library, old["id"]), old) for old in session.setup["cards"])
        setup = load_setup(ruleset, session.setup | {"cards": [to_json(new) if new else old for new, old in latest]})
    fresh = Sitting(ruleset, setup, session.seed, session.seats)
    _save(session, {"setup": dump_setup(ruleset, setup), "title": title, "notice": notice, **_progress(fresh)})


def edited_since(session: CombatSession, sitting: Sitting) -> list[str]:
    """The names of the fight's cards that have been edited since it began, or else what other part has."""
    library, cards = DatabaseCards(session.ruleset, drafts=True), sitting.setup.cards
    latest = {card.id: card for card in library.get_all_cards() if card.id in cards}
    names = [card.name for key, card in cards.items() if (latest.get(key) or find_card(library, key) or card) != card]
    if not names and session.encounter:
        with suppress(Refused):
            setup = prepare(session.ruleset, session.encounter, session.card, session.upgraded)[0]
            if with_names(setup, session.seats, sitting.names) != sitting.setup:
                return ["a deck, an enemy or the encounter"]
    return names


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

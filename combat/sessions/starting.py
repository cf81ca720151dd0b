"""Starting a session, and replaying a saved one."""

import secrets
from collections.abc import Sequence
from typing import Any

from cards.models import Proposal
from combat.engine import RULESETS, Json, Setup
from combat.engine.records import dump_setup, load_setup
from combat.engine.sitting import PlaySession
from combat.engine.streams import MAX_SEED
from combat.models import CombatSession, Encounter

from .setups import prepare_with, seats_for, with_names


def new_seed(ruleset: str) -> int:
    """A random seed. It is short enough to read out, unless it is a secret: one's own hand would give that away."""
    return secrets.randbelow(MAX_SEED if RULESETS[ruleset].hides_seed(None) else 1_000_000)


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
    setup, title, notice = prepare_with(proposal, ruleset, place, card, upgraded)
    origin: Json = {
        "notice": notice,
        "encounter": place,
        "card": card or "",
        "upgraded": upgraded,
        "proposal": proposal,
    }
    if seed is None:
        seed = new_seed(ruleset)
    seats = seats_for(ruleset, opponent)
    return create(player, ruleset, with_names(setup, seats, names), seed, seats, title=title, **origin)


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
    play = PlaySession(RULESETS[ruleset], setup, seed, seats, answers)
    columns |= {"setup": dump_setup(play.ruleset, setup), "seats": list(seats), **progress_columns(play)}
    return CombatSession.objects.create(player=player, ruleset=ruleset, seed=seed, **columns)


def progress_columns(play: PlaySession) -> Json:
    """The columns of a session that say how far its fight has come."""
    return {"answers": play.fight.answers, "result": play.fight.game.result or ""}


def sit(session: CombatSession) -> PlaySession:
    """The fight as it stands."""
    ruleset = RULESETS[session.ruleset]
    return PlaySession(ruleset, load_setup(ruleset, session.setup), session.seed, session.seats, session.answers)


def replay_warning(session: CombatSession, play: PlaySession) -> str | None:
    """Why the fight on the table is not the one that was saved, or None if it is."""
    result = play.fight.game.result
    if broken := play.broken:
        what = (
            f"The rules now refuse move {broken.replayed + 1:,} of the {broken.saved:,} saved: {broken.reason} "
            "It is shown from just before that move."
        )
    elif session.result and session.result != result:
        ending = f"a {result}" if result else "no end"
        what = f"It was saved as a {session.result}, and its moves now lead to {ending}."
    else:
        return None
    return f"This fight no longer replays as it was played. {what} If you go on, the saved fight is kept as a copy."


def scenario(session: CombatSession) -> Json:
    return sit(session).scenario(session.title)

"""A move, an undo and a restart. Each names the version that it was made on, and so applies at most once."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from combat.engine import Json, Refusal
from combat.engine.records import dump_setup
from combat.engine.sitting import PlaySession
from combat.models import CombatSession

from .edits import restarted
from .starting import progress_columns, replay_warning, sit

STALE = "stale"
#: Ends the title of the copy of a fight that no longer replays.
KEPT = " (as saved)"


def act(session: CombatSession, version: int, answer: object) -> int:
    """Answers the pending request, and returns the seat that was asked."""
    with _changing(session, version) as play:
        seat = play.seat
        play.answer(answer)
        _save(session, progress_columns(play))
    return seat


def undo(session: CombatSession, version: int) -> None:
    with _changing(session, version) as play:
        play.undo()
        _save(session, progress_columns(play))


def restart(session: CombatSession, version: int) -> None:
    """Back to the start on the same seed, with today's cards, deck and enemies. A run keeps its own."""
    with _changing(session, version) as play:
        setup, columns = restarted(session, play)
        fresh = PlaySession(play.ruleset, setup, session.seed, session.seats)
        _save(session, columns | {"setup": dump_setup(play.ruleset, setup), **progress_columns(fresh)})


@contextmanager
def _changing(session: CombatSession, version: int) -> Iterator[PlaySession]:
    """The fight, to change and save. A saved fight that no longer replays is first copied, so that no move is lost."""
    _check(version == session.version)
    play = sit(session)
    if not replay_warning(session, play):
        yield play
        return
    with transaction.atomic():
        kept = copy(session)
        kept.pk, kept.title = uuid4(), session.title.removesuffix(KEPT) + KEPT
        kept.save(force_insert=True)
        yield play


def _save(session: CombatSession, columns: Json) -> None:
    columns = columns | {"version": session.version + 1, "updated_at": timezone.now()}
    _check(CombatSession.objects.filter(pk=session.pk, version=session.version).update(**columns) == 1)
    for column, value in columns.items():
        setattr(session, column, value)


def _check(up_to_date: bool) -> None:
    if not up_to_date:
        raise Refusal(STALE, "The fight had already moved on, so that was not applied.")

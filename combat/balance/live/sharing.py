"""Shares a server process between the forms that are asking, and leaves most of it to the site's pages."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic

#: A request that has not had its turn by then is sent away, and asks again.
_PATIENCE_SECONDS = 1.0


class Interrupted(Exception):
    """The request must end now: it is out of time, a newer one has replaced it, or others need its place."""


@dataclass(eq=False)
class _Request:
    form: Hashable
    edit: int
    #: Whether it is the first about its edit. Any other only sharpens an answer.
    is_first: bool
    is_playing: bool = False
    is_replaced: bool = False


class Turns:
    """At most `players` requests play at once, and at most `waiters` more hold a thread while they wait."""

    def __init__(self, players: int, waiters: int) -> None:
        self.players, self.waiters = players, waiters
        self._requests: list[_Request] = []
        self._changed = threading.Condition()

    @contextmanager
    def take(self, form: Hashable, edit: int, seconds: float, *, is_first: bool) -> Iterator[Callable[[], None]]:
        """Waits for a turn, and gives a function to call often. Both raise Interrupted. `edit` counts upwards."""
        request, deadline = _Request(form, edit, is_first), monotonic() + seconds

        def pulse() -> None:
            with self._changed:
                gives_way = not is_first and any(other.is_first for other in self._waiting())
            if request.is_replaced or gives_way or monotonic() > deadline:
                raise Interrupted

        try:
            with self._changed:
                self._join(request)
                self._changed.wait_for(lambda: request.is_replaced or self._is_next(request), _PATIENCE_SECONDS)
                if request.is_replaced or not self._is_next(request):
                    raise Interrupted
                request.is_playing = True
                self._changed.notify_all()
            yield pulse
        finally:
            with self._changed:
                self._requests = [other for other in self._requests if other is not request]
                self._changed.notify_all()

    def _join(self, request: _Request) -> None:
        for other in self._requests:
            if other.form == request.form:
                older = other if other.edit <= request.edit else request
                older.is_replaced = True
        self._requests.append(request)
        playing = sum(other.is_playing for other in self._requests)
        for surplus in self._waiting()[self.players - playing + self.waiters :]:
            surplus.is_replaced = True
        self._changed.notify_all()

    def _waiting(self) -> list[_Request]:
        """First answers before sharper ones, and otherwise in the order that they came."""
        waiting = (other for other in self._requests if not (other.is_playing or other.is_replaced))
        return sorted(waiting, key=lambda other: not other.is_first)

    def _is_next(self, request: _Request) -> bool:
        return sum(other.is_playing for other in self._requests) < self.players and self._waiting()[0] is request

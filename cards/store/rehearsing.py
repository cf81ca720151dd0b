"""Writing to the library in order to look at the result, and keeping none of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from .reading import is_rehearsal
from .writing import Writer, change, locked


@contextmanager
def rehearsal() -> Iterator[Writer]:
    """A change that is rolled back at its end, with all else that the block wrote. It holds the lock, so be brief."""
    with locked(), transaction.atomic():
        token = is_rehearsal.set(True)
        try:
            with change() as writer:
                yield writer
                writer.take_watched()
        finally:
            is_rehearsal.reset(token)
        transaction.set_rollback(True)

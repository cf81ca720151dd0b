"""A card file on its way in, read by the library's rulebook or by what is learnt from the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cards.library import Format, Rulebook, advice
from cards.library.containers import read_file
from cards.library.learning import Corrections, Learnt, read_learning, unlearnt
from cards.library.problems import LISTED, CardLoadError, Problem, Refused
from cards.library.progress import Track, untracked
from cards.library.reader import CardFile
from cards.library.shapes import BATTLE, Shape
from cards.models import Library
from cards.models.library import rulebook_of


@dataclass(frozen=True)
class Arrival:
    name: str
    data: bytes
    shape: Shape[Any]
    encoding: str | None = None
    #: A sheet that may lack any column but the id.
    partial: bool = False
    #: The format that the library is to switch to.
    format: Format | None = None

    @property
    def rulebook(self) -> Rulebook:
        library = Library.current()
        return rulebook_of(self.format or library.format, library.own_rules)

    def read(self, track: Track = untracked) -> CardFile[Any]:
        options: dict[str, Any] = {"encoding": self.encoding, "partial": self.partial, "rulebook": self.rulebook}
        return read_file(self.name, self.data, self.shape, track, **options)

    def learn(self, track: Track = untracked, corrections: Corrections | None = None) -> tuple[CardFile[Any], Learnt]:
        """Call it under the library's lock, or the plan would undo a change to the rulebook that came in between."""
        if self.shape is not BATTLE:
            raise Refused(f"only battle cards have a rulebook, and so nothing is learnt from {self.shape.label} cards")
        return read_learning(
            self.name,
            self.data,
            self.rulebook,
            track,
            encoding=self.encoding,
            partial=self.partial,
            corrections=corrections,
        )

    def unlearnt(self) -> Learnt | None:
        """What learning would make of this file, if that would help."""
        if self.shape is not BATTLE:
            return None
        return unlearnt(self.name, self.data, self.rulebook, encoding=self.encoding, partial=self.partial)

    @contextmanager
    def suggesting_to_learn(self) -> Iterator[None]:
        """Adds that advice to a refusal in this block, if the file names things that the rulebook lacks."""
        try:
            yield
        except CardLoadError as error:
            learnt = self.unlearnt()
            if not (learnt and learnt.has_new_names):
                raise
            raise CardLoadError(with_hint(error.problems, advice.LEARN(summary=learnt.summary))) from error


def with_hint(problems: tuple[Problem, ...] | list[Problem], hint: str) -> list[Problem]:
    """The hint comes last, or as late as it can without being cut off the list."""
    return [*problems[: LISTED - 1], Problem(hint, code="hint"), *problems[LISTED - 1 :]]

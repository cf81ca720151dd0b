"""A card file on its way in, read by the library's rulebook or by what is learnt from the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from cards.library import CardDefinition, Format, Rulebook, advice
from cards.library.containers import read_file
from cards.library.learning import Corrections, Learnt, read_learning, unlearnt
from cards.library.problems import HINT, CardLoadError, Problem, Refused
from cards.library.progress import Track, untracked
from cards.library.reader import CardFile
from cards.library.rulebook.bridging import without_bridge
from cards.library.shapes import BATTLE, Definition, Shape
from cards.models import Library
from cards.models.library import rulebook_of

from .bases import Base
from .catching_up import CatchUp


@dataclass(frozen=True)
class Reading:
    file: CardFile[Any]
    base: Base | None
    learnt: Learnt | None
    #: Set if `file` has newer names than the file itself, whose next merge or export starts from these.
    as_written: tuple[Definition, ...] | None = None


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
    #: What to read it by, in place of the library's rulebook.
    rules: Rulebook | None = None

    @property
    def rulebook(self) -> Rulebook:
        library = Library.current()
        return self.rules or rulebook_of(self.format or library.format, library.own_rules)

    def read(self, track: Track = untracked) -> CardFile[Any]:
        return read_file(
            self.name,
            self.data,
            self.shape,
            track,
            encoding=self.encoding,
            partial=self.partial,
            rulebook=self.rulebook,
        )

    def learn(self, track: Track = untracked, corrections: Corrections | None = None) -> tuple[CardFile[Any], Learnt]:
        """The file, and what it adds to the rulebook.

        Call it under the library's lock, or the plan would undo a change to the rulebook that came in between.
        """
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

    def against(
        self,
        base: Base | None,
        track: Track = untracked,
        *,
        learn: bool = False,
        corrections: Corrections | None = None,
    ) -> Reading:
        """The file and the base of its merge, both with the names that the rulebook has since given things."""

        def as_it_is(arrival: Arrival, base: Base | None) -> Reading:
            if not learn:
                return Reading(arrival.read(track), base, None)
            file, learnt = arrival.learn(track, corrections)
            return Reading(file, base, learnt)

        if base is None or self.shape is not BATTLE:
            return as_it_is(self, base)
        catch_up = CatchUp.since(base.when, [card for card in base.cards if isinstance(card, CardDefinition)])
        catch_up = replace(catch_up, rulebook=self.rulebook)
        base = catch_up.base(base)
        if self.partial or not catch_up.refits:  # A partial sheet gets the rest of each card from the base.
            return as_it_is(self, base)
        reading = as_it_is(replace(self, rules=catch_up.lenient), base)
        as_written, learnt = reading.file.cards, reading.learnt
        if learnt:
            learnt = replace(learnt, rulebook=without_bridge(learnt.rulebook, catch_up.lenient, self.rulebook))
            catch_up = replace(catch_up, rulebook=learnt.rulebook)
        return Reading(catch_up.file(reading.file), base, learnt, as_written)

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
            hint = advice.LEARN_LAYOUT() if learnt.is_new_game else advice.LEARN(summary=learnt.summary)
            raise CardLoadError([*error.problems, Problem(hint, code=HINT)]) from error

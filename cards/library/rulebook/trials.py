"""A sample fight that shows what scripts do: what is asked for, and what comes back. `combat` plays it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..definitions import CardDefinition
from .rulebook import Rulebook


class TriedStatus(NamedTuple):
    id: str
    stacks: int
    #: 0 for no timer.
    turns: int
    on_enemy: bool


@dataclass(frozen=True)
class Trial:
    """The status is applied, the card is played, and the turn is ended."""

    rulebook: Rulebook
    card: CardDefinition | None = None
    status: TriedStatus | None = None
    seed: int = 0


@dataclass(frozen=True)
class Step:
    title: str
    #: What happened, as a fight's log has it.
    log: list[str] = field(default_factory=list)
    #: How each fighter or pile that it changed now stands, by name.
    state: dict[str, str] = field(default_factory=dict)

"""Where a duel stands, and which answers are legal there."""

import dataclasses

from cards.library.duel import DuelDefinition

from ..matches import SEATS, Match, Side
from ..protocol import Json, Request
from .moves import END_PHASE, attacks, placements, without

PLACEMENT, BATTLE = PHASES = ("placement", "battle")


@dataclasses.dataclass(slots=True)
class Player(Side):
    field: list[str] = dataclasses.field(default_factory=list)
    damage: list[str] = dataclasses.field(default_factory=list)
    #: The field cards that have attacked this turn.
    attacked: list[str] = dataclasses.field(default_factory=list)


class DuelState(Match[DuelDefinition, Player]):
    """All that views and refusals read. `Duel` adds the rules that change it."""

    phase = PLACEMENT
    #: The match's first turn has no draw and no battle phase.
    first_turn = False

    def request(self) -> Request:
        player = self.players[self.turn]
        if self.phase == PLACEMENT:
            answers = placements(self.cards, player.hand, player.field)
        else:
            answers = attacks(self.cards, without(player.field, player.attacked), self.players[1 - self.turn].field)
        return Request(self.turn, self.phase, [*answers, END_PHASE])

    def centre(self) -> Json:
        return {"first_turn": self.first_turn}

    def face_up(self, player: Player) -> Json:
        return {"field": player.field[:], "attacked": player.attacked[:], "damage": player.damage[:]}

    def zones(self) -> dict[str, list[str]]:
        zones = {f"{zone} {seat}": getattr(self.players[seat], zone) for zone in ("field", "damage") for seat in SEATS}
        return super().zones() | zones

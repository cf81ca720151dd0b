"""The duel: turns, phases and zones."""

from collections.abc import Sequence

from cards.library.duel import DuelDefinition

from ..matches import SEATS, MatchSetup
from ..protocol import Answer, Json, Listener
from .moves import without
from .refusals import explain
from .state import BATTLE as BATTLE
from .state import PHASES as PHASES
from .state import PLACEMENT as PLACEMENT
from .state import DuelState
from .state import Player as Player

DECK_SIZE, HAND_SIZE, FATAL_DAMAGE = 20, 4, 7


class Duel(DuelState):
    @classmethod
    def start(cls, setup: MatchSetup[DuelDefinition], seed: int, listeners: Sequence[Listener] = ()) -> "Duel":
        duel = cls(setup, [Player(name) for name in setup.names], seed)
        duel.listeners, duel.first_turn = listeners, True
        duel.deal(setup, seed, HAND_SIZE)
        if listeners:
            duel._announce_turn()
        return duel

    def interpret(self, answer: Answer) -> Answer:
        """A list of cards may be in any order, and an empty list or a null target may be left out."""
        if len(answer) == 2:
            answer = (*answer, () if answer[0] == "place" else None)
        meant = _in_any_order(answer)
        for listed in self.request().answers:
            if _in_any_order(listed) == meant:
                return listed
        raise explain(self, answer)

    def apply(self, answer: Answer) -> None:
        if answer[0] == "place":
            self._place(answer[1], answer[2])
        elif answer[0] == "attack":
            self._attack(answer[1], answer[2])
        elif self.phase == PLACEMENT and not self.first_turn:
            self.phase = BATTLE
        else:
            self._next_turn()

    def _place(self, card_id: str, fused: Sequence[str]) -> None:
        player = self.players[self.turn]
        player.hand.remove(card_id)
        player.field = [*without(player.field, fused), card_id]
        player.discard += fused
        if self.listeners:
            verb = f"fuses {self.listed(fused)} into" if fused else "places"
            text = f"{player.name} {verb} {self.named(card_id)}."
            self.emit("card_placed", text, seat=self.turn, card=card_id, fused=list(fused))
        if fused:
            self.draw(self.turn, 1)

    def _attack(self, attackers: Sequence[str], target: str | None) -> None:
        player, enemy = self.players[self.turn], self.players[1 - self.turn]
        player.attacked += attackers
        if self.listeners:
            aim = f"attacks {self.named(target)}" if target else "strikes the deck"
            text = f"{player.name} {aim} with {self.listed(attackers)}."
            self.emit("attacked", text, seat=self.turn, attackers=list(attackers), target=target)
        if target:
            enemy.field.remove(target)
        elif not enemy.deck:
            return
        lost = target or enemy.deck.pop(0)
        enemy.damage.append(lost)
        if self.listeners:
            text = f"{enemy.name} takes {self.named(lost)} as damage: {len(enemy.damage)} of {FATAL_DAMAGE}."
            self.emit("damage_taken", text, seat=1 - self.turn, card=lost, damage=len(enemy.damage))
        self.settle()

    def settle(self) -> None:
        """Ends the duel if a damage zone is full."""
        if losers := [seat for seat in SEATS if len(self.players[seat].damage) >= FATAL_DAMAGE]:
            self.phase = "over"
            self.finish(losers)

    def _next_turn(self) -> None:
        self.players[self.turn].attacked = []
        self.turn, self.phase, self.first_turn = 1 - self.turn, PLACEMENT, False
        if self.turn == self.starter:
            self.round += 1
        if self.listeners:
            self._announce_turn()
        player = self.players[self.turn]
        if player.deck:
            self.draw(self.turn, max(1, HAND_SIZE - len(player.hand)))
            return
        if self.listeners:
            self.emit("deck_ran_out", f"{player.name} has no card left to draw.", seat=self.turn)
        self.phase = "over"
        self.finish([self.turn])

    def _announce_turn(self) -> None:
        if self.turn == self.starter:
            self.emit("round_started", f"Round {self.round}", round=self.round, seat=self.turn)
        self.emit("turn_started", f"{self.players[self.turn].name} takes a turn.", seat=self.turn)

    @classmethod
    def resume(cls, setup: MatchSetup[DuelDefinition], saved: Json) -> "Duel":
        players = [
            Player(each["name"], field=each["field"][:], damage=each["damage"][:], attacked=each["attacked"][:])
            for each in saved["players"]
        ]
        duel = cls(setup, players, 0)
        duel.restore(saved)
        duel.first_turn = saved["first_turn"]
        return duel


def _in_any_order(answer: Answer) -> list[object]:
    return [sorted(part, key=repr) if isinstance(part, tuple) else part for part in answer]

"""The Gwent match: turns, passes, rounds and gems."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cards.library.gwent import WEATHER, GwentDefinition

from ..matches import SEATS, Match, MatchSetup, Side
from ..protocol import Answer, Event, Json, Listener, Refusal, Request
from .rows import ROWS, strengths, total

DECK_SIZE, HAND_SIZE, ROUND_DRAW, GEMS = 25, 10, 3, 2
PASS = ("pass",)

#: Each phase, and those that may follow it. A match waits only in `alternating` and `alone`.
PHASES = {
    "dealing": ("alternating",),
    "alternating": ("alone",),
    "alone": ("scoring",),
    "scoring": ("dealing", "over"),
    "over": (),
}


@dataclass(slots=True)
class Player(Side):
    gems: int = GEMS
    passed: bool = False
    units: dict[str, list[str]] = field(default_factory=lambda: {row: [] for row in ROWS})


class Gwent(Match[GwentDefinition, Player]):
    phase = "dealing"
    #: The card in the weather slot, and the seat whose discards it will join.
    weather: str | None = None
    weather_owner = 0
    #: Both totals of each finished round.
    scores: tuple[Sequence[int], ...] = ()

    @classmethod
    def start(cls, setup: MatchSetup[GwentDefinition], seed: int, listeners: Sequence[Listener] = ()) -> "Gwent":
        match = cls(setup, [Player(name) for name in setup.names], seed)
        match.listeners = listeners
        match.deal(setup, seed, HAND_SIZE)
        match.begin_round()
        match.settle()
        return match

    def enter(self, phase: str) -> None:
        if phase not in PHASES[self.phase]:
            raise RuntimeError(f"a match cannot go from {self.phase} to {phase}")
        self.phase = phase

    def request(self) -> Request:
        hand = dict.fromkeys(self.players[self.turn].hand)
        return Request(self.turn, "play", [*(("play", card_id) for card_id in hand), PASS])

    def interpret(self, answer: Answer) -> Answer:
        if answer[0] == "play" and len(answer) == 2:
            raise self.not_in_hand(answer[1])
        raise Refusal("unknown_action", 'The actions are ["play", id] and ["pass"].')

    def apply(self, answer: Answer) -> None:
        if answer == PASS:
            self.pass_round(self.turn)
        else:
            self._play(self.turn, self.cards[answer[1]])
        self.turn = 1 - self.turn
        self.settle()

    def _play(self, seat: int, card: GwentDefinition) -> None:
        player = self.players[seat]
        player.hand.remove(card.id)
        if card.type != WEATHER:
            player.units[card.type.lower()].append(card.id)
        else:
            self._clear_weather()
            if card.ability == "CLEAR":
                player.discard.append(card.id)
            else:
                self.weather, self.weather_owner = card.id, seat
        if self.listeners:
            totals = self.totals()
            text = f"{player.name} plays {card.name}: {totals[seat]} against {totals[1 - seat]}."
            self.emit("card_played", text, seat=seat, card=card.id, totals=totals)

    def _clear_weather(self) -> None:
        if self.weather:
            self.players[self.weather_owner].discard.append(self.weather)
        self.weather, self.weather_owner = None, 0

    def pass_round(self, seat: int) -> None:
        player = self.players[seat]
        player.passed = True
        self.enter("scoring" if self.players[1 - seat].passed else "alone")
        if self.listeners:
            self.emit("passed", f"{player.name} {'passes' if player.hand else 'has no cards, and passes'}.", seat=seat)

    def settle(self) -> None:
        """Plays all that needs no decision, up to the next request or the result."""
        while not self.result:
            for seat, player in enumerate(self.players):
                if not player.hand and not player.passed:
                    self.pass_round(seat)
            if self.phase != "scoring":
                if self.players[self.turn].passed:
                    self.turn = 1 - self.turn
                return
            self._score()

    def totals(self) -> list[int]:
        return [total(strengths(self.cards, player.units, self.weather)) for player in self.players]

    def _score(self) -> None:
        totals = self.totals()
        self.scores += (totals,)
        losers = [seat for seat in SEATS if totals[seat] == min(totals)]
        if self.listeners:
            verdict = "is a tie" if len(losers) == 2 else f"goes to {self.players[1 - losers[0]].name}"
            self.emit("round_ended", f"Round {self.round} {verdict}, {max(totals)} to {min(totals)}.", totals=totals)
        for seat in losers:
            player = self.players[seat]
            player.gems -= 1
            if self.listeners:
                self.emit("gem_lost", f"{player.name} loses a gem.", seat=seat, gems=player.gems)
        if spent := [seat for seat in losers if not self.players[seat].gems]:
            who = "Both players are" if len(spent) == 2 else f"{self.players[spent[0]].name} is"
            self._on_last_gem(self.emit("last_gem_lost", f"{who} out of gems.", seats=spent))
        else:
            self._next_round(1 - self.starter if len(losers) == 2 else 1 - losers[0])

    def _on_last_gem(self, event: Event) -> None:
        """The only way that a match ends. One event names both seats if they lose their last gems together."""
        self.enter("over")
        self.finish(event.data["seats"])

    def _next_round(self, starter: int) -> None:
        self.enter("dealing")
        self.round += 1
        self.turn = self.starter = starter
        self._clear_weather()
        for seat, player in enumerate(self.players):
            for units in player.units.values():
                player.discard += units
                units.clear()
            player.passed = False
            self.shuffles[seat].shuffle(player.deck)
            self.draw(seat, min(ROUND_DRAW, HAND_SIZE - len(player.hand)))
        self.begin_round()

    def begin_round(self) -> None:
        self.enter("alternating")
        if self.listeners:
            self.emit("round_started", f"Round {self.round}", round=self.round, seat=self.starter)

    def centre(self) -> Json:
        owner = self.weather_owner if self.weather else None
        return {"weather": self.weather, "weather_owner": owner, "scores": [list(pair) for pair in self.scores]}

    def face_up(self, player: Player) -> Json:
        rows = strengths(self.cards, player.units, self.weather)
        units = {row: ids[:] for row, ids in player.units.items()}
        return {"gems": player.gems, "passed": player.passed, "units": units, "rows": rows, "strength": total(rows)}

    def table(self, seat: int) -> Json:
        """The view, with both totals as each card in hand would leave them."""
        return self.view(seat) | {"forecast": [self._forecast(seat, self.cards[id]) for id in self.players[seat].hand]}

    def _forecast(self, seat: int, card: GwentDefinition) -> Json:
        sides, weather = [player.units for player in self.players], self.weather
        if card.type == WEATHER:
            weather = card.id
        else:
            row = card.type.lower()
            sides[seat] = sides[seat] | {row: [*sides[seat][row], card.id]}
        return {"id": card.id, "totals": [total(strengths(self.cards, units, weather)) for units in sides]}

    def zones(self) -> dict[str, list[str]]:
        rows = {f"{row} {seat}": self.players[seat].units[row] for row in ROWS for seat in SEATS}
        return super().zones() | rows | {"weather": [self.weather] if self.weather else []}

    @classmethod
    def resume(cls, setup: MatchSetup[GwentDefinition], saved: Json) -> "Gwent":
        players = [
            Player(each["name"], gems=each["gems"], passed=each["passed"], units={r: each["units"][r][:] for r in ROWS})
            for each in saved["players"]
        ]
        match = cls(setup, players, 0)
        match.restore(saved)
        match.weather, match.weather_owner = saved["weather"], saved["weather_owner"] or 0
        match.scores = tuple(saved["scores"])
        return match

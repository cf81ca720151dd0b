"""A turn as a bot imagines it, rebuilt from the player's view and played with the real resolvers."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from cards.library import CardDefinition

from ..protocol import Answer, Json
from .effects import play_card
from .fighters import Fighter
from .outlook import Outlook, numbers
from .setup import COOLDOWN
from .state import NEW_HAND


class Line(NamedTuple):
    """Some answers, and the position that they lead to."""

    answers: tuple[Answer, ...]
    player: Fighter
    enemies: tuple[Fighter, ...]
    hand: tuple[str, ...]
    #: The cards outside the hand that a new hand may be picked from.
    reserve: tuple[str, ...]
    value: float

    @property
    def won(self) -> bool:
        return self.player.health > 0 and not any(enemy.health for enemy in self.enemies)


class Turn:
    def __init__(self, cards: Mapping[str, CardDefinition], outlook: Outlook, view: Json) -> None:
        self.cards, self.outlook, self.hand_size = cards, outlook, view["hand_size"]
        seen = view["player"]
        player, enemies = Fighter.from_json(seen), tuple(map(Fighter.from_json, view["enemies"]))
        reserve = tuple(seen["undrawn"]) if view["hand_rule"] == COOLDOWN else ()
        self.start = Line((), player, enemies, tuple(seen["hand"]), reserve, outlook.value(player, enemies))
        self._merits: dict[str, float] = {}

    def plays(self, line: Line) -> Iterator[Line]:
        """The line with one more card, in every legal way."""
        if line.player.health and not line.won:
            for card_id in dict.fromkeys(line.hand):
                if self.cards[card_id].cost <= line.player.energy:
                    yield from self.aims(line, card_id)

    def aims(self, line: Line, card_id: str) -> Iterator[Line]:
        if self.cards[card_id].target != "SINGLE_ENEMY":
            yield self.play(line, card_id, None)
            return
        for index, enemy in enumerate(line.enemies):
            if enemy.health:
                yield self.play(line, card_id, index)

    def play(self, line: Line, card_id: str, target: int | None) -> Line:
        card, player, enemies = self.cards[card_id], Fighter(*numbers(line.player)), line.enemies
        if card.target != "SELF":
            enemies = tuple([Fighter(*numbers(enemy)) for enemy in enemies])
        play_card(card, player, enemies, target)
        answer = ("play", card_id) if target is None else ("play", card_id, target)
        place = line.hand.index(card_id)
        hand = line.hand[:place] + line.hand[place + 1 :]
        return Line((*line.answers, answer), player, enemies, hand, line.reserve, self.outlook.value(player, enemies))

    def new_hand(self, line: Line) -> Line | None:
        """The line after paying for a new hand, if that is allowed and brings in a card."""
        if not (line.reserve and line.player.energy and line.player.health) or line.won:
            return None
        ranked = self.ranked((*line.hand, *line.reserve))
        hand, player = ranked[: self.hand_size], Fighter(*numbers(line.player))
        if sorted(hand) == sorted(line.hand):
            return None
        player.energy -= 1
        answers = (*line.answers, NEW_HAND, *(("pick", card_id) for card_id in hand))
        return Line(answers, player, line.enemies, hand, ranked[self.hand_size :], line.value)

    def ranked(self, card_ids: tuple[str, ...]) -> tuple[str, ...]:
        """Best first, by what each would do for its energy at the start of this turn."""
        for card_id in card_ids:
            if card_id not in self._merits:
                cost, start = self.cards[card_id].cost, self.start
                best = max(line.value for line in self.aims(start._replace(hand=(card_id,)), card_id))
                self._merits[card_id] = (best - start.value) / max(cost, 0.5) if cost <= start.player.max_energy else -1
        return tuple(sorted(card_ids, key=self._merits.__getitem__, reverse=True))

"""Where a battle with only the built-in effects stands, and which answers are legal there."""

from cards.library import EffectDefinition

from ..protocol import Answer, Game, Request
from ..streams import Stream
from .fighters import Fighter
from .setup import COOLDOWN, BattleSetup

END_TURN, NEW_HAND = ("end_turn",), ("new_hand",)


def target_of(play: Answer) -> int | None:
    """The index of the enemy that a "play" answer aims at, or None if its card takes no target."""
    return play[2] if len(play) > 2 else None


class BattleState(Game):
    """All that views and refusals read. `Battle` adds the rules that change it."""

    def __init__(self, setup: BattleSetup, seed: int) -> None:
        """Fresh fighters and empty piles."""
        self.setup = setup
        self.player = Fighter("Player", setup.first_health, setup.health, energy=setup.energy, max_energy=setup.energy)
        self.enemies = [
            Fighter(name, enemy.health, enemy.health, armour=enemy.armour)
            for name, enemy in zip(setup.enemy_names, setup.enemies, strict=True)
        ]
        self.hand: list[str] = []
        self.draw_pile: list[str] = []  # Top first.
        self.discard_pile: list[str] = []
        self.cooling: list[tuple[str, int]] = []  # Each card, and the round in which it returns.
        self.picks = 0  # How many cards of a new hand are still to be picked.
        self.intents = [-1] * len(self.enemies)  # Indexes into each enemy's moves.
        self.shuffles = Stream.seeded(seed, "shuffles")
        # One each, so that killing an enemy sooner does not change what the others do.
        self.enemy_streams = [Stream.seeded(seed, f"enemy {index}") for index in range(len(self.enemies))]

    @property
    def whims(self) -> list[Stream]:
        """The released name of `enemy_streams`."""
        return self.enemy_streams

    @whims.setter
    def whims(self, streams: list[Stream]) -> None:
        self.enemy_streams = streams

    @property
    def phase(self) -> str:
        if self.result:
            return "over"
        return "pick" if self.picks else "play"

    def request(self) -> Request:
        if self.picks:
            return Request(0, "pick", [("pick", card_id) for card_id in sorted(set(self.draw_pile))])
        cards, energy = self.setup.plain_cards, self.player.energy
        answers: list[Answer] = []
        for card_id in dict.fromkeys(self.hand):
            card = cards[card_id]
            if card.cost > energy:
                continue
            if card.target != "SINGLE_ENEMY":
                answers.append(("play", card_id))
                continue
            for index, enemy in enumerate(self.enemies):
                if enemy.health:
                    answers.append(("play", card_id, index))
        if self.setup.hand_rule == COOLDOWN and energy and (self.hand or self.draw_pile):
            answers.append(NEW_HAND)
        answers.append(END_TURN)
        return Request(0, "play", answers)

    def moves(self) -> list[EffectDefinition | None]:
        """What each enemy is about to do."""
        return [
            enemy.moves[intent].effect if enemy.moves and fighter.health else None
            for enemy, fighter, intent in zip(self.setup.enemies, self.enemies, self.intents, strict=True)
        ]

    def zones(self) -> dict[str, list[str]]:
        cooling = [card_id for card_id, _ in self.cooling]
        return {"hand": self.hand, "draw_pile": self.draw_pile, "discard_pile": self.discard_pile, "cooling": cooling}

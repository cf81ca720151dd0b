"""What the two-player rulesets share: the setup, the deal, and what each seat may not see."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from cards.library.problems import count, show
from cards.library.shapes import D

from .protocol import Game, Json, Refusal
from .reading import PILE, Checked, Source
from .streams import Stream

SEATS = (0, 1)
NAMES = ("Player 1", "Player 2")
#: In a position written from a view, the id of the blank card that stands for each one that the seat cannot see.
HIDDEN = "(hidden)"


@dataclass(frozen=True)
class MatchSetup(Generic[D]):
    decks: tuple[tuple[D, ...], ...]
    names: tuple[str, ...] = NAMES
    #: Ids of cards of the first deck that are dealt first.
    opening: tuple[str, ...] = ()

    @cached_property
    def cards(self) -> dict[str, D]:
        cards: dict[str, D] = {}
        for card in self.decks[0] + self.decks[1]:
            if cards.setdefault(card.id, card) != card:
                raise ValueError(f"the decks have two different cards with the id {card.id!r}")
        return cards


@dataclass(slots=True)
class Side:
    """One player's cards. The deck is listed top first."""

    name: str
    deck: list[str] = field(default_factory=list)
    hand: list[str] = field(default_factory=list)
    discard: list[str] = field(default_factory=list)


P = TypeVar("P", bound=Side)


class Match(Game, Generic[D, P]):
    phase: str
    #: The seat that is asked next, and the one that had the round's first turn.
    turn = starter = 0

    def __init__(self, setup: MatchSetup[D], players: Sequence[P], seed: int) -> None:
        self.cards, self.players = setup.cards, players
        # One each, so that changing one deck does not change the order of the other.
        self.shuffles = [Stream.seeded(seed, f"shuffles {seat}") for seat in SEATS]

    def deal(self, setup: MatchSetup[D], seed: int, hand_size: int) -> None:
        self.turn = self.starter = Stream.seeded(seed, "coin").below(2)
        if self.listeners:
            self.emit("coin_tossed", f"{self.players[self.turn].name} wins the toss.", seat=self.turn)
        for seat, player in enumerate(self.players):
            player.deck = [card.id for card in setup.decks[seat]]
            self.shuffles[seat].shuffle(player.deck)
            opening = setup.opening if seat == 0 else ()
            for card_id in reversed(opening):
                player.deck.remove(card_id)
                player.deck.insert(0, card_id)
            self.draw(seat, hand_size)

    def draw(self, seat: int, wanted: int) -> None:
        player = self.players[seat]
        drawn = player.deck[:wanted]
        del player.deck[:wanted]
        player.hand += drawn
        if self.listeners and drawn:
            known = {"seat": seat, "count": len(drawn)}
            self.emit("drew", f"{player.name} draws {self.listed(drawn)}.", only_for=seat, cards=drawn, **known)
            self.emit("drew", f"{player.name} draws {count(len(drawn), 'card')}.", only_for=1 - seat, **known)

    def finish(self, losers: Sequence[int]) -> None:
        if len(losers) == 2:
            self.result, text = "draw", "The match is a draw."
        else:
            winner = 1 - losers[0]
            self.result = "win" if winner == 0 else "loss"
            text = f"{self.players[winner].name} wins the match."
        if self.listeners:
            self.emit("match_over", text, result=self.result)

    def listed(self, card_ids: Sequence[str]) -> str:
        *others, last = (self.cards[card_id].name for card_id in card_ids)
        return f"{', '.join(others)} and {last}" if others else last

    def named(self, card_id: Any) -> str:
        """For a refusal, whose id may be anything."""
        return self.cards[card_id].name if card_id in self.cards else show(card_id)

    def not_in_hand(self, card_id: object) -> Refusal:
        return Refusal("not_in_hand", f"{self.named(card_id)} is not in your hand.")

    @abstractmethod
    def centre(self) -> Json:
        """What lies open and belongs to neither player."""

    @abstractmethod
    def face_up(self, player: P) -> Json:
        """What lies open on that player's side."""

    def _public(self) -> Json:
        players = [
            {"name": player.name, "hand_size": len(player.hand), "deck_size": len(player.deck)}
            | {"discard": player.discard[:], **self.face_up(player)}
            for player in self.players
        ]
        state = {"result": self.result, "round": self.round, "phase": self.phase, "turn": self.turn}
        return state | {"starter": self.starter, **self.centre(), "players": players}

    def view(self, seat: int) -> Json:
        state = self._public()
        state["seat"], state["players"][seat]["hand"] = seat, self.players[seat].hand[:]
        return state

    def inspect(self) -> Json:
        state = self._public()
        for shown, player in zip(state["players"], self.players, strict=True):
            shown.update(hand=player.hand[:], deck=player.deck[:])
        return state

    def zones(self) -> dict[str, list[str]]:
        piles = ("deck", "hand", "discard")
        return {f"{pile} {seat}": getattr(self.players[seat], pile) for pile in piles for seat in SEATS}

    def hidden_zones(self, seat: int) -> tuple[str, ...]:
        return "deck 0", "deck 1", f"hand {1 - seat}"

    def save(self) -> Json:
        return self.inspect() | {"streams": [stream.state for stream in self.shuffles]}

    def restore(self, saved: Json) -> None:
        """The reverse of `save`. Each ruleset adds what it put in `centre` and `face_up`."""
        self.result, self.round, self.phase = saved["result"], saved["round"], saved["phase"]
        self.turn, self.starter = saved["turn"], saved["starter"]
        self.shuffles = [Stream(state) for state in saved["streams"]]
        for player, entry in zip(self.players, saved["players"], strict=True):
            player.deck, player.hand, player.discard = entry["deck"][:], entry["hand"][:], entry["discard"][:]


def open_players(fields: Checked, *keys: str) -> list[Checked]:
    """A scenario's two `players`, each of which may have a name and these keys."""
    sources = fields.children("players", "player", len(SEATS), empty=False)
    if len(sources) == 1:
        fields.refuse("needs 2 players, got 1", "players")
    sources += [Source({}, [])] * (len(SEATS) - len(sources))
    return [source.open("name", *keys) for source in sources]


def read_names(players: Sequence[Checked]) -> tuple[str, ...]:
    return tuple(player.line("name", default) for player, default in zip(players, NAMES, strict=True))


def read_start(source: Source) -> MatchSetup[Any]:
    fields = source.open("players", "opening")
    players = open_players(fields, "deck")
    decks = tuple(player.pile("deck", empty=False) for player in players)
    opening = tuple(card.id for card in fields.pile("opening"))
    for card_id in Counter(opening) - Counter(card.id for card in decks[0]):
        fields.refuse(f"the first deck has too few copies of {show(card_id)}", "opening")
    return MatchSetup(decks, read_names(players), opening)


def write_start(setup: MatchSetup[Any]) -> Json:
    pairs = zip(setup.names, setup.decks, strict=True)
    players = [{"name": name, "deck": [card.id for card in deck]} for name, deck in pairs]
    return {"players": players} | ({"opening": list(setup.opening)} if setup.opening else {})


def write_player(player: Json, *keys: str) -> Json:
    """One of a view's players as a position spells it, with these keys beside the shared ones."""
    piles = {"hand": player.get("hand", [HIDDEN] * player["hand_size"]), "deck": [HIDDEN] * player["deck_size"]}
    return {key: player[key] for key in ("name", *keys, "discard")} | piles


class Placed:
    """Reads a position's piles as ids, and keeps their definitions for its setup."""

    def __init__(self) -> None:
        self.decks: tuple[list[Any], ...] = ([], [])

    def pile(self, seat: int, fields: Checked, key: str, most: int = PILE) -> list[str]:
        cards = fields.pile(key, most)
        self.decks[seat].extend(cards)
        return [card.id for card in cards]

    def setup(self) -> MatchSetup[Any]:
        return MatchSetup(tuple(map(tuple, self.decks)))

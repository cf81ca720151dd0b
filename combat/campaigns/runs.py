"""The rules of a run. Bots and people take the same two steps: `fought` and `choose`."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from math import ceil
from typing import NamedTuple, Self

from combat.engine import Refusal
from combat.engine.battle import BattleSetup
from combat.engine.reading import PILE
from combat.engine.streams import Stream

from .setup import CampaignSetup

CARDS_OFFERED = 3
CARD, REST, UPGRADE, SKIP = "card", "rest", "upgrade", "skip"
_FIGHT_SEEDS = 10**9


class Choice(NamedTuple):
    verb: str
    #: The id of the card that is taken or upgraded.
    card: str = ""


@dataclass(frozen=True, eq=False)
class Run:
    """A run at one moment. Its encounters, offers and shuffles follow from the seed alone, whatever was chosen."""

    campaign: CampaignSetup
    seed: int
    #: Ids, sorted.
    deck: tuple[str, ...]
    health: int
    #: From 0.
    floor: int = 0
    #: Whether this floor's fight is won, and its reward is still to be chosen.
    choosing: bool = False
    #: That of the fight which ended the run: "win" only on the last floor.
    result: str | None = None
    #: Another number gives the same encounters and offers with other shuffles.
    shuffle: int = 0

    @classmethod
    def start(cls, campaign: CampaignSetup, seed: int) -> Self:
        return cls(campaign, seed, tuple(sorted(campaign.deck)), campaign.health)

    @cached_property
    def encounter(self) -> str:
        pool = self.campaign.floors[self.floor].pool
        stream = Stream.seeded(self.seed, f"encounter {self.floor}")
        return list(pool)[stream.weighted(list(accumulate(pool.values())))]

    @property
    def fight_seed(self) -> int:
        return Stream.seeded(self.seed, f"fight {self.floor} {self.shuffle}").below(_FIGHT_SEEDS)

    def battle(self) -> BattleSetup:
        """This floor's fight."""
        return replace(self.campaign.battle(self.floor, self.encounter, self.deck), starting_health=self.health)

    def fought(self, result: str, health: int) -> Self:
        """The run after this floor's fight. A fight that runs out of time ends it, as a loss does."""
        if self.result or self.choosing:
            raise Refusal("no_fight", "There is no fight to be had now.")
        health = min(health, self.campaign.health)
        if result != "win" or self.floor + 1 == len(self.campaign.floors):
            return replace(self, health=health, result=result)
        return replace(self, health=health, choosing=True)

    @cached_property
    def offered(self) -> list[str]:
        """The ids of the different cards on offer. For each, a rarity is drawn by its weight, and then a card."""
        if not self.campaign.floors[self.floor].card or len(self.deck) >= PILE:
            return []
        stream = Stream.seeded(self.seed, f"offer {self.floor}")
        cards: list[str] = []
        groups = [(weight, list(group)) for weight, group in self.campaign.reward_groups]
        while len(cards) < CARDS_OFFERED:
            groups = [(weight, group) for weight, group in groups if group]
            if not groups:
                break
            _, group = groups[stream.weighted(list(accumulate(weight for weight, _ in groups)))]
            cards.append(group.pop(stream.below(len(group))))
        return cards

    @property
    def healing(self) -> int:
        """What a rest on this floor would restore."""
        most = self.campaign.health
        percent = self.campaign.floors[self.floor].rest
        return min(most - self.health, ceil(most * percent / 100))

    def choices(self) -> list[Choice]:
        """The player takes one of these. Skipping comes first."""
        if not self.choosing:
            return []
        floor, choices = self.campaign.floors[self.floor], [Choice(SKIP)]
        choices += (Choice(CARD, card) for card in self.offered)
        if floor.rest:
            choices.append(Choice(REST))
        if floor.upgrade:
            choices += (Choice(UPGRADE, card) for card in dict.fromkeys(self.deck) if self.campaign.upgrade_of(card))
        return choices

    def choose(self, choice: Choice) -> Self:
        """The run at the start of the next floor."""
        if choice not in self.choices():
            raise Refusal("not_offered", "That is not on offer.")
        deck, health = list(self.deck), self.health
        if choice.verb == CARD:
            deck.append(choice.card)
        elif choice.verb == UPGRADE:
            deck[deck.index(choice.card)] = self.campaign.upgrade_of(choice.card) or choice.card
        elif choice.verb == REST:
            health += self.healing
        return replace(self, deck=tuple(sorted(deck)), health=health, floor=self.floor + 1, choosing=False)

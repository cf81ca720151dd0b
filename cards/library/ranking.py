"""Finds a card that is strictly better than a given one, without comparing every pair."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import accumulate
from operator import or_

from .definitions import RARITIES, CardDefinition, CardType
from .effects import EFFECTS

#: A card's qualities, each the better the higher. One that a card lacks is worse than any value.
Profile = Mapping[Hashable, int]
_BLOCK = 4096  # Cards to an index. It bounds the bit masks, which grow with the square of this.


def profile(card: CardDefinition) -> dict[Hashable, int]:
    qualities: dict[Hashable, int] = {card.target: 0, "cheap": -card.cost}
    seen = Counter[str]()
    for effect in card.effects:
        kind = EFFECTS[effect.type]
        # Damage behind Vulnerable or Sunder hits harder, so order can count.
        helpers = [name for name in ("VULNERABLE", "SUNDER") if effect.type == "DAMAGE" and seen[name]]
        key = (effect.type, bool(effect.duration), seen[effect.type])
        qualities |= {(key, "value"): effect.value if kind.scales else 1, (key, "turns"): effect.duration}
        qualities |= {(key, name): 1 for name in helpers}
        seen[effect.type] += 1
    return qualities


def is_comparable(card: CardDefinition) -> bool:
    """Curses and statuses are meant to be bad, and more of an effect that misfires is not better."""
    wanted = card.type not in (CardType.STATUS, CardType.CURSE)
    return wanted and bool(card.effects) and all(EFFECTS[effect.type].suits(card.target) for effect in card.effects)


def at_least_as_good(card: CardDefinition, other: CardDefinition) -> bool:
    own = profile(card)
    return all(key in own and own[key] >= value for key, value in profile(other).items())


class Ranking:
    def __init__(self, cards: Iterable[CardDefinition]) -> None:
        ranked = list(filter(is_comparable, cards))
        self._indexes = [_Index(ranked[start : start + _BLOCK]) for start in range(0, len(ranked), _BLOCK)]

    def better_than(self, card: CardDefinition, *, ignoring: str | None = None) -> CardDefinition | None:
        """A card of the same or a lower rarity that is as good in every way, and better in one."""
        if not is_comparable(card):
            return None
        qualities = profile(card)
        found = (index.better_than(qualities, card.rarity, ignoring) for index in self._indexes)
        return next(filter(None, found), None)


class _Index:
    """For each quality and value, a bit mask of the cards that reach it. The masks' intersection is the answer."""

    def __init__(self, cards: list[CardDefinition]) -> None:
        self.cards, self.bits = cards, {card.id: 1 << place for place, card in enumerate(cards)}
        self.equals: dict[frozenset[tuple[Hashable, int]], int] = defaultdict(int)
        exactly: dict[Hashable, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for place, card in enumerate(cards):
            qualities = profile(card)
            self.equals[frozenset(qualities.items())] |= 1 << place
            for key, value in (*qualities.items(), _commonness(card.rarity)):
                exactly[key][value] |= 1 << place
        self.values = {key: sorted(masks) for key, masks in exactly.items()}
        self.reaching = {
            key: [*accumulate((exactly[key][value] for value in reversed(values)), or_, initial=0)][::-1]
            for key, values in self.values.items()
        }

    def better_than(self, qualities: Profile, rarity: str, ignoring: str | None) -> CardDefinition | None:
        mask = ~(self.equals.get(frozenset(qualities.items()), 0) | self.bits.get(ignoring or "", 0))
        for key, value in (*qualities.items(), _commonness(rarity)):
            if key not in self.values or not (mask := mask & self.reaching[key][bisect_left(self.values[key], value)]):
                return None
        return self.cards[(mask & -mask).bit_length() - 1]


def _commonness(rarity: str) -> tuple[str, int]:
    return "common", -RARITIES.index(rarity)

"""Finds a card that is strictly better than a given one, without comparing every pair."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter, or_

from .definitions import RARITIES, CardDefinition, CardType
from .effects import EFFECTS
from .groups import Rank

#: A card's qualities, each the better the higher. One that a card lacks is worse than any value.
Profile = Mapping[Hashable, int]
_BLOCK = 4096  # Cards to an index. It bounds the bit masks, which grow with the square of this.
_RECENT = 256  # So many changed cards are indexed apart, before all are indexed again.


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
    """It never changes: `changed` returns the next one, which shares the large indexes."""

    def __init__(self, cards: Iterable[CardDefinition] = ()) -> None:
        self._index_all({(place,): card for place, card in enumerate(cards) if is_comparable(card)})

    def better_than(self, card: CardDefinition, *, ignoring: str | None = None) -> CardDefinition | None:
        """The first card of the same or a lower rarity that is as good in every way, and better in one."""
        if not is_comparable(card):
            return None
        qualities = _qualities(card)
        settled = next(filter(None, (index.first_above(qualities, ignoring) for index in self._settled)), None)
        found = list(filter(None, (settled, self._recent.first_above(qualities, ignoring))))
        return min(found, key=itemgetter(0))[1] if found else None

    def changed(self, removed: Iterable[CardDefinition], added: Mapping[Rank, CardDefinition]) -> "Ranking":
        """The ranking without some cards and with others."""
        gone = {card.id for card in removed}
        recent = {rank: card for rank, card in self._recent.cards() if card.id not in gone}
        recent |= {rank: card for rank, card in added.items() if is_comparable(card)}
        ranking = copy(self)
        ranking._settled = [index.without(gone) for index in self._settled]
        if len(recent) > _RECENT:
            ranking._index_all({rank: card for index in ranking._settled for rank, card in index.cards()} | recent)
        else:
            ranking._recent = _Index(sorted(recent.items()))
        return ranking

    def beaten_only_by(self, outsider: CardDefinition, among: "Ranking") -> Iterator[CardDefinition]:
        """The cards of `among` that are strictly worse than the outsider, and than no card of this ranking."""
        if not is_comparable(outsider):
            return
        for index in (*among._settled, among._recent):
            doubtful = index.below(_qualities(outsider))
            while doubtful:
                _, card = index.first(doubtful)
                if better := self.better_than(card):
                    doubtful &= ~index.below(_qualities(better))  # It settles all the others that it beats, too.
                else:
                    doubtful &= ~index.bits[card.id]
                    yield card

    def _index_all(self, cards: Mapping[Rank, CardDefinition]) -> None:
        ranked = sorted(cards.items())
        self._settled = [_Index(ranked[start : start + _BLOCK]) for start in range(0, len(ranked), _BLOCK)]
        self._recent = _Index([])


def ranks_alike(card: CardDefinition, other: CardDefinition) -> bool:
    """Whether the two beat the same cards."""
    return is_comparable(card) == is_comparable(other) and _qualities(card) == _qualities(other)


@dataclass(frozen=True, slots=True)
class _Qualities:
    #: What makes one card better than another.
    merits: frozenset[tuple[Hashable, int]]
    #: With how common it is, which a better card must match, but which is no merit.
    all: Profile


def _qualities(card: CardDefinition) -> _Qualities:
    merits = profile(card)
    return _Qualities(frozenset(merits.items()), merits | {"common": -RARITIES.index(card.rarity)})


class _Index:
    """For each quality and value, a bit mask of the cards that reach it. The masks' intersection is the answer."""

    def __init__(self, ranked: list[tuple[Rank, CardDefinition]]) -> None:
        self.ranked, self.bits = ranked, {card.id: 1 << place for place, (_, card) in enumerate(ranked)}
        self.present = (1 << len(ranked)) - 1
        self.equals: dict[frozenset[tuple[Hashable, int]], int] = defaultdict(int)
        exactly: dict[Hashable, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for place, (_, card) in enumerate(ranked):
            qualities = _qualities(card)
            self.equals[qualities.merits] |= 1 << place
            for key, value in qualities.all.items():
                exactly[key][value] |= 1 << place
        self.values = {key: sorted(masks) for key, masks in exactly.items()}
        self.reaching = {
            key: [*accumulate((exactly[key][value] for value in reversed(values)), or_, initial=0)][::-1]
            for key, values in self.values.items()
        }

    def cards(self) -> Iterator[tuple[Rank, CardDefinition]]:
        return (entry for place, entry in enumerate(self.ranked) if self.present & 1 << place)

    def without(self, card_ids: Iterable[str]) -> "_Index":
        index = copy(self)
        for card_id in card_ids:
            index.present &= ~self.bits.get(card_id, 0)
        return index

    def first(self, mask: int) -> tuple[Rank, CardDefinition]:
        return self.ranked[(mask & -mask).bit_length() - 1]

    def first_above(self, qualities: _Qualities, ignoring: str | None) -> tuple[Rank, CardDefinition] | None:
        mask = self.present & ~(self.equals.get(qualities.merits, 0) | self.bits.get(ignoring or "", 0))
        for key, value in qualities.all.items():
            if key not in self.values or not (mask := mask & self.reaching[key][bisect_left(self.values[key], value)]):
                return None
        return self.first(mask)

    def below(self, qualities: _Qualities) -> int:
        """The mask of the cards that are strictly worse."""
        mask = self.present & ~self.equals.get(qualities.merits, 0)
        for key, values in self.values.items():
            exceeding = bisect_right(values, qualities.all[key]) if key in qualities.all else 0
            mask &= ~self.reaching[key][exceeding]
        return mask

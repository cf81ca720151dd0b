"""Finds a card that is strictly better than a given one, without comparing every pair."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter, or_

from .definitions import CARD_TYPES, CardDefinition, CardType, EffectDefinition
from .effects import EFFECTS
from .gameplay import effect_key, fields_key
from .groups import Rank
from .rulebook import Rules, rulebook_for

#: A card's qualities, each the better the higher. One that a card lacks is worse than any value.
Profile = Mapping[Hashable, int]
_BLOCK = 4096  # Cards to an index. It bounds the bit masks, which grow with the square of this.
_RECENT = 256  # So many changed cards are indexed apart, before all are indexed again.


def profile(card: CardDefinition, rulebook: Rules = None) -> dict[Hashable, int]:
    """The card's qualities: how cheap it is, and the value and turns of each effect."""
    qualities: dict[Hashable, int] = {_incomparable_part(card, rulebook): 0, "cheap": -card.cost}
    seen = Counter[str]()
    for effect in card.effects:
        if not _has_known_worth(effect, rulebook):
            continue
        kind = EFFECTS[effect.type]
        # Damage behind Vulnerable or Sunder hits harder, so order can count.
        helpers = [name for name in ("VULNERABLE", "SUNDER") if effect.type == "DAMAGE" and seen[name]]
        key = (effect.type, bool(effect.duration), seen[effect.type])
        qualities |= {(key, "value"): effect.value if kind.scales else 1, (key, "turns"): effect.duration}
        qualities |= {(key, name): 1 for name in helpers}
        seen[effect.type] += 1
    return qualities


def _incomparable_part(card: CardDefinition, rulebook: Rules) -> Hashable:
    """A key for all of the card that cannot be weighed. Two cards are compared only if theirs are equal."""
    effects = tuple(e.type if _has_known_worth(e, rulebook) else effect_key(e, rulebook) for e in card.effects)
    return (
        card.target,
        None if card.type in CARD_TYPES else card.type,
        min(card.cost, 0),  # A cost below 0 is a code, such as for X.
        fields_key(card, rulebook),
        () if all(isinstance(effect, str) for effect in effects) else effects,
    )


def _has_known_worth(effect: EffectDefinition, rulebook: Rules) -> bool:
    """Whether it is a built-in effect in its built-in sense, of which more is better."""
    known = EFFECTS.get(effect.type)
    if not known or effect.params or effect.value < known.least:
        return False
    own = rulebook_for(rulebook).effects.get(effect.type, known)
    return not own.params and (own.helpful, own.scales) == (known.helpful, known.scales)


def is_comparable(card: CardDefinition, rulebook: Rules = None) -> bool:
    """Whether the card can be called better or worse than another.

    Curses and statuses are meant to be bad, and more of an effect that misfires is not better.
    """
    if card.type in (CardType.STATUS, CardType.CURSE) or not card.effects:
        return False
    may_mix = rulebook_for(rulebook).allows("mixed_targets")
    kinds = (EFFECTS[effect.type] for effect in card.effects if _has_known_worth(effect, rulebook))
    return all(kind.suits(card.target) or (may_mix and kind.helpful) for kind in kinds)


def at_least_as_good(card: CardDefinition, other: CardDefinition, rulebook: Rules = None) -> bool:
    own = profile(card, rulebook)
    return all(key in own and own[key] >= value for key, value in profile(other, rulebook).items())


class Ranking:
    """An index of cards by their qualities. `changed` returns a new one, which shares its large parts."""

    def __init__(self, cards: Iterable[CardDefinition] = (), rulebook: Rules = None) -> None:
        self._rulebook = rulebook
        self._index_all({(place,): card for place, card in enumerate(cards) if is_comparable(card, self._rulebook)})

    def better_than(self, card: CardDefinition, *, ignoring: str | None = None) -> CardDefinition | None:
        """The first card of the same or a lower rarity that is as good in every way, and better in one."""
        if not is_comparable(card, self._rulebook):
            return None
        qualities = _qualities(card, self._rulebook)
        found = []
        for index in self._settled:  # They are in the library's order, so the first to have one is enough.
            if better := index.first_above(qualities, ignoring):
                found.append(better)
                break
        if better := self._recent.first_above(qualities, ignoring):
            found.append(better)
        if not found:
            return None
        _, first = min(found, key=itemgetter(0))
        return first

    def changed(self, removed: Iterable[CardDefinition], added: Mapping[Rank, CardDefinition]) -> "Ranking":
        """The ranking without some cards and with others."""
        gone = {card.id for card in removed}
        recent = {rank: card for rank, card in self._recent.cards() if card.id not in gone}
        recent |= {rank: card for rank, card in added.items() if is_comparable(card, self._rulebook)}
        ranking = copy(self)
        ranking._settled = [index.without(gone) for index in self._settled]
        if len(recent) > _RECENT:
            ranking._index_all({rank: card for index in ranking._settled for rank, card in index.cards()} | recent)
        else:
            ranking._recent = _Index(sorted(recent.items()), self._rulebook)
        return ranking

    def beaten_only_by(self, outsider: CardDefinition, among: "Ranking") -> Iterator[CardDefinition]:
        """The cards of `among` that are strictly worse than the outsider, and than no card of this ranking."""
        if not is_comparable(outsider, self._rulebook):
            return
        for index in (*among._settled, among._recent):
            doubtful = index.below(_qualities(outsider, self._rulebook))
            while doubtful:
                _, card = index.first(doubtful)
                if better := self.better_than(card):
                    # That card also beats all the others that are below it.
                    doubtful &= ~index.below(_qualities(better, self._rulebook))
                else:
                    doubtful &= ~index.bits[card.id]
                    yield card

    def _index_all(self, cards: Mapping[Rank, CardDefinition]) -> None:
        ranked = sorted(cards.items())
        self._settled = [
            _Index(ranked[start : start + _BLOCK], self._rulebook) for start in range(0, len(ranked), _BLOCK)
        ]
        self._recent = _Index([], self._rulebook)


def ranks_alike(card: CardDefinition, other: CardDefinition, rulebook: Rules = None) -> bool:
    """Whether the two beat the same cards."""
    both_or_neither = is_comparable(card, rulebook) == is_comparable(other, rulebook)
    return both_or_neither and _qualities(card, rulebook) == _qualities(other, rulebook)


@dataclass(frozen=True, slots=True)
class _Qualities:
    #: What makes one card better than another.
    merits: frozenset[tuple[Hashable, int]]
    #: With how common it is, which a better card must match, but which is no merit.
    all: Profile


def _qualities(card: CardDefinition, rulebook: Rules) -> _Qualities:
    merits, rarities = profile(card, rulebook), rulebook_for(rulebook).rarities
    rareness = rarities.index(card.rarity) if card.rarity in rarities else len(rarities)
    return _Qualities(frozenset(merits.items()), merits | {"common": -rareness})


class _Index:
    """For each quality and value, a bit mask of the cards that reach it. The masks' intersection is the answer."""

    def __init__(self, ranked: list[tuple[Rank, CardDefinition]], rulebook: Rules) -> None:
        self.ranked = ranked
        self.bits = {card.id: 1 << place for place, (_, card) in enumerate(ranked)}
        self.present = (1 << len(ranked)) - 1
        self.equals: dict[frozenset[tuple[Hashable, int]], int] = defaultdict(int)
        exactly: dict[Hashable, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for place, (_, card) in enumerate(ranked):
            qualities = _qualities(card, rulebook)
            self.equals[qualities.merits] |= 1 << place
            for key, value in qualities.all.items():
                exactly[key][value] |= 1 << place
        self.values = {key: sorted(masks) for key, masks in exactly.items()}
        #: By quality, the mask of the cards that have at least each of its `values`, and then an empty mask.
        self.reaching: dict[Hashable, list[int]] = {}
        for key, values in self.values.items():
            from_the_top = accumulate((exactly[key][value] for value in reversed(values)), or_, initial=0)
            self.reaching[key] = list(from_the_top)[::-1]

    def cards(self) -> Iterator[tuple[Rank, CardDefinition]]:
        return (entry for place, entry in enumerate(self.ranked) if self.present & 1 << place)

    def without(self, card_ids: Iterable[str]) -> "_Index":
        index = copy(self)
        for card_id in card_ids:
            index.present &= ~self.bits.get(card_id, 0)
        return index

    def first(self, mask: int) -> tuple[Rank, CardDefinition]:
        """The card of the mask's lowest bit, with its rank."""
        return self.ranked[(mask & -mask).bit_length() - 1]

    def first_above(self, qualities: _Qualities, ignoring: str | None) -> tuple[Rank, CardDefinition] | None:
        mask = self.present & ~(self.equals.get(qualities.merits, 0) | self.bits.get(ignoring or "", 0))
        for key, value in qualities.all.items():
            if key not in self.values:
                return None
            mask &= self.reaching[key][bisect_left(self.values[key], value)]
            if not mask:
                return None
        return self.first(mask)

    def below(self, qualities: _Qualities) -> int:
        """The mask of the cards that are strictly worse."""
        mask = self.present & ~self.equals.get(qualities.merits, 0)
        for key, values in self.values.items():
            exceeding = bisect_right(values, qualities.all[key]) if key in qualities.all else 0
            mask &= ~self.reaching[key][exceeding]
        return mask

"""Which placements and attacks are legal."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from cards.library.duel import ELEMENTS, DuelDefinition

from ..protocol import Answer

Cards = Mapping[str, DuelDefinition]
SLOTS = 4
END_PHASE = ("end_phase",)
BEATS = dict(zip(ELEMENTS, ELEMENTS[1:] + ELEMENTS[:1], strict=True))


def levels(cards: Cards, group: Iterable[str]) -> int:
    return sum([cards[card_id].level for card_id in group])


def power(cards: Cards, attackers: Sequence[str], target: str) -> int:
    """An attack is legal when this is more than the target's level."""
    weak = cards[target].elements
    edge = any(BEATS[element] in weak for card_id in attackers for element in cards[card_id].elements)
    return levels(cards, attackers) + edge


def groups(card_ids: Sequence[str]) -> list[tuple[str, ...]]:
    """Every choice of one or more, smallest first. Copies are alike, so the first ones stand for the others."""
    found: dict[tuple[str, ...], tuple[str, ...]] = {}
    for size in range(1, len(card_ids) + 1):
        for group in combinations(card_ids, size):
            found.setdefault(tuple(sorted(group)), group)
    return list(found.values())


def without(card_ids: Sequence[str], taken: Iterable[str]) -> list[str]:
    left = list(card_ids)
    for card_id in taken:
        left.remove(card_id)
    return left


def placements(cards: Cards, hand: Sequence[str], field: Sequence[str]) -> list[Answer]:
    answers: list[Answer] = []
    sums = [(group, levels(cards, group)) for group in groups(field)]
    for card_id in dict.fromkeys(hand):
        level = cards[card_id].level
        if level > 1:
            answers += [("place", card_id, group) for group, offered in sums if offered == level]
        elif len(field) < SLOTS:
            answers.append(("place", card_id, ()))
    return answers


def attacks(cards: Cards, ready: Sequence[str], targets: Sequence[str]) -> list[Answer]:
    if not targets:
        return [("attack", (card_id,), None) for card_id in dict.fromkeys(ready)]
    return [
        ("attack", group, target)
        for group in groups(ready)
        for target in dict.fromkeys(targets)
        if power(cards, group, target) > cards[target].level
    ]

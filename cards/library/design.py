"""Design checks: warnings about valid cards, which never block anything."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import copy

from .definitions import CardDefinition
from .face import fit_warnings
from .groups import Groups, Rank
from .problems import Level, Location, Problem
from .ranking import Ranking, at_least_as_good, is_comparable, ranks_alike
from .shapes import Definition
from .text import check_target, check_text

#: What the list's filter calls each kind of warning.
KINDS = {
    "text": "Text and effects disagree",
    "fit": "Text does not fit the face",
    "blank": "No description",
    "target": "Effect does not suit the target",
    "duplicate": "Duplicate",
    "worse": "Strictly worse than another",
    "upgrade": "Upgrade is no better",
    "artwork": "Artwork",
}
#: Something that two cards should not share: its name, and its value.
Likeness = tuple[str, Hashable]
Ranked = Mapping[Rank, Definition]


def warning(code: str, message: str, path: Location = ()) -> Problem:
    return Problem(message, path, Level.WARNING, code)


class Review:
    """Checks a card, in or out of a set of valid cards, against that set."""

    def __init__(self, cards: Iterable[Definition] = ()) -> None:
        self._ranking = Ranking()
        self._alike: Groups[Likeness, Definition] = Groups()
        self._change({}, {(place,): card for place, card in enumerate(cards)})

    def changed(self, removed: Ranked, added: Ranked) -> "Review":
        """The review of the set without some cards and with others. This one stays as it is."""
        review = copy(self)
        review._change(removed, added)
        return review

    def affected_by(self, removed: Ranked, added: Ranked, outsiders: "Review") -> Iterator[Definition]:
        """The cards that may gain or lose a kind of warning by that change, in the set and among the outsiders."""
        for card in (*removed.values(), *added.values()):
            for likeness in _likenesses(card):
                staying = (other for rank, other in self._alike.members(likeness).items() if rank not in removed)
                if first := next(staying, None):
                    yield first  # If more stay, they are duplicates whatever the others do.
                else:
                    yield from outsiders._alike.members(likeness).values()
        old, new = _battle_cards(removed), _battle_cards(added)
        before, after = {card.id: card for card in old.values()}, {card.id: card for card in new.values()}
        steady = {card_id for card_id in before.keys() & after.keys() if ranks_alike(before[card_id], after[card_id])}
        if rivals := [card for card in (*old.values(), *new.values()) if card.id not in steady]:
            rest = self._ranking.changed(old.values(), {})
            for card in rivals:
                yield from rest.beaten_only_by(card, rest)
                yield from rest.beaten_only_by(card, outsiders._ranking)

    def _change(self, removed: Ranked, added: Ranked) -> None:
        self._ranking = self._ranking.changed(_battle_cards(removed).values(), _battle_cards(added))
        self._alike = self._alike.changed(
            ((likeness, rank) for rank, card in removed.items() for likeness in _likenesses(card)),
            ((likeness, rank, card) for rank, card in added.items() for likeness in _likenesses(card)),
        )

    def warnings(self, card: Definition, *, saved_as: str | None = None) -> Iterator[Problem]:
        """`saved_as` is the card's id in the set, if that differs from its own."""
        own_id = saved_as or card.id
        for likeness in _likenesses(card):
            if twin := next((other for other in self._alike.members(likeness).values() if other.id != own_id), None):
                yield warning("duplicate", f"has the same {likeness[0]} as {_named(twin)}")
        yield from fit_warnings(card)
        if not isinstance(card, CardDefinition):
            return
        yield from text_warnings(card)
        if better := self._ranking.better_than(card, ignoring=own_id):
            yield warning("worse", f"is strictly worse than {_named(better)}, which is no rarer")
        if card.upgrade and is_comparable(card) and card.upgrade.effects and at_least_as_good(card, card.upgraded()):
            yield warning("upgrade", "is no better than the card itself", ("upgrade",))


def text_warnings(card: CardDefinition) -> Iterator[Problem]:
    for prefix, side in (((), card), (("upgrade",), card.upgrade)):
        for mismatch in check_text(side.description, side.effects) if side else ():
            yield warning("text", mismatch.message, (*prefix, "description"))
        if side and (misaimed := check_target(side.description, card.target)):
            yield warning("text", misaimed.message, (*prefix, "description"))


def _likenesses(card: Definition) -> Iterator[Likeness]:
    yield "name", card.name.strip().casefold()
    # Plain units with equal numbers are the norm in the other two rulesets.
    if isinstance(card, CardDefinition) and card.effects:
        yield "cost, target and effects", (card.cost, card.target, card.effects)


def _battle_cards(cards: Ranked) -> dict[Rank, CardDefinition]:
    return {rank: card for rank, card in cards.items() if isinstance(card, CardDefinition)}


def _named(card: Definition) -> str:
    return f"{card.name} ({card.id})"

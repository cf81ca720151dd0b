"""Design checks: warnings about valid cards, which never block anything."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from .definitions import CardDefinition
from .problems import Level, Location, Problem
from .ranking import Ranking, at_least_as_good, is_comparable
from .shapes import Definition
from .text import check_target, check_text

#: What the list's filter calls each kind of warning.
KINDS = {
    "text": "Text and effects disagree",
    "blank": "No description",
    "target": "Effect does not suit the target",
    "duplicate": "Duplicate",
    "worse": "Strictly worse than another",
    "upgrade": "Upgrade is no better",
    "artwork": "Artwork",
}


def warning(code: str, message: str, path: Location = ()) -> Problem:
    return Problem(message, path, Level.WARNING, code)


class Review:
    """Checks a card, in or out of a set of valid cards, against that set."""

    def __init__(self, cards: Iterable[Definition]) -> None:
        cards = list(cards)
        self._ranking = Ranking(card for card in cards if isinstance(card, CardDefinition))
        self._alike: dict[tuple[str, Hashable], list[Definition]] = defaultdict(list)
        for card in cards:
            for likeness in _likenesses(card):
                self._alike[likeness].append(card)

    def warnings(self, card: Definition, *, saved_as: str | None = None) -> Iterator[Problem]:
        """`saved_as` is the card's id in the set, if that differs from its own."""
        own_id = saved_as or card.id
        for likeness in _likenesses(card):
            if twin := next((other for other in self._alike.get(likeness, ()) if other.id != own_id), None):
                yield warning("duplicate", f"has the same {likeness[0]} as {_named(twin)}")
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


def _likenesses(card: Definition) -> Iterator[tuple[str, Hashable]]:
    yield "name", card.name.strip().casefold()
    # Plain units with equal numbers are the norm in the other two rulesets.
    if isinstance(card, CardDefinition) and card.effects:
        yield "cost, target and effects", (card.cost, card.target, card.effects)


def _named(card: Definition) -> str:
    return f"{card.name} ({card.id})"

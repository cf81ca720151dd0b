"""Design checks: warnings about valid cards, which never block anything."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from copy import copy

from .definitions import CardDefinition
from .face import fit_warnings
from .gameplay import effect_key, fields_key
from .groups import Groups, Rank
from .problems import Level, Location, Problem
from .ranking import Ranking, at_least_as_good, is_comparable, ranks_alike
from .rulebook import Rules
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
    "reference": "Names a missing card",
    "artwork": "Artwork",
}
#: Something that two cards should not share: what a warning calls it, and its value.
Likeness = tuple[str, Hashable]
Ranked = Mapping[Rank, Definition]


def warning(code: str, message: str, path: Location = ()) -> Problem:
    return Problem(message, path, Level.WARNING, code)


class Review:
    """Checks a card, in or out of a set of valid cards, against that set."""

    def __init__(self, cards: Iterable[Definition] = (), rulebook: Rules = None) -> None:
        self._rulebook = rulebook
        self._ranking = Ranking((), rulebook)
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
            for likeness in _likenesses(card, self._rulebook):
                staying = (other for rank, other in self._alike.members(likeness).items() if rank not in removed)
                if first := next(staying, None):
                    yield first  # If more stay, they are duplicates whatever the others do.
                else:
                    yield from outsiders._alike.members(likeness).values()
        old, new = _battle_cards(removed), _battle_cards(added)
        before, after = {card.id: card for card in old.values()}, {card.id: card for card in new.values()}
        ranked_as_before = {
            card_id
            for card_id in before.keys() & after.keys()
            if ranks_alike(before[card_id], after[card_id], self._rulebook)
        }
        if rivals := [card for card in (*old.values(), *new.values()) if card.id not in ranked_as_before]:
            rest = self._ranking.changed(old.values(), {})
            for card in rivals:
                yield from rest.beaten_only_by(card, rest)
                yield from rest.beaten_only_by(card, outsiders._ranking)

    def _change(self, removed: Ranked, added: Ranked) -> None:
        self._ranking = self._ranking.changed(_battle_cards(removed).values(), _battle_cards(added))
        self._alike = self._alike.changed(
            ((likeness, rank) for rank, card in removed.items() for likeness in _likenesses(card, self._rulebook)),
            ((likeness, rank, card) for rank, card in added.items() for likeness in _likenesses(card, self._rulebook)),
        )

    def warnings(self, card: Definition, *, saved_as: str | None = None) -> Iterator[Problem]:
        """The card's design warnings. `saved_as` is its id in the set, if that differs from its own."""
        own_id = saved_as or card.id
        for what, value in _likenesses(card, self._rulebook):
            others = (other for other in self._alike.members((what, value)).values() if other.id != own_id)
            if twin := next(others, None):
                yield warning("duplicate", f"has the same {what} as {_named(twin)}")
        yield from fit_warnings(card)
        if not isinstance(card, CardDefinition):
            return
        yield from text_warnings(card, self._rulebook)
        if better := self._ranking.better_than(card, ignoring=own_id):
            yield warning("worse", f"is strictly worse than {_named(better)}, which is no rarer")
        if card.upgrade and _gains_nothing(card, self._rulebook):
            yield warning("upgrade", "is no better than the card itself", ("upgrade",))


def _gains_nothing(card: CardDefinition, rulebook: Rules) -> bool:
    upgraded = card.upgraded()
    return bool(upgraded.effects) and is_comparable(card, rulebook) and at_least_as_good(card, upgraded, rulebook)


def text_warnings(card: CardDefinition, rulebook: Rules = None) -> Iterator[Problem]:
    sides: dict[Location, CardDefinition] = {("description",): card}
    upgrade = card.upgrade
    # What a partial upgrade only inherits is reported once, on the card.
    if upgrade and (upgrade.description is not None or upgrade.effects is not None or "target" in upgrade.fields):
        sides["upgrade", "description"] = card.upgraded()
    for path, side in sides.items():
        for mismatch in check_text(side.description, side.effects, rulebook):
            yield warning("text", mismatch.message, path)
        if misaimed := check_target(side.description, side.target, side.effects, rulebook):
            yield warning("text", misaimed.message, path)


def _likenesses(card: Definition, rulebook: Rules) -> Iterator[Likeness]:
    yield "name", card.name.strip().casefold()
    # Plain units with equal numbers are the norm in the other two rulesets.
    if isinstance(card, CardDefinition) and card.effects:
        effects = tuple(effect_key(effect, rulebook) for effect in card.effects)
        yield "cost, target and effects", (card.cost, card.target, effects, fields_key(card, rulebook))


def _battle_cards(cards: Ranked) -> dict[Rank, CardDefinition]:
    return {rank: card for rank, card in cards.items() if isinstance(card, CardDefinition)}


def _named(card: Definition) -> str:
    return f"{card.name} ({card.id})"

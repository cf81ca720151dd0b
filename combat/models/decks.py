"""A deck of any ruleset, and its cards."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from django.db import models
from django.db.models import Q

from cards.library import Problem
from cards.library.problems import Refused, count, listing
from cards.library.rulebook import Rulebook
from cards.library.shapes import SHAPES
from cards.library.validation import faults
from cards.models import MODELS, BaseCard, Card, Document, DuelCard, Effect, GwentCard, Library, Reference
from cards.models.kinds import Surroundings
from cards.models.rows import RULESET_CHOICES
from cards.store import DatabaseCards
from combat.engine import RULESETS, Json
from combat.engine.declarations import DECK, DECK_ENTRY
from combat.engine.reading import PILE
from combat.engine.upgrades import upgraded_form

from .content import CheckedRow, Content, in_bounds
from .documents import DeckDocument

#: The field of a deck entry that points at each ruleset's card.
CARD_FIELDS = {"battle": "card", "gwent": "gwent_card", "duel": "duel_card"}


def playing_rules(rulebook: Rulebook | None = None) -> Rulebook | None:
    """This rulebook or else the library's, or None if it is a released format: a fight takes the cards of either."""
    rulebook = rulebook or Library.current().rulebook
    return None if rulebook.is_format else rulebook


def _unfinished() -> Q:
    """Selects the entries whose card is a draft without effects, where a card needs some."""
    if Library.current().rulebook.allows("no_effects"):
        return Q(pk__in=())
    with_effects = Effect.objects.filter(in_upgrade=False).values("card")
    return Q(card__in=Card.objects.filter(draft=True).exclude(pk__in=with_effects))


def deck_size_fault(ruleset: str, size: int) -> str | None:
    needed = RULESETS[ruleset].deck_size if ruleset in RULESETS else None
    if needed and size != needed:
        return f"a {SHAPES[ruleset].label} deck needs exactly {needed} cards, and this one has {size:,}"
    return None if 1 <= size <= PILE else f"a deck needs 1 to {PILE:,} cards, and this one has {count(size, 'card')}"


class Deck(Content):
    declared = DECK
    document = DeckDocument
    rows_name = "entries"

    ruleset = models.CharField(max_length=20, choices=RULESET_CHOICES, default="battle")

    def cards(self, *, finished_only: bool = False) -> tuple[Any, ...]:
        """A definition for each copy, as saved now. Refuses a deck that cannot be played.

        With `finished_only`, drafts without effects are left out, and are no reason to refuse.
        """
        field = f"{CARD_FIELDS[self.ruleset]}_id"
        entries = list(self.entries.exclude(_unfinished()) if finished_only else self.entries.all())
        rows = MODELS[self.ruleset].objects.among(getattr(entry, field) for entry in entries)
        by_pk = {stored.pk: stored.card for stored in rows.stored()}
        rulebook = playing_rules()
        problems = [
            problem.of(f"deck {self.name}, card {card.id}")
            for card in by_pk.values()
            for problem in SHAPES[self.ruleset].validate(card, rulebook)
            if problem.is_error
        ]
        if fault := deck_size_fault(self.ruleset, sum(entry.count for entry in entries)):
            problems.append(Problem(fault, owner=f"deck {self.name}"))
        if problems:
            raise Refused(problems)
        cards: list[Any] = []
        for entry in entries:
            card = by_pk[getattr(entry, field)]
            if entry.upgraded:
                card = upgraded_form(card, DatabaseCards(drafts=True))
            cards += [card] * entry.count
        return tuple(cards)

    def unfinished(self) -> list[str]:
        """The names of its drafts that have no effects yet."""
        return list(dict.fromkeys(self.entries.filter(_unfinished()).values_list("card__name", flat=True)))

    def notices(self) -> list[str]:
        notices = [self.lacking_upgrades()]
        if names := self.unfinished():
            drafts = "a draft without effects" if len(names) == 1 else "drafts without effects"
            notices.append(
                f"The deck “{self}” cannot be played while it holds {drafts}: {', '.join(listing(names, 10))}. "
                "Add an effect to the card, or take it out of the deck."
            )
        return [notice for notice in notices if notice]

    def lacking_upgrades(self) -> str:
        """A notice, if cards that it asks for upgraded have lost their upgrade since."""
        lines = self.entries.filter(upgraded=True, card__upgrade_name="", card__upgrade_fields__isnull=True)
        plain = lines.values_list("card__name", flat=True)
        return f"Dealt plain, since the upgrade that the deck asks for is gone: {', '.join(plain)}." if plain else ""

    @classmethod
    def documents(cls, rows: Sequence[Self]) -> list[Document]:
        cards = (column for field in CARD_FIELDS.values() for column in (field, f"{field}__game_id"))
        children = cls.children_of(rows, "count", "upgraded", *cards)
        documents: list[Document] = []
        for deck in rows:
            lines = [entry_json(_card_of(line), line.count, line.upgraded) for line in children[deck.pk]]
            documents.append(DeckDocument({"id": deck.key, "name": deck.name, "ruleset": deck.ruleset, "cards": lines}))
        return documents

    @classmethod
    def rows_for(cls, document: Document) -> tuple[Self, list[Any]]:
        entries = [
            DeckEntry.from_entry(line, **{f"{CARD_FIELDS[line['id'].kind]}_id": line["id"].pk})
            for line in document.data["cards"]
        ]
        return cls.from_entry(document.data), entries

    @classmethod
    def document_problems(cls, document: Document, surroundings: Surroundings) -> Iterator[Problem]:
        ruleset, lines = document.data["ruleset"], document.data["cards"]
        yield from cls.from_entry(document.data).problems()
        yield from faults(cards=deck_size_fault(ruleset, sum(line["count"] for line in lines)))
        for index, line in enumerate(lines):
            if line["id"].kind != ruleset:
                yield Problem(f"{line['id']} is a card of another ruleset", ("cards", index))


def _card_of(line: Any) -> Reference:
    ruleset, field = next((ruleset, field) for ruleset, field in CARD_FIELDS.items() if getattr(line, field))
    return Reference(ruleset, getattr(line, f"{field}__game_id"), getattr(line, field))


def entry_json(card_id: str | Reference, copies: int, upgraded: bool = False) -> Json:
    return {"id": card_id, "count": copies} | ({"upgraded": True} if upgraded else {})


class DeckEntry(CheckedRow):
    declared = DECK_ENTRY

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="entries")
    card = models.ForeignKey(Card, models.PROTECT, null=True, blank=True, related_name="deck_entries")
    gwent_card = models.ForeignKey(GwentCard, models.PROTECT, null=True, blank=True, related_name="deck_entries")
    duel_card = models.ForeignKey(DuelCard, models.PROTECT, null=True, blank=True, related_name="deck_entries")
    count = models.IntegerField("copies", default=1)
    upgraded = models.BooleanField(default=False)

    class Meta:
        ordering = ("pk",)
        verbose_name_plural = "deck entries"
        constraints = [
            models.CheckConstraint(name="entry_count", condition=in_bounds(DECK_ENTRY)),
            models.CheckConstraint(
                name="entry_has_one_card",
                condition=Q(card__isnull=False, gwent_card=None, duel_card=None)
                | Q(card=None, gwent_card__isnull=False, duel_card=None, upgraded=False)
                | Q(card=None, gwent_card=None, duel_card__isnull=False, upgraded=False),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.count} × {self.chosen} in the deck “{self.deck}”"

    @property
    def chosen(self) -> BaseCard | None:
        return self.card or self.gwent_card or self.duel_card

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if (deck := getattr(self, "deck", None)) and not getattr(self, CARD_FIELDS[deck.ruleset]):
            yield Problem("is required", (CARD_FIELDS[deck.ruleset],))
        if self.upgraded and self.card and not self.card.has_upgrade:
            yield Problem(f"{self.card} has no upgrade", ("upgraded",))

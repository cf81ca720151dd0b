"""What a fight starts from: a deck against enemies, or against another deck."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Self

from django.db import models

from cards.library import Problem, Rulebook, advice
from cards.library.problems import Refused, show
from cards.library.shapes import SHAPES
from cards.library.validation import faults
from cards.library.values import id_fault, suggest
from cards.models import Document, Reference, kind_of
from cards.models.kinds import Surroundings
from cards.models.rows import RULESET_CHOICES
from combat.engine import Json
from combat.engine.battle.enemy_files import write_statuses
from combat.engine.battle.positions import RULE_KEYS
from combat.engine.battle.setup import COOLDOWN, DRAW, ENERGY, HAND_SIZE, HEALTH, MOST_ENEMIES
from combat.engine.declarations import ENCOUNTER

from .checking import doses_of, fight_rules, status_problems
from .content import CheckedRow, Content, in_bounds
from .decks import Deck
from .documents import EncounterDocument
from .enemies import Enemy


def pairing_fault(ruleset: str, deck_ruleset: str) -> str | None:
    return None if deck_ruleset == ruleset else f"must be a {SHAPES[ruleset].label} deck"


def lineup_fault(enemies: int) -> str | None:
    fits = 1 <= enemies <= MOST_ENEMIES
    return None if fits else f"a battle needs 1 to {MOST_ENEMIES} enemies, and this one has {enemies}"


class Encounter(Content):
    declared = ENCOUNTER
    document = EncounterDocument
    rows_name = "lineup"
    follows_rulebook = True

    ruleset = models.CharField(max_length=20, choices=RULESET_CHOICES, default="battle")
    description = models.TextField(blank=True, help_text="Shown where a fight is chosen.")
    deck = models.ForeignKey(Deck, models.PROTECT, related_name="encounters")
    opponent_deck = models.ForeignKey(Deck, models.PROTECT, null=True, blank=True, related_name="opposed_encounters")
    health = models.IntegerField(default=HEALTH)
    energy = models.IntegerField(default=ENERGY, help_text="Each turn.")
    hand_size = models.IntegerField(default=HAND_SIZE)
    hand_rule = models.CharField(
        max_length=20,
        choices=[(DRAW, "Draw a new hand each turn"), (COOLDOWN, "Keep the hand; played cards cool down")],
        default=DRAW,
    )
    #: What the player starts with, as a file lists them.
    statuses = models.JSONField(default=list, blank=True, editable=False)

    class Meta(Content.Meta):
        constraints = [models.CheckConstraint(name="encounter_numbers", condition=in_bounds(ENCOUNTER))]

    def problems_under(self, rules: Rulebook | None) -> Iterator[Problem]:
        yield from super().problems_under(rules)
        yield from status_problems(self.statuses, rules)
        if self.ruleset not in SHAPES:
            return
        for field in self.deck_fields(self.ruleset):
            deck = getattr(self, field, None)
            yield from faults(**{field: pairing_fault(self.ruleset, deck.ruleset) if deck else "is required"})

    @staticmethod
    def deck_fields(ruleset: str) -> tuple[str, ...]:
        """The names of the fields that hold its decks, one for each seat."""
        return ("deck",) if ruleset == "battle" else ("deck", "opponent_deck")

    @property
    def decks(self) -> list[Deck]:
        return [getattr(self, field) for field in self.deck_fields(self.ruleset)]

    @property
    def enemies(self) -> list[Enemy]:
        return [place.enemy for place in self.lineup.all()]

    @property
    def against(self) -> str:
        enemies = (str(enemy) if n == 1 else f"{n} × {enemy}" for enemy, n in Counter(self.enemies).items())
        return str(self.opponent_deck or ", ".join(enemies))

    @classmethod
    def find(cls, ruleset: str | None, key: str | None = None) -> Self:
        """The encounter with that id or, without one, the ruleset's first. Refuses if there is none."""
        if key is None:
            ruleset = ruleset or "battle"
        rows: models.QuerySet[Self] = kind_of(cls).rows()
        if ruleset:
            rows = rows.filter(ruleset=ruleset)
        kind = f"{SHAPES[ruleset].label} encounter" if ruleset else "encounter"
        if key is None:
            if first := rows.first():
                return first
            raise Refused(f"there is no {kind}: {advice.ADD_ENCOUNTER()}")
        if not id_fault(key) and (found := rows.filter(key=key).first()):
            return found
        keys = tuple(rows.values_list("key", flat=True))
        hint = f". {suggest(key[:60], keys)}" if keys else ""
        raise Refused(f"there is no {kind} with the id {show(key)}{hint}")

    @classmethod
    def documents(cls, rows: Sequence[Self]) -> list[Document]:
        lineups = cls.children_of(rows, "enemy_id", "enemy__key")
        used = Deck.objects.among(pk for row in rows for pk in (row.deck_id, row.opponent_deck_id) if pk)
        decks = {pk: Reference("deck", key, pk) for pk, key in used.values_list("pk", "key")}
        documents: list[Document] = []
        for row in rows:
            data: Json = {"id": row.key, "name": row.name, "ruleset": row.ruleset, "description": row.description}
            data |= {field: decks.get(getattr(row, f"{field}_id")) for field in cls.deck_fields(row.ruleset)}
            if row.ruleset == "battle":
                data["enemies"] = [Reference("enemy", place.enemy__key, place.enemy_id) for place in lineups[row.pk]]
                data |= {key: getattr(row, key) for key in RULE_KEYS}
                if row.statuses:
                    data["statuses"] = write_statuses(doses_of(row.statuses))
            documents.append(EncounterDocument(data))
        return documents

    @classmethod
    def rows_for(cls, document: Document) -> tuple[Self, list[Any]]:
        data = document.data
        decks = {f"{field}_id": data[field].pk for field in cls.deck_fields(data["ruleset"]) if data.get(field)}
        encounter = cls.from_entry(data, statuses=data.get("statuses", []), **decks)
        return encounter, [EncounterEnemy(enemy_id=enemy.pk) for enemy in data.get("enemies", ())]

    @classmethod
    def document_problems(cls, document: Document, surroundings: Surroundings) -> Iterator[Problem]:
        encounter, lineup = cls.rows_for(document)
        for field in cls.deck_fields(encounter.ruleset):
            if reference := document.data.get(field):
                # The deck may be unsaved as yet. That one is gone is for the store to say.
                deck = surroundings.find(reference)
                setattr(encounter, field, Deck(ruleset=deck.card.data["ruleset"] if deck else encounter.ruleset))
        yield from encounter.problems_under(fight_rules(surroundings.rules))
        if encounter.ruleset == "battle":
            yield from faults(enemies=lineup_fault(len(lineup)))


class EncounterEnemy(CheckedRow):
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="lineup")
    enemy = models.ForeignKey(Enemy, models.PROTECT, related_name="appearances")

    class Meta:
        ordering = ("pk",)
        verbose_name = "enemy of an encounter"
        verbose_name_plural = "enemies of an encounter"

    def __str__(self) -> str:
        return f"{self.enemy} in the encounter “{self.encounter}”"


def with_decks_and_enemies(encounters: models.QuerySet[Encounter]) -> models.QuerySet[Encounter]:
    """The same encounters, with all that a list of them shows fetched in two queries."""
    # Prefetching the enemies themselves takes an OR for each, and SQLite refuses a thousand of those.
    lineups = models.Prefetch("lineup", EncounterEnemy.objects.select_related("enemy"))
    return encounters.select_related("deck", "opponent_deck").prefetch_related(lineups)

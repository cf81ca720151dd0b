"""A battle's enemy and its ordered moves."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from django.db import models

from cards.library import EffectDefinition, Problem
from cards.library.effects import EFFECTS
from cards.library.validation import faults, validate_effect
from cards.models import Document
from cards.models.base import within
from cards.models.kinds import Surroundings
from cards.models.rows import choices
from combat.engine.battle import EnemyDefinition, Move
from combat.engine.battle.positions import write_enemy
from combat.engine.battle.setup import CYCLE, WEIGHTED
from combat.engine.declarations import ENEMY, MOVES, WEIGHT

from .content import CheckedRow, Content, in_bounds
from .documents import EnemyDocument


class Enemy(Content):
    declared = ENEMY
    document = EnemyDocument
    rows_name = "moves"

    health = models.IntegerField()
    armour = models.IntegerField(default=0, help_text="What it starts with.")
    order = models.CharField(
        "moves come", max_length=20, choices=[(CYCLE, "In a cycle"), (WEIGHTED, "At random, by weight")], default=CYCLE
    )
    approximate = models.BooleanField(
        default=False, help_text="Tick if its moves only stand in for what it does in the game. Playtests then say so."
    )

    class Meta(Content.Meta):
        verbose_name_plural = "enemies"
        constraints = [models.CheckConstraint(name="enemy_numbers", condition=in_bounds(ENEMY))]

    def __str__(self) -> str:
        return f"{self.name} (approximate)" if self.approximate else self.name

    @property
    def definition(self) -> EnemyDefinition:
        return self._define([Move(move.effect, move.weight) for move in self.moves.all()])

    def _define(self, moves: Sequence[Move]) -> EnemyDefinition:
        return EnemyDefinition(self.name, self.health, self.armour, tuple(moves), self.order, self.approximate)

    @classmethod
    def documents(cls, rows: Sequence[Self]) -> list[Document]:
        children = cls.children_of(rows, "type", "value", "duration", "weight")
        documents: list[Document] = []
        for enemy in rows:
            moves = [Move(EffectDefinition(m.type, m.value, m.duration), m.weight) for m in children[enemy.pk]]
            documents.append(EnemyDocument({"id": enemy.key, **write_enemy(enemy._define(moves))}))
        return documents

    @classmethod
    def rows_for(cls, document: Document) -> tuple[Self, list[Any]]:
        return cls.from_entry(document.data), [EnemyMove(**move) for move in document.data["moves"]]

    @classmethod
    def document_problems(cls, document: Document, surroundings: Surroundings) -> Iterator[Problem]:
        enemy, moves = cls.rows_for(document)
        yield from enemy.problems()
        yield from faults(moves=MOVES.fault(moves))
        for index, move in enumerate(moves):
            yield from (problem.under("moves", index) for problem in move.problems())


class EnemyMove(CheckedRow):
    declared = (WEIGHT,)

    enemy = models.ForeignKey(Enemy, models.CASCADE, related_name="moves")
    # No default: the admin drops a new row whose values all equal their defaults.
    type = models.CharField(max_length=20, choices=choices(EFFECTS))
    value = models.IntegerField()
    duration = models.IntegerField(default=0, help_text="In turns.")
    weight = models.IntegerField(default=1, help_text="How likely it is, when moves come at random.")

    class Meta:
        ordering = ("pk",)
        verbose_name = "move"
        constraints = [
            models.CheckConstraint(
                name="move_numbers", condition=within("value", 1) & within("duration", 0) & in_bounds([WEIGHT])
            )
        ]

    def __str__(self) -> str:
        return str(self.effect)

    def problems(self) -> Iterator[Problem]:
        yield from validate_effect(self.effect, None)
        yield from super().problems()

    @property
    def effect(self) -> EffectDefinition:
        return EffectDefinition(self.type, self.value, self.duration)

"""A battle's enemy, and the enemies that it summons."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, Self

from django.db import models

from cards.library import Problem, Rulebook, limits
from cards.library.problems import listing, show
from cards.library.validation import faults
from cards.models import Document, Edit
from cards.models.kinds import Surroundings
from cards.models.rows import integers
from combat.engine import Json
from combat.engine.battle import EnemyDefinition, Move
from combat.engine.battle.enemy_files import write_enemy
from combat.engine.battle.setup import ALL_MOVE_ORDERS, CYCLE
from combat.engine.battle.summoning import summoned_by_move, summoned_by_rulebook
from combat.engine.declarations import ENEMY, ENEMY_NOTES, GUESSES, MOVES

from .checking import doses_of, fight_rules, status_problems
from .content import Content, in_bounds
from .documents import EnemyDocument
from .move_names import moves_quoted_in
from .moves import EnemyMove as EnemyMove

_ORDER_LABELS = ("In a cycle", "At random, by weight", "The first whose condition holds")


class Enemy(Content):
    declared = ENEMY
    document = EnemyDocument
    rows_name = "moves"
    follows_rulebook = True

    health = models.IntegerField()
    most_health = models.IntegerField(
        "up to", null=True, blank=True, help_text="With this, each fight rolls its health between the two."
    )
    armour = models.IntegerField(default=0, help_text="What it starts with.")
    #: What it starts with, as a file lists them.
    statuses = models.JSONField(default=list, blank=True, editable=False)
    order = models.CharField(
        "moves come", max_length=20, choices=list(zip(ALL_MOVE_ORDERS, _ORDER_LABELS, strict=True)), default=CYCLE
    )
    approximate = models.BooleanField(
        default=False, help_text="Tick if its moves only stand in for what it does in the game. Playtests then say so."
    )
    guesses = models.TextField(blank=True, help_text="Which parts of an approximate enemy are guesses.")
    tier = models.CharField(
        max_length=limits.NAME, blank=True, help_text="Such as ELITE. It changes nothing in a fight."
    )
    description = models.TextField(blank=True)

    class Meta(Content.Meta):
        verbose_name_plural = "enemies"
        constraints = [models.CheckConstraint(name="enemy_numbers", condition=in_bounds(ENEMY))]

    def __str__(self) -> str:
        return f"{self.name} (approximate)" if self.approximate else self.name

    @property
    def definition(self) -> EnemyDefinition:
        return self._define(move.definition for move in self.moves.all())

    def _define(self, moves: Iterable[Move]) -> EnemyDefinition:
        return EnemyDefinition(
            name=self.name,
            health=self.health,
            armour=self.armour,
            moves=tuple(moves),
            order=self.order,
            approximate=self.approximate,
            most_health=self.most_health,
            statuses=doses_of(self.statuses),
        )

    @classmethod
    def define(cls, entry: Mapping[str, Any]) -> EnemyDefinition:
        """The definition of a checked entry."""
        return cls.from_entry(entry)._define(EnemyMove.from_entry(move).definition for move in entry["moves"])

    @classmethod
    def definition_of(cls, key: str) -> EnemyDefinition | None:
        enemy = cls.objects.filter(key=key).first()
        return enemy.definition if enemy else None

    def notices(self) -> list[str]:
        """A script goes on compiling when a move that it quotes is renamed or removed."""
        moves = list(EnemyMove.objects.filter(enemy=self))
        titles = {"", *(move.definition.title for move in moves)}
        return [
            f"The move “{move}” names “{name}”, and this enemy has no move of that name."
            for move in moves
            for name in dict.fromkeys(chain(*map(moves_quoted_in, (move.script, move.when, move.weighing))))
            if name not in titles
        ]

    def problems_under(self, rules: Rulebook | None) -> Iterator[Problem]:
        yield from super().problems_under(rules)
        yield from status_problems(self.statuses, rules)
        if self.most_health is not None and not (self.health or 0) <= self.most_health <= limits.NUMBER:
            message = f"must be from its health up to {limits.NUMBER}, got {self.most_health}"
            yield Problem(message, ("most_health",))
        if self.guesses and not self.approximate and not GUESSES.fault(self.guesses):
            yield Problem("an enemy is approximate while any part of it is a guess", ("approximate",))

    def _entry(self, moves: Iterable[EnemyMove]) -> Json:
        notes = {field.key: getattr(self, field.key) for field in ENEMY_NOTES if getattr(self, field.key)}
        return {"id": self.key, **write_enemy(self._define(move.definition for move in moves)), **notes}

    @classmethod
    def from_entry(cls, entry: Mapping[str, Any], **others: object) -> Self:
        health, most_health = entry["health"] if isinstance(entry["health"], list) else (entry["health"], None)
        statuses = entry.get("statuses", [])
        return super().from_entry({**entry, "health": health}, most_health=most_health, statuses=statuses, **others)

    @classmethod
    def respelled(cls, entry: Mapping[str, Any]) -> Json:
        """A checked entry, exactly as it will be exported once it is saved."""
        return cls.from_entry(entry)._entry(map(EnemyMove.from_entry, entry["moves"]))

    @classmethod
    def documents(cls, rows: Sequence[Self]) -> list[Document]:
        moves = defaultdict(list)
        for move in EnemyMove.objects.filter(enemy__in=integers(row.pk for row in rows)):
            moves[move.enemy_id].append(move)
        return [EnemyDocument(enemy._entry(moves[enemy.pk])) for enemy in rows]

    @classmethod
    def rows_for(cls, document: Document) -> tuple[Self, list[Any]]:
        return cls.from_entry(document.data), [EnemyMove.from_entry(move) for move in document.data["moves"]]

    @classmethod
    def document_problems(cls, document: Document, surroundings: Surroundings) -> Iterator[Problem]:
        enemy, moves = cls.rows_for(document)
        rules = fight_rules(surroundings.rules)
        yield from enemy.problems_under(rules)
        yield from faults(moves=MOVES.fault(moves))
        for index, move in enumerate(moves):
            yield from (problem.under("moves", index) for problem in move.problems_under(rules))

    @classmethod
    def summoners(cls, rules: Rulebook | None, without: Container[int] = ()) -> dict[str, list[str]]:
        """Who summons each id: the rulebook, and the saved enemies other than those with these primary keys."""
        found = defaultdict(list, {key: ["the rulebook"] for key in summoned_by_rulebook(rules)})
        for move in EnemyMove.objects.exclude(script="").select_related("enemy"):
            if move.enemy_id not in without:
                for key in summoned_by_move(move.definition, rules):
                    found[key].append(f"the move “{move.name}” of the enemy “{move.enemy.name}”")
        return dict(found)

    @classmethod
    def link_problems(cls, edits: Sequence[Edit], rulebook: Rulebook) -> Iterator[Problem]:
        """A script names an enemy by its id alone, so that id must be there, and stay."""
        rules, edited = fight_rules(rulebook), {edit.latest.pk for edit in edits}
        arriving = [edit.new.card for edit in edits if edit.new]
        ids = {key for key, pk in cls.objects.values_list("key", "pk") if pk not in edited}
        ids.update(document.id for document in arriving)
        for document in arriving:
            for index, move in enumerate(map(EnemyMove.from_entry, document.data["moves"])):
                if fault := summon_fault(move, rules, ids):
                    yield Problem(fault, ("moves", index, "script"), owner=f"enemy {document.id}")
        leaving = [edit.old.card.id for edit in edits if edit.old and edit.old.card.id not in ids]
        summoners = cls.summoners(rules, without=edited) if leaving else {}
        for key in (key for key in leaving if key in summoners):
            yield Problem(summoned_fault(summoners[key]), owner=f"enemy {key}")


def summon_fault(move: EnemyMove, rules: Rulebook | None, ids: Container[str]) -> str | None:
    named = summoned_by_move(move.definition, rules) if move.script else ()
    missing = sorted(key for key in named if key not in ids)
    return f"there is no enemy with the id {show(missing[0])} to summon" if missing else None


def summoned_fault(summoners: Sequence[str]) -> str:
    return f"cannot be removed or get another id while it is summoned by {'; '.join(listing(summoners, 5))}"

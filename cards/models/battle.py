"""The battle card and its ordered effects."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q

from cards.library import limits
from cards.library.definitions import (
    CARD_TYPES,
    RARITIES,
    TARGETS,
    CardDefinition,
    EffectDefinition,
    Effects,
    UpgradeDefinition,
)
from cards.library.effects import EFFECTS, Duration
from cards.library.problems import Location, Problem
from cards.library.shapes import BATTLE
from cards.library.validation import validate_effect
from cards.library.values import list_fault, or_absent

from .base import BaseCard, CardQuerySet, named, within
from .library import Library
from .rows import LibraryQuerySet, LibraryRow, Position, choices, field_message, integers
from .stored import Stored

_UPGRADE_COLUMNS = ("upgrade_name", "upgrade_description", "upgrade_cost", "upgrade_rarity")
_EFFECT_COLUMNS = ("effects__in_upgrade", "effects__type", "effects__value", "effects__duration")
RARITY_ORDER = models.Case(*(models.When(rarity=rarity, then=rank) for rank, rarity in enumerate(RARITIES)))


class Card(BaseCard):
    shape = BATTLE
    searched = (*BaseCard.searched, "lore", "upgrade_name", "upgrade_description")
    #: Set by a form that brings its own effects and checks them itself, so the saved ones do not count.
    effects_come_from_form = False

    lore = models.TextField(blank=True, help_text="Story text, apart from the rules.")
    cost = models.IntegerField(help_text="Energy to play it.")
    type = models.CharField(max_length=20, choices=choices(CARD_TYPES))
    rarity = models.CharField(max_length=20, choices=choices(RARITIES))
    target = models.CharField(max_length=20, choices=choices(TARGETS))
    upgrade_name = models.CharField("name", max_length=limits.NAME, blank=True)
    upgrade_description = models.TextField("description", blank=True)
    upgrade_cost = models.IntegerField("cost", null=True, blank=True)
    upgrade_rarity = models.CharField("rarity", max_length=20, choices=choices(RARITIES), blank=True)

    class Meta(BaseCard.Meta):
        verbose_name = "battle card"
        constraints = [
            models.CheckConstraint(name="card_named", condition=named() & ~Q(texture_path="")),
            models.CheckConstraint(name="card_cost", condition=within("cost", 0)),
            models.CheckConstraint(
                name="card_upgrade_cost", condition=Q(upgrade_cost=None) | within("upgrade_cost", 0)
            ),
            models.CheckConstraint(
                name="card_choices",
                condition=Q(
                    type__in=CARD_TYPES, rarity__in=RARITIES, target__in=TARGETS, upgrade_rarity__in=("", *RARITIES)
                ),
            ),
        ]

    def problems(self) -> Iterator[Problem]:
        if self.pk and not self.effects_come_from_form:
            return super().problems()
        found = self.shape.validate(self.define(self.row()), Library.current().card_format)
        return (problem for problem in found if "effects" not in problem.path)

    @property
    def definition(self) -> CardDefinition:
        effects = list(self.effects.all()) if self.pk else []
        own, upgraded = (tuple(e.definition for e in effects if e.in_upgrade == side) for side in (False, True))
        return self.define(self.row(), own, upgraded)

    @classmethod
    def column_for(cls, path: Location) -> str | None:
        return "upgrade_name" if path == ("upgrade",) else super().column_for(path)

    @classmethod
    def define(cls, row: Mapping[str, Any], effects: Effects = (), upgrade_effects: Effects = ()) -> CardDefinition:
        upgrade = [row[column] for column in _UPGRADE_COLUMNS]
        has_upgrade = upgrade_effects or upgrade != ["", "", None, ""]
        return CardDefinition(
            id=row["game_id"],
            name=row["name"],
            description=row["description"],
            lore=or_absent(row["lore"]),
            cost=row["cost"],
            type=row["type"],
            rarity=row["rarity"],
            target=row["target"],
            effects=effects,
            texture_path=row["texture_path"],
            upgrade=UpgradeDefinition(*upgrade, upgrade_effects) if has_upgrade else None,  # type: ignore[call-arg]
        )

    @classmethod
    def values_for(cls, card: CardDefinition) -> dict[str, Any]:
        values = {"cost": card.cost, "type": card.type, "rarity": card.rarity, "target": card.target}
        if upgrade := card.upgrade:
            values |= {column: getattr(upgrade, column.removeprefix("upgrade_")) for column in _UPGRADE_COLUMNS}
        return values | {"lore": card.lore or ""}

    @classmethod
    def read(cls, rows: CardQuerySet) -> Iterator[Stored]:
        columns = cls.columns()
        ordering = (*(rows.query.order_by or cls._meta.ordering or ()), "pk", "effects__position", "effects__pk")
        joined = rows.order_by(*ordering).values_list(*columns, *_EFFECT_COLUMNS)
        for _, lines in groupby(joined, itemgetter(0)):
            sides: tuple[list[EffectDefinition], ...] = ([], [])
            for line in lines:
                if line[-4] is not None:
                    sides[line[-4]].append(EffectDefinition(*line[-3:]))
            row = dict(zip(columns, line, strict=False))
            yield cls.stored_from(row, cls.define(row, tuple(sides[0]), tuple(sides[1])))

    @classmethod
    def write(cls, cards: Sequence[Stored]) -> list[int]:
        Effect.objects.filter(card__in=integers(stored.pk for stored in cards if stored.pk)).delete()
        pks = super().write(cards)
        Effect.objects.bulk_create(
            Effect(card_id=pk, in_upgrade=in_upgrade, position=index, type=e.type, value=e.value, duration=e.duration)
            for pk, stored in zip(pks, cards, strict=True)
            for in_upgrade, owner in ((False, stored.card), (True, stored.card.upgrade))
            for index, e in enumerate(owner.effects if owner else ())
        )
        return pks


def _types_with(*rules: Duration) -> list[str]:
    return [name for name, kind in EFFECTS.items() if kind.duration in rules]


class Effect(LibraryRow):
    card = models.ForeignKey(Card, models.CASCADE, related_name="effects")
    in_upgrade = models.BooleanField(default=False, editable=False)
    # Not unique within a card: that would refuse swapping two effects.
    position = Position(blank=True)
    # No default: the admin drops a new row whose values all equal their defaults.
    type = models.CharField(max_length=20, choices=choices(EFFECTS))
    value = models.IntegerField()
    duration = models.IntegerField(default=0, blank=True, help_text="In turns.")

    objects = LibraryQuerySet.as_manager()

    class Meta:
        ordering = ("in_upgrade", "position", "pk")
        default_permissions = ()
        constraints = [
            models.CheckConstraint(name="effect_value", condition=within("value", 1)),
            models.CheckConstraint(
                name="effect_duration",
                condition=Q(type__in=_types_with(Duration.NEVER, Duration.OPTIONAL), duration=0)
                | Q(within("duration", 1), type__in=_types_with(Duration.ALWAYS, Duration.OPTIONAL)),
            ),
        ]

    def __str__(self) -> str:
        return str(self.definition)

    def clean(self) -> None:
        card = getattr(self, "card", None)
        problems = validate_effect(self.definition, Library.current().card_format, card and card.target)
        errors = {str(problem.path[0]): field_message(problem) for problem in problems if problem.is_error}
        if card and card.pk and not card.effects_come_from_form:
            siblings = self.peers().exclude(pk=self.pk)
            if fault := list_fault([*siblings, self], "effect", limits.EFFECTS):
                errors["card"] = field_message(Problem(fault))
            elif self.in_upgrade and not card.upgrade_name:
                errors["card"] = "This card has no upgrade."
        if errors:
            raise ValidationError(errors)

    @property
    def definition(self) -> EffectDefinition:
        return EffectDefinition(self.type, self.value, self.duration)

    def peers(self) -> models.QuerySet["Effect"]:
        return self.card.effects.filter(in_upgrade=self.in_upgrade)


def having_effects(*types: str) -> Q:
    """Selects the cards that have one of these effects, themselves or in their upgrade."""
    return Q(pk__in=Effect.objects.filter(type__in=types).values("card"))


class UpgradeEffect(Effect):
    """Gives an upgrade's effects a list of their own in the admin."""

    class Meta:
        proxy = True
        default_permissions = ()

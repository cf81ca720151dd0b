"""The battle card and its ordered effects."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, ClassVar

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import connection, models
from django.db.models import Q

from cards.library import limits
from cards.library.battle import EFFECT_KEYS, KEYS, UPGRADE_KEYS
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
from cards.library.frozen import NO_VALUES, Values
from cards.library.problems import Location, Problem
from cards.library.shapes import BATTLE
from cards.library.validation import validate_effect
from cards.library.values import list_fault

from .base import BaseCard, CardQuerySet, named, within
from .columns import Constant, insert
from .library import Library
from .rows import LibraryQuerySet, LibraryRow, Position, choices, field_message, integers
from .stored import Stored

_NO_UPGRADE = {"upgrade_name": "", "upgrade_description": "", "upgrade_cost": None, "upgrade_rarity": ""}
_EFFECT_COLUMNS = ("in_upgrade", "type", "value", "duration", "params")
_OWN_RULES = Q(has_own_rules=True)


def rarity_order(rarities: Sequence[str]) -> models.Case:
    """What to sort by, for the commonest cards to come first."""
    ranks = (models.When(rarity=rarity, then=rank) for rank, rarity in enumerate(rarities))
    return models.Case(*ranks, default=len(rarities))


RARITY_ORDER = rarity_order(RARITIES)


class RuledQuerySet(LibraryQuerySet[Any]):
    def bulk_create(self, objs: Iterable[Any], *args: Any, **kwargs: Any) -> list[Any]:
        rows, own_rules = list(objs), Library.current().has_own_rules
        for row in rows:
            row.has_own_rules = own_rules
        return super().bulk_create(rows, *args, **kwargs)


class BattleCardQuerySet(RuledQuerySet, CardQuerySet):  # type: ignore[override]  # Each has its own `as_manager`.
    pass


class Ruled(LibraryRow):
    """A row whose rules a rulebook can change."""

    #: Set while the library has rules of its own. The constraints know only the released formats, and then stand aside.
    has_own_rules = models.BooleanField(default=False, editable=False)

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        self.has_own_rules = Library.current().has_own_rules
        super().save(**kwargs)

    def validate_constraints(self, exclude: Collection[str] | None = None) -> None:
        self.has_own_rules = Library.current().has_own_rules
        super().validate_constraints(exclude)


class Card(Ruled, BaseCard):
    shape = BATTLE
    searched = (*BaseCard.searched, "lore", "upgrade_name", "upgrade_description")
    #: Set by a form that brings its own effects and checks them itself, so the saved ones do not count.
    effects_come_from_form = False
    #: That form's effects for the card itself, which a partial upgrade may inherit.
    effects_in_form: Effects = ()

    lore = models.TextField(blank=True, help_text="Story text, apart from the rules.")
    cost = models.IntegerField(help_text="Energy to play it.")
    type = Constant(max_length=limits.KEY, choices=choices(CARD_TYPES))
    rarity = Constant(max_length=limits.KEY, choices=choices(RARITIES))
    target = models.CharField(max_length=20, choices=choices(TARGETS))
    upgrade_name = models.CharField("name", max_length=limits.NAME, blank=True)
    upgrade_description = models.TextField("description", blank=True)
    upgrade_cost = models.IntegerField("cost", null=True, blank=True)
    upgrade_rarity = Constant("rarity", max_length=limits.KEY, choices=choices(RARITIES), blank=True)
    #: The values of the rulebook's own fields, by key.
    fields = models.JSONField(default=dict, blank=True, editable=False)
    #: Set for a partial upgrade, whose blank columns then stay as the card has them: what else it changes, by key.
    #: It has `"effects": []` if the upgrade takes every effect away.
    upgrade_fields = models.JSONField(null=True, blank=True, editable=False)

    objects: ClassVar[Any] = BattleCardQuerySet.as_manager()  # type: ignore[assignment]

    class Meta(BaseCard.Meta):
        verbose_name = "battle card"
        constraints = [
            models.CheckConstraint(name="card_named", condition=named() & (_OWN_RULES | ~Q(texture_path=""))),
            models.CheckConstraint(name="card_cost", condition=_OWN_RULES | within("cost", 0)),
            models.CheckConstraint(
                name="card_upgrade_cost", condition=_OWN_RULES | Q(upgrade_cost=None) | within("upgrade_cost", 0)
            ),
            models.CheckConstraint(
                name="card_choices",
                condition=Q(target__in=TARGETS)
                & (_OWN_RULES | Q(type__in=CARD_TYPES, rarity__in=RARITIES, upgrade_rarity__in=("", *RARITIES))),
            ),
        ]

    def problems(self) -> Iterator[Problem]:
        if self.pk and not self.effects_come_from_form:
            return super().problems()
        found = self.shape.validate(self.define(self.row()), Library.current().rulebook)
        found = (problem for problem in found if "effects" not in problem.path)
        if self.effects_come_from_form:  # That form checks the rulebook's own fields too, each at its input.
            return (problem for problem in found if not _is_in_own_field(problem.path))
        return found

    @property
    def has_upgrade(self) -> bool:
        """Whether the row holds an upgrade. A partial one may have no name of its own."""
        return bool(self.upgrade_name) or self.upgrade_fields is not None

    @property
    def definition(self) -> CardDefinition:
        effects = list(self.effects.all()) if self.pk else []
        own = tuple(effect.definition for effect in effects if not effect.in_upgrade)
        upgraded = tuple(effect.definition for effect in effects if effect.in_upgrade)
        return self.define(self.row(), own, upgraded)

    @classmethod
    def column_for(cls, path: Location) -> str | None:
        if _is_in_own_field(path):  # Its key may happen to be a column's name, such as "draft".
            return None
        return "upgrade_name" if path == ("upgrade",) else super().column_for(path)

    @classmethod
    def define(cls, row: Mapping[str, Any], effects: Effects = (), upgrade_effects: Effects = ()) -> CardDefinition:
        return CardDefinition(
            **{each.field.attribute: each.value(row) for each in cls.mapped()},
            effects=effects,
            upgrade=_upgrade_in(row, upgrade_effects),
            fields=_values(row.get("fields")),
        )

    @classmethod
    def values_for(cls, card: CardDefinition) -> dict[str, Any]:
        values = super().values_for(card) | _NO_UPGRADE | {"fields": card.fields.to_json(), "upgrade_fields": None}
        if upgrade := card.upgrade:
            given = {column: getattr(upgrade, column.removeprefix("upgrade_")) for column in _NO_UPGRADE}
            values |= {column: value for column, value in given.items() if value is not None}
            if upgrade.is_partial:
                changed = upgrade.fields.to_json()
                if upgrade.effects == ():
                    changed["effects"] = []
                values["upgrade_fields"] = changed
        return values

    @classmethod
    def read(cls, rows: CardQuerySet) -> Iterator[Stored]:
        columns = cls.columns()
        ordering = (*(rows.query.order_by or cls._meta.ordering or ()), "pk", "effects__position", "effects__pk")
        joined = rows.order_by(*ordering).values_list(*columns, *(f"effects__{name}" for name in _EFFECT_COLUMNS))
        for _, lines in groupby(joined, itemgetter(0)):
            own: list[EffectDefinition] = []
            upgraded: list[EffectDefinition] = []
            for line in lines:
                in_upgrade, effect_type, value, duration, params = line[len(columns) :]
                if effect_type is not None:
                    effect = EffectDefinition(effect_type, value, duration, _values(params))
                    side = upgraded if in_upgrade else own
                    side.append(effect)
            row = dict(zip(columns, line, strict=False))
            yield cls.stored_from(row, cls.define(row, tuple(own), tuple(upgraded)))

    @classmethod
    def write(cls, cards: Sequence[Stored]) -> list[int]:
        own_rules = Library.current().has_own_rules
        rows = [cls.row_for(stored) for stored in cards]
        for row in rows:
            row["has_own_rules"] = own_rules
            for column in ("fields", "upgrade_fields"):
                row[column] = _json_column(row[column])
        pks = cls.write_rows(cards, rows)
        with connection.cursor() as cursor:  # The ORM would load every row to send its signal.
            saved = integers(stored.pk for stored in cards if stored.pk).sql
            cursor.execute(f"DELETE FROM {Effect._meta.db_table} WHERE card_id IN ({saved})")
        effects = []
        for pk, stored in zip(pks, cards, strict=True):
            upgrade_effects = stored.card.upgrade.effects if stored.card.upgrade else None
            for in_upgrade, side in ((False, stored.card.effects), (True, upgrade_effects)):
                for position, effect in enumerate(side or ()):
                    params = _json_column(effect.params.to_json())
                    effects.append(
                        (pk, position, own_rules, in_upgrade, effect.type, effect.value, effect.duration, params)
                    )
        insert(Effect, ("card_id", "position", "has_own_rules", *_EFFECT_COLUMNS), effects)
        return pks


def _is_in_own_field(path: Location) -> bool:
    """Whether the place is kept in `fields` or `upgrade_fields`."""
    if path[:1] == ("upgrade",):
        return len(path) > 1 and path[1] not in UPGRADE_KEYS
    return bool(path) and path[0] not in KEYS


def _upgrade_in(row: Mapping[str, Any], effects: Effects) -> UpgradeDefinition | None:
    columns = {column: row[column] for column in _NO_UPGRADE}
    name, description, cost, rarity = columns.values()
    if (others := row.get("upgrade_fields")) is None:
        has_upgrade = effects or columns != _NO_UPGRADE
        return UpgradeDefinition(name, description, cost, rarity, effects) if has_upgrade else None
    changes_effects = effects or "effects" in others
    fields = _values({key: value for key, value in others.items() if key != "effects"})
    return UpgradeDefinition(
        name or None, description or None, cost, rarity or None, effects if changes_effects else None, fields
    )


def _values(column: Mapping[str, Any] | None) -> Values:
    return Values(column) if column else NO_VALUES


def _json_column(data: Mapping[str, Any] | None) -> str | None:
    if data is None:
        return None
    return json.dumps(data) if data else "{}"


def _types_with(*rules: Duration) -> list[str]:
    return [name for name, kind in EFFECTS.items() if kind.duration in rules]


class Effect(Ruled):
    card = models.ForeignKey(Card, models.CASCADE, related_name="effects")
    in_upgrade = models.BooleanField(default=False, editable=False)
    # Not unique within a card: that would refuse swapping two effects.
    position = Position(blank=True)
    # No default: the admin drops a new row whose values all equal their defaults.
    type = Constant(max_length=limits.KEY, choices=choices(EFFECTS))
    value = models.IntegerField()
    duration = models.IntegerField(default=0, blank=True, help_text="In turns.")
    #: The values of its type's parameters, by key.
    params = models.JSONField(default=dict, blank=True, editable=False)

    objects: ClassVar[Any] = RuledQuerySet.as_manager()

    class Meta:
        ordering = ("in_upgrade", "position", "pk")
        default_permissions = ()
        constraints = [
            models.CheckConstraint(name="effect_value", condition=_OWN_RULES | within("value", 1)),
            models.CheckConstraint(
                name="effect_duration",
                condition=(_OWN_RULES & within("duration", 0))
                | Q(type__in=_types_with(Duration.NEVER, Duration.OPTIONAL), duration=0)
                | Q(within("duration", 1), type__in=_types_with(Duration.ALWAYS, Duration.OPTIONAL)),
            ),
        ]

    def __str__(self) -> str:
        return str(self.definition)

    def clean(self) -> None:
        card = getattr(self, "card", None)
        problems = validate_effect(self.definition, Library.current().rulebook, card and self._target_on(card))
        errors = {}
        for problem in problems:
            if not problem.is_error:
                continue
            if problem.path[0] in EFFECT_KEYS:
                errors[str(problem.path[0])] = field_message(problem)
            elif not (card and card.effects_come_from_form):  # A parameter has no column, but has an input there.
                errors[NON_FIELD_ERRORS] = str(problem)
        if card and card.pk and not card.effects_come_from_form:
            siblings = self.peers().exclude(pk=self.pk)
            if fault := list_fault([*siblings, self], "effect", limits.EFFECTS):
                errors["card"] = field_message(Problem(fault))
            elif self.in_upgrade and not card.has_upgrade:
                errors["card"] = "This card has no upgrade."
        if errors:
            raise ValidationError(errors)

    @property
    def definition(self) -> EffectDefinition:
        return EffectDefinition(self.type, self.value, self.duration, _values(self.params))

    def _target_on(self, card: Card) -> str:
        """The target of the side that this effect is on: the card's, unless a partial upgrade has its own."""
        changed = card.upgrade_fields if self.in_upgrade else None
        return str((changed or {}).get("target") or card.target)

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

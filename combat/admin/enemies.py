from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from cards.library.rulebook import CardReference, rulebook_for
from cards.library.values import unix_lines
from cards.models import Card
from cards.models.rows import sentence
from combat.engine.declarations import MOVES
from combat.models import Enemy, EnemyMove
from combat.models.checking import fight_rules
from combat.models.enemies import summon_fault, summoned_fault

from .moves.effects import NEW_ROW, EffectRow, blank_parameters, offered_types
from .moves.forms import MoveForm
from .moves.statuses import AdminWithStatuses, FormWithStatuses
from .rows import CountedRows, RowsInline

MOST_SUGGESTED_CARDS = 2_000


class Moves(CountedRows):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.rules = fight_rules()
        self.form_kwargs = {"rules": self.rules}

    def fault(self, rows: list[dict[str, Any]]) -> str | None:
        fault = MOVES.fault(rows)
        return fault and f"this enemy {fault}"

    def clean(self) -> None:
        ids = {self.instance.key, *Enemy.objects.exclude(pk=self.instance.pk).values_list("key", flat=True)}
        for form in self.rows:
            if not form.errors and (fault := summon_fault(form.instance, self.rules, ids)):
                form.add_error("script", sentence(fault))
        super().clean()

    def page_parts(self) -> dict[str, Any]:
        """What the page's script makes new rows from."""
        kinds = rulebook_for(self.rules).effects.values()
        names_cards = any(isinstance(field, CardReference) for kind in kinds for field in kind.params)
        return {
            "move": MoveForm(prefix=NEW_ROW, rules=self.rules),
            "effect": EffectRow(prefix=NEW_ROW, rules=self.rules),
            "parameters": blank_parameters(self.rules).items(),
            "types": offered_types(self.rules),
            "card_ids": Card.objects.values_list("game_id", flat=True)[:MOST_SUGGESTED_CARDS] if names_cards else (),
        }


class MoveInline(RowsInline):
    model = EnemyMove
    form = MoveForm  # type: ignore[assignment]
    fields = ("name",)
    formset = Moves
    template = "admin/combat/moves/list.html"


class EnemyForm(FormWithStatuses):
    def clean_guesses(self) -> str:
        return unix_lines(self.cleaned_data["guesses"])

    def clean(self) -> None:
        old_id = self.saved.card.id if self.saved else None
        if old_id and self.cleaned_data.get("key", old_id) != old_id:
            summoners = Enemy.summoners(self.rules, without={self.instance.pk}).get(old_id)
            if summoners:
                self.add_error("key", sentence(f"this enemy {summoned_fault(summoners)}"))
        super().clean()


class TierFilter(admin.AllValuesFieldListFilter):
    def choices(self, changelist: Any) -> Iterator[Any]:
        """The stock filter would offer the blank tier as a link without any text."""
        for choice in super().choices(changelist):
            text = str(choice["display"])
            is_blank = not text or text.startswith(" (")  # "Show counts" adds a number in brackets.
            yield {**choice, "display": f"No tier{text}" if is_blank else text}


@admin.register(Enemy)
class EnemyAdmin(AdminWithStatuses):
    form = EnemyForm
    fields = (
        "name",
        "key",
        "tier",
        "description",
        "approximate",
        "guesses",
        ("health", "most_health"),
        "armour",
        "order",
        "opened_as",
    )
    inlines = [MoveInline]
    change_form_template = "admin/combat/enemy_form.html"
    list_display = ("__str__", "key", "tier", "health_range", "armour", "order", "move_list")
    list_filter = ("approximate", ("tier", TierFilter))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related("moves")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """An enemy that is summoned is protected, like one that is in an encounter."""
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        summoners = Enemy.summoners(fight_rules(), without={enemy.pk for enemy in objs})
        summoned = [f"{enemy.name} is summoned by {who}" for enemy in objs for who in summoners.get(enemy.key, ())]
        return deleted, counts, permissions, [*protected, *summoned]

    @admin.display(description="health", ordering="health")
    def health_range(self, enemy: Enemy) -> str:
        return f"{enemy.health} to {enemy.most_health}" if enemy.most_health else str(enemy.health)

    @admin.display(description="moves")
    def move_list(self, enemy: Enemy) -> str:
        return ", ".join(move.name or str(move).replace("_", " ").capitalize() for move in enemy.moves.all())

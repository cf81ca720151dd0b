from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from combat.engine.declarations import MOVES
from combat.models import Enemy, EnemyMove

from .base import ContentAdmin
from .rows import CountedRows, RowsInline


class Moves(CountedRows):
    def fault(self, rows: list[dict[str, Any]]) -> str | None:
        fault = MOVES.fault(rows)
        return fault and f"this enemy {fault}"


class MoveInline(RowsInline):
    model = EnemyMove
    fields = ("type", "value", "duration", "weight")
    formset = Moves
    classes = ["reorderable"]
    verbose_name_plural = "moves, in order (an enemy without any does nothing)"


@admin.register(Enemy)
class EnemyAdmin(ContentAdmin):
    fields = ("name", "key", "health", "armour", "order", "approximate", "opened_as")
    inlines = [MoveInline]
    list_display = ("__str__", "key", "health", "armour", "order", "move_list")
    list_filter = ("approximate",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related("moves")

    @admin.display(description="moves")
    def move_list(self, enemy: Enemy) -> str:
        return ", ".join(str(move).replace("_", " ").capitalize() for move in enemy.moves.all())

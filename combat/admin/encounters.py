from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse

from combat.engine.battle.positions import RULE_KEYS
from combat.engine.battle.setup import MOST_ENEMIES
from combat.models import Encounter, EncounterEnemy
from combat.models.encounters import lineup_fault, with_decks_and_enemies

from . import examples, live
from .base import RulesetAdmin
from .moves.statuses import AdminWithStatuses
from .rows import CountedRows, RowsInline


class Lineup(CountedRows):
    def fault(self, rows: list[dict[str, Any]]) -> str | None:
        return lineup_fault(len(rows))


class LineupInline(RowsInline):
    model = EncounterEnemy
    formset = Lineup
    classes = ["reorderable"]
    max_num = MOST_ENEMIES
    verbose_name, verbose_name_plural = "enemy", "enemies, in the order that they act"


@admin.register(Encounter)
class EncounterAdmin(RulesetAdmin, AdminWithStatuses):
    list_display = ("name", "key", "ruleset", "deck", "against")

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("worth/", guarded(live.answer), name="combat_live_worth"),
            path("examples/add/", guarded(examples.game_view), name="combat_example_game"),
            path("examples/delete/", guarded(examples.remove_view), name="combat_remove_examples"),
            *super().get_urls(),
        ]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        ruleset = self.ruleset(request, obj)
        rules = RULE_KEYS if ruleset == "battle" else ()
        return ["name", "key", "ruleset", "description", *Encounter.deck_fields(ruleset), *rules, "opened_as"]

    def statuses_heading(self, request: HttpRequest, obj: Any) -> str | None:
        return "The player’s starting statuses" if self.ruleset(request, obj) == "battle" else None

    def get_inlines(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [LineupInline] if self.ruleset(request, obj) == "battle" else []

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return with_decks_and_enemies(super().get_queryset(request))

    def view_on_site(self, encounter: Encounter) -> str:
        return f"{reverse('combat:lobby')}#encounter-{encounter.pk}"

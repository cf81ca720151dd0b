"""The battle cards' list and form, which follow the library's rulebook."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Expression
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.html import format_html

from cards.library.definitions import label
from cards.models import Card, Library
from cards.models.battle import rarity_order

from .cards import BaseCardAdmin
from .effects import EffectInline, UpgradeEffectInline, effect_rules
from .filters import EffectFilter, ViewFilter, WarningFilter
from .own_fields.card_form import UPGRADE_COLUMNS
from .own_fields.card_form import BattleCardForm as BattleCardForm
from .own_fields.filters import ConstantFilter, field_filters
from .own_fields.game_form import lacking_inputs
from .preview import unsimulated
from .sets.actions import write_descriptions
from .sets.filters import SetFilter

_SUGGESTIONS = 20
_UPGRADE_LINES = (("upgrade_name", "upgrade_cost", "upgrade_rarity"), "upgrade_description")
#: What stands for a column on a read-only page, where Django would show only the column's own choices.
_READ_ONLY = {"type": "type_", "rarity": "rarity_", "upgrade_rarity": "upgrade_rarity_"}


class _RarityOrder(Expression):
    """Sorts as the rulebook orders the rarities at the moment of the query."""

    def resolve_expression(self, *args: Any, **kwargs: Any) -> Any:
        return rarity_order(Library.current().rulebook.rarities).resolve_expression(*args, **kwargs)


@admin.register(Card)
class CardAdmin(BaseCardAdmin):
    form = BattleCardForm
    actions = (*BaseCardAdmin.actions, write_descriptions)
    card_fields = (("cost", "type", "rarity", "target"),)
    #: What `?o=` counts by. The table chooses its own columns.
    list_display = ("name", "game_id", "cost", "type_", "rarity_", "target", "effect_summary", "status")
    list_filter = (
        ViewFilter,
        WarningFilter,
        SetFilter,
        ("type", ConstantFilter),
        ("rarity", ConstantFilter),
        "target",
        "cost",
        EffectFilter,
        "draft",
    )

    def own_views(self) -> dict[str, Any]:
        return super().own_views() | {"ids": lambda request: self.ids_view(request)}

    # The list

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("effects")

    def get_list_filter(self, request: HttpRequest) -> Any:
        rulebook = Library.current().rulebook
        lacking = lacking_inputs(rulebook.layout)
        own = (each for each in self.list_filter if _filtered_column(each) not in lacking)
        return (*own, *field_filters(rulebook))

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        rulebook = Library.current().rulebook
        for row in changelist.result_list:
            row.unsimulated = [] if rulebook.is_format else unsimulated(row.definition, rulebook)
        return changelist

    @admin.display(description="", empty_value="")
    def status(self, row: Any) -> str:
        if not row.unsimulated:
            return super().status(row)
        badge = '<span class="badge" title="The playtest and the lab do not know {}">not simulated</span> {}'
        return format_html(badge, ", ".join(row.unsimulated), super().status(row))

    @admin.display(description="type", ordering="type")
    def type_(self, card: Card) -> str:
        return label(card.type)

    @admin.display(description="rarity", ordering=_RarityOrder())
    def rarity_(self, card: Card) -> str:
        return label(card.rarity)

    @admin.display(description="rarity")
    def upgrade_rarity_(self, card: Card) -> str:
        return label(card.upgrade_rarity) or "-"

    @admin.display(description="effects")
    def effect_summary(self, card: Card) -> str:
        return "; ".join(map(str, card.definition.effects))

    # The form

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        rulebook = Library.current().rulebook
        lacking = lacking_inputs(rulebook.layout)
        hidden = {"Text": "description" in lacking and not rulebook.has("lore"), "Artwork": "texture_path" in lacking}
        fieldsets = [
            (name, options | {"classes": ("hidden",)} if hidden.get(name) else options)
            for name, options in super().get_fieldsets(request, obj)
        ]
        if obj is None or self.has_change_permission(request):
            return fieldsets
        return [(name, options | {"fields": _read_only(options["fields"], lacking)}) for name, options in fieldsets]

    def text_fieldsets(self, request: HttpRequest) -> list[Any]:
        text = ("Text", {"fields": ("description", "lore") if _shows(request, "lore") else ("description",)})
        upgrade = ("Upgrade", {"fields": _UPGRADE_LINES, "classes": ("upgrade",)})
        return [text, upgrade] if _shows(request, "upgrade") else [text]

    def get_inlines(self, request: HttpRequest, obj: Any) -> Any:
        return (EffectInline, UpgradeEffectInline) if _shows(request, "upgrade") else (EffectInline,)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context["effect_rules"] = effect_rules(Library.current().rulebook)
        return super().render_change_form(request, context, *args, **kwargs)

    def ids_view(self, request: HttpRequest) -> HttpResponse:
        """Suggestions for an input that takes a card's id."""
        if not (self.has_view_permission(request) or self.has_add_permission(request)):
            raise PermissionDenied
        found = Card.objects.search(request.GET.get("q", ""), among=("game_id", "name"))
        return JsonResponse({"cards": list(found.values_list("game_id", "name")[:_SUGGESTIONS])})


def _filtered_column(list_filter: object) -> object:
    """The column that an entry of `list_filter` names, alone or beside its class. A bare class stands for itself."""
    if isinstance(list_filter, tuple):
        column, _ = list_filter
        return column
    return list_filter


def _read_only(names: Any, lacking: set[str]) -> Any:
    """A fieldset's nested names as a viewer's page has them, less what the game lacks and any line left empty."""
    if isinstance(names, str):
        return _READ_ONLY.get(names, names)
    return tuple(filter(None, (_read_only(each, lacking) for each in names if each not in lacking)))


def _shows(request: HttpRequest, part: str) -> bool:
    """Whether the form has inputs for the lore or the upgrade.

    One that was filled in before the rulebook dropped that part keeps them, so that its text is not lost.
    """
    names = ("lore",) if part == "lore" else (*UPGRADE_COLUMNS, "upgrade_effects-0-type")
    typed = any(request.POST.get(name) for name in names)
    return typed or Library.current().rulebook.has(part)

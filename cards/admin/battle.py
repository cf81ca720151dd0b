from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from cards.library import Format
from cards.library.effects import EFFECTS
from cards.models import Card, Library
from cards.models.battle import RARITY_ORDER

from .cards import BaseCardAdmin
from .effects import EffectInline, UpgradeEffectInline
from .filters import EffectFilter, ViewFilter, WarningFilter
from .forms import CardForm

_UPGRADE = ("upgrade_name", "upgrade_cost", "upgrade_rarity", "upgrade_description")


class BattleCardForm(CardForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "texture_path" in self.fields:  # Optional in the other rulesets.
            self.fields["texture_path"].required = True


@admin.register(Card)
class CardAdmin(BaseCardAdmin):
    form = BattleCardForm
    card_fields = (("cost", "type", "rarity", "target"),)
    list_display = ("name", "game_id", "cost", "type", "rarity_", "target", "effect_summary", "status")
    list_filter = (ViewFilter, WarningFilter, "type", "rarity", "target", "cost", EffectFilter, "draft")

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("effects")

    @admin.display(description="rarity", ordering=RARITY_ORDER)
    def rarity_(self, card: Card) -> str:
        return card.get_rarity_display()

    @admin.display(description="effects")
    def effect_summary(self, card: Card) -> str:
        return "; ".join(map(str, card.definition.effects))

    def text_fieldsets(self, request: HttpRequest) -> list[Any]:
        if not _shows_extended(request):
            return super().text_fieldsets(request)
        return [
            ("Text", {"fields": ("description", "lore")}),
            ("Upgrade", {"fields": (_UPGRADE[:3], _UPGRADE[3]), "classes": ("upgrade",)}),
        ]

    def get_inlines(self, request: HttpRequest, obj: Any) -> Any:
        return (EffectInline, UpgradeEffectInline) if _shows_extended(request) else (EffectInline,)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        format = Library.current().card_format
        context["durations"] = {name: kind.duration_in(format).value for name, kind in EFFECTS.items()}
        return super().render_change_form(request, context, *args, **kwargs)


def _shows_extended(request: HttpRequest) -> bool:
    """Also for a form that was filled in before the library went back to base, so that its text is not dropped."""
    typed = any(request.POST.get(name) for name in ("lore", *_UPGRADE))
    return typed or Library.current().format == Format.EXTENDED

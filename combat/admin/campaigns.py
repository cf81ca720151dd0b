from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelectMultiple
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html, format_html_join

from cards.models import Card, Reference
from combat.models import Campaign, Deck, PoolEntry
from combat.models.campaigns import CampaignDocument, spell_floor

from . import campaign_reports
from .base import ContentAdmin, ContentForm
from .campaign_inputs import FloorsField, OddsField
from .rows import DELETED_CHOICE


class CampaignForm(ContentForm):
    rarity_odds = OddsField(
        label="Odds",
        required=False,
        help_text="How often each rarity is offered, and never if blank. With all blank, every card is as likely.",
    )
    rewards = forms.ModelMultipleChoiceField(
        Card.objects.all(),
        required=False,
        widget=AutocompleteSelectMultiple(PoolEntry._meta.get_field("card"), admin.site),
        help_text="The cards that can be offered. Leave it empty for every published card but statuses and curses.",
        error_messages={"invalid_choice": DELETED_CHOICE.format(noun="card")},
    )
    floor_list = FloorsField(label="Floors", help_text="Each floor draws one of its encounters, by weight.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if isinstance(deck := self.fields.get("deck"), forms.ModelChoiceField):
            deck.queryset = Deck.objects.filter(ruleset="battle")
            deck.error_messages["invalid_choice"] = DELETED_CHOICE.format(noun="deck")
        if self.saved:
            data = self.saved.card.data
            self.initial["rarity_odds"] = [(line["rarity"], line["weight"]) for line in data["odds"]]
            self.initial["rewards"] = [card.pk for card in data["rewards"]]
            self.initial["floor_list"] = FloorsField.text_of(data["floors"])

    def clean_rewards(self) -> list[Reference]:
        """References to the chosen cards. Those that the campaign already had keep their order, and come first."""
        cards = {card.pk: Reference("battle", card.game_id, card.pk) for card in self.cleaned_data["rewards"]}
        return [cards[pk] for pk in dict.fromkeys([*self.initial.get("rewards", ()), *cards]) if pk in cards]


@admin.register(Campaign)
class CampaignAdmin(ContentAdmin):
    form = CampaignForm
    list_display = ("name", "key", "deck", "length", "health", "actions_for")
    list_select_related = ("deck",)
    change_form_template = "admin/combat/campaign/form.html"

    def get_urls(self) -> list[URLPattern]:
        start = self.admin_site.admin_view(campaign_reports.start_view)
        return [path("<int:pk>/report/add/", start, name="combat_campaign_report"), *super().get_urls()]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        head = ["name", "key", "description", "deck", "health"]
        if obj and not self.has_change_permission(request, obj):
            return [*head, "odds_to_read", "rewards_to_read", "floors_to_read"]
        return [*head, "rarity_odds", "rewards", "floor_list", "opened_as"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [name for name in self.get_fields(request, obj) if name.endswith("_to_read")]

    def save_model(self, request: HttpRequest, obj: Campaign, form: Any, change: bool) -> None:
        typed, deck = form.cleaned_data, Reference("deck", obj.deck.key, obj.deck_id)
        data = {"deck": deck, "odds": typed["rarity_odds"], "rewards": typed["rewards"], "floors": typed["floor_list"]}
        row, pools = Campaign.rows_for(CampaignDocument(data))
        obj.odds, obj.floors = row.odds, row.floors
        super().save_model(request, obj, form, change)
        Campaign.replace_children({obj.pk: pools})

    @admin.display(description="floors")
    def length(self, campaign: Campaign) -> int:
        return len(campaign.floors)

    @admin.display(description="")
    def actions_for(self, campaign: Campaign) -> str:
        return format_html('<a href="{}">Play</a>', self.view_on_site(campaign))

    @admin.display(description="odds")
    def odds_to_read(self, campaign: Campaign) -> str:
        return ", ".join(f"{line['rarity']} {line['weight']}" for line in campaign.odds) or "Every card is as likely"

    @admin.display(description="rewards")
    def rewards_to_read(self, campaign: Campaign) -> str:
        return ", ".join(campaign.to_json()["rewards"]) or "Every published card but statuses and curses"

    @admin.display(description="floors")
    def floors_to_read(self, campaign: Campaign) -> str:
        floors = enumerate(map(spell_floor, campaign.to_json()["floors"]), 1)
        return format_html_join("", "{}. {}<br>", floors)

    def view_on_site(self, campaign: Campaign) -> str:
        return f"{reverse('combat:lobby')}#campaign-{campaign.pk}"

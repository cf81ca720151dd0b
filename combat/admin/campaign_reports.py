"""Starting a report of a campaign's runs. It is kept, cancelled and listed as a balance report is."""

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse

from cards.admin.pages import permission, require
from combat.engine import RULESETS
from combat.models import BalanceReport, Campaign
from combat.reports.campaigns import GAMES, CampaignStudy

from .starting import MOST_GAMES, seed_field, start_report


class RunsForm(forms.Form):
    bot = forms.ChoiceField(
        choices=[(name, name) for name in RULESETS["battle"].bots], initial="greedy", help_text="Who plays the fights."
    )
    games = forms.IntegerField(
        label="Runs",
        min_value=1,
        max_value=MOST_GAMES,
        initial=GAMES,
        help_text="Four times as many make the intervals half as wide.",
    )
    seed = seed_field()


def start_view(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, permission("add", BalanceReport))
    campaign = get_object_or_404(Campaign, pk=pk)
    form = RunsForm(request.POST if request.method == "POST" else None)

    def study() -> CampaignStudy:
        return CampaignStudy(campaign.key, **form.cleaned_data)

    if started := start_report(request, form, study, campaign=campaign.key):
        return started
    BalanceReport.objects.fail_silent()
    reports = BalanceReport.objects.defer("result")
    context = {
        "title": f"Have bots run {campaign}",
        "campaign": campaign,
        "form": form,
        "busy": reports.running().first(),
        "earlier": reports.filter(campaign=campaign.key)[:10],
    }
    return TemplateResponse(request, "admin/combat/campaign/start.html", admin.site.each_context(request) | context)

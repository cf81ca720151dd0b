"""Starting a report of a campaign's runs. It is kept, cancelled and listed as a balance report is."""

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse

from cards.admin.pages import permission, require
from cards.library.problems import Refused
from cards.models.rows import sentence
from combat.engine import RULESETS
from combat.engine.streams import MAX_SEED
from combat.models import BalanceReport, Campaign
from combat.reports import running
from combat.reports.campaigns import GAMES, CampaignStudy

#: More than this is a job for the command line.
MOST_GAMES = 100_000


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
    seed = forms.IntegerField(
        min_value=0, max_value=MAX_SEED, initial=0, help_text="The same seed gives the same numbers."
    )


def start_view(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, permission("add", BalanceReport))
    campaign = get_object_or_404(Campaign, pk=pk)
    form = RunsForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            study = CampaignStudy(campaign.key, **form.cleaned_data)
            report = running.start(study, request.user, campaign=campaign.key)
        except Refused as refusal:
            form.add_error(None, sentence(str(refusal)))
        else:
            return redirect("admin:combat_balancereport_change", report.pk)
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

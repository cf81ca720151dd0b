"""Balance reports: start one, watch it, cancel it, read it."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from cards.library.problems import Refused
from cards.library.shapes import SHAPES
from cards.models import Release
from cards.models.rows import sentence
from cards.store.releases import find_release
from combat.balance.benches import BENCHES
from combat.models import BalanceReport
from combat.models.reports import Status
from combat.reports.fight_logs import NoSuchFight, refuse_while_compiling

from . import edit_trials, proposals, tuning
from .base import RulesetFilter
from .lab_forms import CombosForm, GridForm, QuestionForm, ReportForm
from .lab_questions import QUESTIONS
from .starting import MOST_GAMES as MOST_GAMES
from .starting import REPORT_PAGE, start_report


@admin.register(BalanceReport)
class ReportAdmin(admin.ModelAdmin[BalanceReport]):
    list_display = ("__str__", "status", "summary", "author", "created_at")
    list_filter = ("question", RulesetFilter, "status")
    change_list_template = "admin/combat/balancereport/list.html"

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("edit/", guard(edit_trials.answer), name="combat_edit_trial"),
            path("fight/", guard(edit_trials.fight), name="combat_edit_fight"),
            path("proposal/<int:pk>/<int:row_pk>/", guard(proposals.verdict), name="combat_proposal_verdict"),
            path("proposal/<int:pk>/play/", guard(proposals.playtest), name="combat_proposal_playtest"),
            path("tune/add/", guard(tuning.start_view), name="combat_tuning"),
            path("<int:pk>/apply/", guard(tuning.apply_view), name="combat_tuning_apply"),
            path("combos/add/", guard(self.ask_view), {"form_class": CombosForm}, name="combat_combos"),
            path("decks/add/", guard(self.ask_view), {"form_class": GridForm}, name="combat_grid"),
            path("<int:pk>/watch/<slug:part>/<int:index>/", guard(self.watch_view), name="combat_balancereport_watch"),
            path("<int:pk>/cancel/", guard(require_POST(self.cancel_view)), name="combat_balancereport_cancel"),
            path("<int:pk>/report.json", guard(self.json_view), name="combat_balancereport_json"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> Any:
        BalanceReport.objects.fail_silent()
        return super().get_queryset(request).defer("result")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        rulesets = {name: SHAPES[name].label for name in BENCHES}
        context = {"title": "Balance reports", "rulesets": rulesets, "questions": QUESTIONS.values()}
        return super().changelist_view(request, context | (extra_context or {}))

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        ruleset = request.GET.get("ruleset", "battle")
        release = request.GET.get("release") or None
        if ruleset not in BENCHES or (release and release not in Release.objects.values_list("name", flat=True)):
            raise Http404
        form = ReportForm(ruleset, request.POST if request.method == "POST" else None, find_release(release or ""))
        if started := start_report(request, form, form.study):
            return started
        what = f"{SHAPES[ruleset].label} cards" + (f" changed in {release}" if release else "")
        busy = self.get_queryset(request).running().first()
        return self.page(request, "start", title=f"Weigh the {what}", form=form, release=release, busy=busy)

    def ask_view(self, request: HttpRequest, form_class: type[QuestionForm]) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        if (ruleset := request.GET.get("ruleset", "battle")) not in BENCHES:
            raise Http404
        form = form_class(ruleset, request.POST if request.method == "POST" else None, request.GET)
        if started := start_report(request, form, form.study):
            return started
        return self.page(request, "ask", title=form.title, form=form, busy=self.get_queryset(request).running().first())

    def watch_view(self, request: HttpRequest, pk: int, part: str, index: int) -> HttpResponse:
        report = self.report(request, str(pk))
        watch = QUESTIONS[report.question].watch
        if not (report.result and watch):
            raise Http404
        try:
            refuse_while_compiling()
            context = watch(report.result, part, index)
        except NoSuchFight as error:
            raise Http404 from error
        except Refused as refusal:
            context = {"title": "A fight", "problem": sentence(f"this fight cannot be played: {refusal}")}
        return self.page(request, "watch", report=report, **context)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        report = self.report(request, unquote(object_id))
        if request.headers.get("HX-Request") and report.status != Status.RUNNING:
            return HttpResponse(headers={"HX-Refresh": "true"})
        pages = QUESTIONS[report.question]
        return self.page(
            request,
            pages.template,
            title=str(report),
            report=report,
            result=report.result,
            chart=report.result and pages.present(report.result, report),
            may_add=self.has_add_permission(request),
            may_cancel=self.has_change_permission(request, report),
            may_delete=self.has_delete_permission(request, report),
        )

    def cancel_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        report = self.report(request, str(pk))
        if not self.has_change_permission(request, report):
            raise PermissionDenied
        if not BalanceReport.objects.filter(pk=pk).end(Status.CANCELLED, error=f"Cancelled by {request.user}."):
            messages.info(request, "It had already ended.")
        return redirect(REPORT_PAGE, pk)

    def json_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        report = self.report(request, str(pk))
        if not (result := report.result):
            raise Http404
        headers = {"Content-Disposition": f'attachment; filename="{report.question}-{pk}.json"'}
        return JsonResponse(result, json_dumps_params={"indent": 2}, headers=headers)

    def report(self, request: HttpRequest, pk: str) -> BalanceReport:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (report := self.get_object(request, pk)):
            raise Http404
        return report

    def page(self, request: HttpRequest, name: str, **context: Any) -> HttpResponse:
        context |= self.admin_site.each_context(request) | {"opts": self.opts}
        return TemplateResponse(request, f"admin/combat/balancereport/{name}.html", context)

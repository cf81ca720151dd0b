"""History: every change, one card's versions, deleted cards, and the ways back."""

from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path

from cards.models import MODELS, BaseCard, Change, Snapshot, Source
from cards.store.history import plan_restore, plan_undo, versions, when, who_and_when

from .pages import admin_url, confirm_plan, page, permission, require


def _snapshots_page(
    request: HttpRequest, model: type[BaseCard], snapshots: Any, title: str, **context: Any
) -> HttpResponse:
    require(request, permission("view", model))
    shown = Paginator(snapshots, 50).get_page(request.GET.get("page"))
    now = {stored.pk: stored for stored in model.objects.among(s.card_pk for s in shown).stored()}
    rows = [
        {
            "snapshot": snapshot,
            "current": now.pop(snapshot.card_pk, None) == snapshot.edit.latest,
            "history_url": admin_url(model, "history", snapshot.card_pk),
        }
        for snapshot in shown
    ]
    may_edit = request.user.has_perm(permission("change", model))
    return page(request, model, "history.html", title, rows=rows, shown=shown, may_edit=may_edit, **context)


def card_history_view(request: HttpRequest, model: type[BaseCard], object_id: str) -> HttpResponse:
    """By primary key alone, so that a deleted card has a history too."""
    require(request, permission("view", model))
    pk = int(object_id) if object_id.isdecimal() and len(object_id) < 19 else 0
    snapshots, card = versions(model.shape.ruleset, pk), model.objects.filter(pk=pk).first()
    if not (named := card or snapshots.first()):
        raise Http404
    return _snapshots_page(request, model, snapshots, f"History of {named}", card=card)


def deleted_view(request: HttpRequest, model: type[BaseCard]) -> HttpResponse:
    gone = Snapshot.objects.filter(change__ruleset=model.shape.ruleset, after__isnull=True)
    last = gone.exclude(card_pk__in=model.objects.values("pk")).order_by().values("card_pk").annotate(last=Max("pk"))
    snapshots = Snapshot.objects.filter(pk__in=last.values("last")).select_related("change")
    return _snapshots_page(request, model, snapshots, f"Deleted {model._meta.verbose_name_plural}")


@admin.register(Change)
class ChangeAdmin(admin.ModelAdmin[Change]):
    list_display = ("when", "author", "source", "note", "ruleset", "summary")
    list_display_links = ("when", "summary")
    list_filter = ("source", "ruleset", "author")
    search_fields = ("summary", "note", "author")
    show_facets = admin.ShowFacets.NEVER

    @admin.display(ordering="created_at")
    def when(self, change: Change) -> str:
        return when(change)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).defer("moves")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "History"})

    def get_urls(self) -> list[URLPattern]:
        return [
            path("<int:pk>/undo/", self.admin_site.admin_view(self.undo_view), name="cards_change_undo"),
            path("restore/<int:pk>/", self.admin_site.admin_view(self.restore_view), name="cards_change_restore"),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        require(request, permission("view", Change))
        if not (change := self.get_object(request, object_id)):
            raise Http404
        return _snapshots_page(
            request, MODELS[change.ruleset], change.snapshots.order_by("pk"), str(change), change=change
        )

    def undo_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        change = get_object_or_404(Change, pk=pk)
        model = MODELS[change.ruleset]
        require(request, permission("change", model))
        about = f"{change.get_source_display()} ({change.note}) by {who_and_when(change)}: {change.summary}."
        return confirm_plan(
            request,
            lambda: plan_undo(Change.objects.get(pk=pk)),
            lambda outcome: page(request, model, "confirm.html", "Undo a change", about=about, verb="Undo", **outcome),
            Source.UNDO,
            str(change),
            undoes=change,
        )

    def restore_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        snapshot = get_object_or_404(Snapshot, pk=pk)
        model, version = MODELS[snapshot.change.ruleset], f"the version of {who_and_when(snapshot.change)}"
        require(request, permission("change", model))
        title, about = f"Restore {snapshot}", f"This goes back to {version}. No other card is touched."
        return confirm_plan(
            request,
            lambda: plan_restore(snapshot),
            lambda outcome: page(request, model, "confirm.html", title, about=about, verb="Restore", **outcome),
            Source.RESTORE,
            version,
            then=lambda change: admin_url(model, "change", snapshot.card_pk),
        )

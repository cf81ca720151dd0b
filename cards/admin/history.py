"""History: every change, one item's versions, deleted items, and the ways back. For every kind of content."""

from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Max, Model, Q, QuerySet
from django.db.models.fields.json import KT
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils.text import capfirst

from cards.models import KINDS, MODELS, Change, Kind, Snapshot, Source, kind_of
from cards.models.searching import holding, words_in
from cards.store.history import plan_restore, plan_undo, versions, when, who_and_when, with_unrecorded_start
from cards.store.rulesets import rulesets_in_use
from cards.web.parameters import primary_key_in

from .dates import DateFilter
from .pages import admin_url, confirm_plan, page, permission, require


def _snapshots_page(
    request: HttpRequest, kinds: list[Kind], snapshots: QuerySet[Snapshot], title: str, **context: Any
) -> HttpResponse:
    require(request, *(permission("view", kind.model) for kind in kinds))
    shown = Paginator(snapshots, 50).get_page(request.GET.get("page"))
    now = {
        (kind.name, stored.pk): stored
        for kind in kinds
        for stored in kind.stored(snapshot.card_pk for snapshot in shown if snapshot.kind == kind.name)
    }
    unrecorded = with_unrecorded_start(shown)
    rows = [
        {
            "snapshot": snapshot,
            "kind": KINDS[snapshot.kind],
            # Popped, so that only the newest of several equal versions is marked.
            "current": now.pop((snapshot.kind, snapshot.card_pk), None) == snapshot.edit.latest,
            "offer_before": snapshot.pk in unrecorded,
            "history_url": admin_url(KINDS[snapshot.kind].model, "history", snapshot.card_pk),
        }
        for snapshot in shown
    ]
    may_edit = request.user.has_perms([permission("change", kind.model) for kind in kinds])
    context |= {"rows": rows, "shown": shown, "kinds": kinds, "may_edit": may_edit}
    return page(request, kinds[0].model, "history.html", title, **context)


def _kinds_in(change: Change) -> list[Kind]:
    names = {
        change.ruleset,
        *change.other_moves,
        *change.snapshots.order_by().values_list("kind", flat=True).distinct(),
    }
    return [kind for kind in KINDS.values() if kind.name in names] or [KINDS["battle"]]


def card_history_view(request: HttpRequest, model: type[Model], object_id: str) -> HttpResponse:
    """The page of an item's versions. It goes by the primary key alone, so that a deleted item has one too."""
    require(request, permission("view", model))
    kind, pk = kind_of(model), primary_key_in(object_id)
    snapshots, item = versions(kind.name, pk), kind.rows([pk]).first()
    if not (named := item or snapshots.first()):
        raise Http404
    return _snapshots_page(request, [kind], snapshots, f"History of {named}", item=item)


def deleted_view(request: HttpRequest, model: type[Model]) -> HttpResponse:
    kind = kind_of(model)
    gone = Snapshot.objects.filter(kind=kind.name, after__isnull=True).exclude(card_pk__in=kind.rows().values("pk"))
    last = gone.order_by().values("card_pk").annotate(last=Max("pk"))
    snapshots = Snapshot.objects.filter(pk__in=last.values("last")).select_related("change")
    return _snapshots_page(request, [kind], snapshots, f"Deleted {model._meta.verbose_name_plural}")


class KindFilter(admin.SimpleListFilter):
    title, parameter_name = "content", "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        unused = MODELS.keys() - rulesets_in_use()
        kinds = [kind for kind in KINDS.values() if kind.name not in unused]
        return [(kind.name, capfirst(str(kind.model._meta.verbose_name_plural))) for kind in kinds]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Change]) -> QuerySet[Change]:
        if not (name := self.value()):
            return queryset
        return queryset.filter(Q(ruleset=name) | Q(pk__in=Snapshot.objects.filter(kind=name).values("change")))


class PersonFilter(admin.AllValuesFieldListFilter):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.title = "person"


@admin.register(Change)
class ChangeAdmin(admin.ModelAdmin[Change]):
    list_display = ("when", "author", "source", "note", "summary", "reason")
    list_display_links = ("when", "summary")
    list_filter = (DateFilter, ("author", PersonFilter), "source", KindFilter)
    search_fields = ("summary", "note", "reason", "author")
    search_help_text = "Searches the names and ids of what was changed, and authors, notes and reasons."
    show_facets = admin.ShowFacets.NEVER

    class Media:
        css = {"all": ["cards/date-filter.css"]}

    @admin.display(ordering="created_at")
    def when(self, change: Change) -> str:
        return when(change)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).defer("moves")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        """Each word must be in the change itself, or in a name or an id that one of its items had."""
        names = {f"{side}_{key}": KT(f"{side}__{key}") for side in ("before", "after") for key in ("id", "name")}
        for word in words_in(search_term):
            touched = Snapshot.objects.alias(**names).filter(holding(word, names)).values("change")
            queryset = queryset.filter(holding(word, self.search_fields) | Q(pk__in=touched))
        return queryset, False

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
        return _snapshots_page(request, _kinds_in(change), change.snapshots.order_by("pk"), str(change), change=change)

    def undo_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        change = get_object_or_404(Change, pk=pk)
        model = _kinds_in(change)[0].model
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
        model, before = KINDS[snapshot.kind].model, "before" in request.GET and bool(snapshot.before)
        version = f"the version {'before the edit by' if before else 'of'} {who_and_when(snapshot.change)}"
        require(request, permission("change", model))
        title, about = f"Restore {snapshot}", f"This goes back to {version}. Nothing else is touched."
        return confirm_plan(
            request,
            lambda: plan_restore(snapshot, before=before),
            lambda outcome: page(request, model, "confirm.html", title, about=about, verb="Restore", **outcome),
            Source.RESTORE,
            version,
            then=lambda change: admin_url(model, "change", snapshot.card_pk),
        )

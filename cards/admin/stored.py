"""What the admin of every kind of content shares: writing through the store, History and Deleted."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from cards import store
from cards.library.problems import Refused
from cards.models import Edit, Source, kind_of
from cards.models.searching import holding, words_in
from cards.store.reading import is_rehearsal

from . import history
from .proposing import is_proposing, reason_in, rehearse_and_propose


class StoredAdmin(admin.ModelAdmin[Any]):
    """The admin of a kind of content. Its form is a StoredForm, and its template includes `admin/cards/clash.html`."""

    def own_views(self) -> dict[str, Any]:
        """The pages beside the list, by the name that ends their address."""
        return {"deleted": partial(history.deleted_view, model=self.model)}

    def get_urls(self) -> list[URLPattern]:
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        ours = [
            path(f"{name}/", self.admin_site.admin_view(view), name=f"{prefix}_{name}")
            for name, view in self.own_views().items()
        ]
        return ours + super().get_urls()

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        columns = self.get_search_fields(request)
        return queryset.filter(*(holding(word, columns) for word in words_in(search_term))), False

    def changeform_view(self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any) -> Any:
        if request.method != "POST":
            return super().changeform_view(request, object_id, *args, **kwargs)

        def save() -> Any:
            # If it was deleted meanwhile, what was typed comes back as a new one.
            is_gone = object_id and not self.get_object(request, unquote(object_id))
            as_new = is_gone and self.has_add_permission(request)
            return self.posted_form_view(request, None if as_new else object_id, *args, **kwargs)

        return _saved(request, save)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if "editing_proposal" in context:  # The row is a rehearsal's, and the page's tools need the library's.
            context["original"] = context["live_row"]
            kwargs |= {"add": not context["original"], "change": bool(context["original"])}
        return super().render_change_form(request, context, *args, **kwargs)

    def message_user(self, *args: Any, **kwargs: Any) -> None:
        if not is_rehearsal.get():
            super().message_user(*args, **kwargs)

    def posted_form_view(self, request: HttpRequest, object_id: str | None, *args: Any, **kwargs: Any) -> Any:
        """The answer to a save, which runs inside its change."""
        return super().changeform_view(request, object_id, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return super().delete_view(request, *args, **kwargs)
        return _saved(request, partial(super().delete_view, request, *args, **kwargs))

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        if is_rehearsal.get():
            super().delete_queryset(request, queryset)
            return
        kind = kind_of(self.model)
        with store.change(request.user, Source.BULK, "delete", reason_in(request)) as writer:
            selected = kind.stored(queryset.values_list("pk", flat=True))
            writer.apply(store.Plan(kind.name, [Edit(old, None) for old in selected]))

    def response_action(self, request: HttpRequest, queryset: Any) -> Any:
        act = partial(super().response_action, request, queryset)
        deletes = "delete_selected" in request.POST.getlist("action") and request.POST.get("post")
        try:
            return rehearse_and_propose(request, act, Source.BULK) if deletes and is_proposing(request) else act()
        except Refused as refusal:
            messages.error(request, str(refusal))
            return redirect(request.get_full_path())

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        return history.card_history_view(request, self.model, object_id)

    def construct_change_message(self, *args: Any, **kwargs: Any) -> Any:
        """The store's snapshots take the place of the admin's log."""

    log_addition = log_change = log_deletions = construct_change_message


def _saved(request: HttpRequest, save: Callable[[], HttpResponse]) -> HttpResponse:
    """Runs one of Django's own saves or deletions, as a change or as a proposal."""
    if is_proposing(request):
        return rehearse_and_propose(request, save, Source.ADMIN)
    with store.change(request.user, Source.ADMIN, reason=reason_in(request)):
        return save()

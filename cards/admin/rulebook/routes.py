"""The addresses of the Rulebook pages, and who may open each."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path

from cards.library.rulebook.sections import SECTIONS
from cards.models.rulebook import LibraryRulebook

from ..history import card_history_view
from ..pages import admin_url, permission, require
from ..scripts.checking import check_view
from . import editing, fight_rules, layout, reading, sample, transfer, trying

View = Callable[..., HttpResponse]


@admin.register(LibraryRulebook)
class RulebookAdmin(admin.ModelAdmin[LibraryRulebook]):
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_add_permission

    def get_urls(self) -> list[URLPattern]:
        """The pages' routes. A thing's name goes in the query, as `?name=`, since it may hold any sign."""
        # Each row has the address, the end of the route's name, the permission that it needs, and the view.
        routes: list[tuple[str, str, str, View]] = [
            ("", "changelist", "view", reading.overview),
            ("rulebook.json", "download", "view", transfer.download),
            ("import/", "import", "change", transfer.import_view),
            ("layout/", "layout", "change", layout.layout_view),
            ("preview/", "preview", "change", sample.preview_view),
            ("check-script/", "check_script", "view", check_view),
            ("scripts/edit/try/", "try", "change", trying.try_view),
            ("fights/edit/", "fight_rules", "change", fight_rules.edit_view),
            ("<int:pk>/change/", "change", "view", _to_overview),
            ("<int:pk>/history/", "history", "view", _history_view),
            ("<slug:section>/show/", "show", "view", reading.show),
            ("<slug:section>/add/", "declare", "change", editing.add_view),
            ("<slug:section>/edit/", "edit", "change", editing.edit_view),
            ("<slug:section>/delete/", "remove", "change", editing.remove_view),
            ("<slug:section>/restore/", "bring_in", "change", editing.bring_in_view),
            ("<slug:section>/confirm/", "confirm", "change", layout.confirm_view),
            ("<slug:section>/move/", "move", "change", editing.move_view),
        ]
        return [
            path(route, self._guarded(view, action), name=f"cards_libraryrulebook_{name}")
            for route, name, action, view in routes
        ]

    def _guarded(self, view: View, action: str) -> View:
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            require(request, permission(action, self.model))
            if "section" in arguments:
                if arguments["section"] not in SECTIONS:
                    raise Http404
                arguments["section"] = SECTIONS[arguments["section"]]
            return view(request, **arguments)

        return self.admin_site.admin_view(guarded)


def _to_overview(request: HttpRequest, pk: int) -> HttpResponse:
    """Answers the links to an item's form, which the rulebook lacks."""
    return redirect(admin_url(LibraryRulebook, "changelist"))


def _history_view(request: HttpRequest, pk: int) -> HttpResponse:
    return card_history_view(request, LibraryRulebook, str(pk))

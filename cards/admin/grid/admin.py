"""What the admin of a card model needs for the query language and the table."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse

from cards.library.search import QueryError, find
from cards.store.searching import catalogue

from ..stored import StoredAdmin
from .changelist import TICKED, CardList, with_ticked_columns
from .saving import grid_view


class GridAdmin(StoredAdmin):
    def own_views(self) -> dict[str, Any]:
        return super().own_views() | {"grid": partial(grid_view, model=self.model)}

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[CardList]:
        return CardList

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if TICKED in request.GET:
            return with_ticked_columns(request)
        return super().changelist_view(request, extra_context)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        if not search_term:
            return queryset, False
        try:
            return queryset.among(find(search_term, catalogue(self.model.shape.ruleset))), False
        except QueryError:  # The list shows it.
            return queryset.none(), False

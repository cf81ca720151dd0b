"""The list of proposals, and the addresses of their pages."""

from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path

from cards.models import Proposal
from cards.models.searching import holding, words_in

from ..pages import permission, require
from .editing import edit_view
from .reviewing import proposal_view


@admin.register(Proposal)
class ProposalAdmin(admin.ModelAdmin[Proposal]):
    list_display = ("title", "status", "summary", "author", "updated_at")
    list_filter = ("status", "author")
    search_fields = ("reason", "summary", "note", "author")
    search_help_text = "Searches reasons, summaries and authors. To make one, press “Save as proposal” where you edit."
    show_facets = admin.ShowFacets.NEVER
    actions = None

    @admin.display(description="proposal", ordering="pk")
    def title(self, proposal: Proposal) -> str:
        return proposal.title

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).defer("orders", "files")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        return queryset.filter(*(holding(word, self.search_fields) for word in words_in(search_term))), False

    def get_urls(self) -> list[URLPattern]:
        edit = path("<int:pk>/edit/<int:row_pk>/", self.admin_site.admin_view(edit_view), name="cards_proposal_edit")
        return [edit, *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Proposals"})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        require(request, permission("view", Proposal))
        if not (proposal := self.get_object(request, object_id)):
            raise Http404
        return proposal_view(request, proposal)

"""Releases in the admin: a preview before one is made, its page, and rolling back to it."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from cards.library.problems import Refused, listing
from cards.models import MODELS, Release, ReleaseFile, Source
from cards.models.rows import sentence
from cards.store.importing import plan_rollback
from cards.store.releases import Candidate, make_release

from .pages import admin_url, confirm_plan, page, permission, require

_MARKDOWN = MarkdownIt("zero").enable(["heading", "list", "backticks", "escape"])  # No HTML, links or images.


def _notes(release: Release) -> str:
    return SafeString(_MARKDOWN.render(release.notes))


class ReleaseForm(forms.ModelForm[Release]):
    class Meta:
        model = Release
        fields = ("name",)


@admin.register(Release)
class ReleaseAdmin(admin.ModelAdmin[Release]):
    list_display = ("name", "created_at", "author")
    search_fields = ("name",)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_change_permission

    def get_urls(self) -> list[URLPattern]:
        roll_back = self.admin_site.admin_view(self.roll_back_view)
        return [path("roll-back/<int:pk>/", roll_back, name="cards_release_roll_back"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Releases"})

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        require(request, permission("add", Release))
        form = ReleaseForm(request.POST if request.method == "POST" else None)
        context: dict[str, Any] = {"form": form, "previous": Release.objects.first()}
        try:
            if form.is_valid():
                release = make_release(form.instance.name, request.user, previewed=request.POST.get("confirm", ""))
                messages.success(request, f"Released {release}.")
                return redirect(admin_url(Release, "change", release.pk))
        except Refused as refusal:
            context["problems"] = [sentence(line) for line in listing(refusal.problems)]
        try:
            candidate = Candidate.gather()
            context |= {"candidate": candidate, "notes": _notes(candidate.release)}
        except Refused as refusal:
            context["problems"] = listing(refusal.problems)
        return page(request, Release, "release/new.html", "Make a release", **context)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        require(request, permission("view", Release))
        if not (release := self.get_object(request, object_id)):
            raise Http404
        files = release.files.defer("content", "rows")
        context = {"release": release, "files": files, "notes": _notes(release)}
        return page(request, Release, "release/detail.html", f"Release {release}", **context)

    def roll_back_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        require(request, "cards.prune_cards")
        file = get_object_or_404(ReleaseFile, pk=pk)
        model, title = MODELS[file.ruleset], f"Roll back to {file.release}"
        about = (
            f"The {model._meta.verbose_name_plural} become those of this release. It is an import, and can be undone."
        )
        return confirm_plan(
            request,
            lambda: plan_rollback(file).plan,
            lambda outcome: page(request, model, "confirm.html", title, about=about, verb="Roll back", **outcome),
            Source.IMPORT,
            f"release {file.release}",
        )

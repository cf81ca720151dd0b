"""Releases in the admin: a preview before one is made, its page, and rolling back to it."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.safestring import SafeString
from django.utils.text import get_text_list
from markdown_it import MarkdownIt

from cards import store
from cards.library.problems import Refused, listing
from cards.library.shapes import SHAPES
from cards.models import MODELS, Release, ReleaseAttachment, ReleaseFile, Source
from cards.models.rows import sentence
from cards.store.importing import plan_rollback
from cards.store.releases import ATTACHMENTS, Candidate, make_release
from cards.store.releases.rollback import plan_whole_rollback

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
        guard = self.admin_site.admin_view
        return [
            path("roll-back/<int:pk>/", guard(self.roll_back_view), name="cards_release_roll_back"),
            path(
                "roll-back/attachment/<int:pk>/",
                guard(_roll_back_attachment),
                name="cards_release_roll_back_attachment",
            ),
            path("roll-back/whole/<int:pk>/", guard(_roll_back_whole), name="cards_release_roll_back_whole"),
            *super().get_urls(),
        ]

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
        attachments = release.attachments.defer("content", "rows")
        context = {"release": release, "files": files, "attachments": attachments, "notes": _notes(release)}
        return page(request, Release, "release/detail.html", f"Release {release}", **context)

    def roll_back_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        require(request, "cards.prune_cards")
        file = get_object_or_404(ReleaseFile, pk=pk)
        what = f"The {MODELS[file.ruleset]._meta.verbose_name_plural}"
        return _confirm_rollback(request, file.release, what, lambda: plan_rollback(file).plan)


def _roll_back_attachment(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, "cards.prune_cards")
    file = get_object_or_404(ReleaseAttachment, pk=pk)
    attachment = ATTACHMENTS[file.name]
    what = f"The {attachment.title.lower()}"
    return _confirm_rollback(request, file.release, what, lambda: attachment.plan_rollback(file, with_cards=False))


def _roll_back_whole(request: HttpRequest, pk: int) -> HttpResponse:
    require(request, "cards.prune_cards")
    release = get_object_or_404(Release, pk=pk)
    held = [f"{SHAPES[ruleset].label} cards" for ruleset in release.files.values_list("ruleset", flat=True)]
    held += (ATTACHMENTS[name].title.lower() for name in release.attachments.values_list("name", flat=True))
    listed = ", ".join(held) if release.attachments.exists() else get_text_list([*held], "and")
    return _confirm_rollback(request, release, f"The {listed}", lambda: plan_whole_rollback(release))


def _confirm_rollback(
    request: HttpRequest, release: Release, what: str, make_plan: Callable[[], store.Plan]
) -> HttpResponse:
    title = f"Roll back to {release}"
    about = f"{what} become those of this release. It is an import, and can be undone."
    return confirm_plan(
        request,
        make_plan,
        lambda outcome: page(request, Release, "confirm.html", title, about=about, verb="Roll back", **outcome),
        Source.IMPORT,
        f"release {release}",
    )

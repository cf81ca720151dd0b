from contextlib import nullcontext
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cards import store
from cards.library.shapes import BATTLE
from cards.models import Library, Source
from cards.web.overwriting import CheckedForm

from .pages import admin_url, permission, require


@admin.register(Library)
class LibraryAdmin(admin.ModelAdmin[Library]):
    form = CheckedForm
    radio_fields = {"format": admin.VERTICAL}

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_add_permission

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        require(request, permission("view", Library))
        return redirect(admin_url(Library, "change", Library.current().pk))

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        context = {"title": "Library settings", "subtitle": None, "show_save_and_continue": False}
        return super().change_view(request, object_id, form_url, context)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # Locked while the form checks the stored cards against the new format.
        with store.locked() if request.method == "POST" else nullcontext():
            return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Library, form: Any, change: bool) -> None:
        with store.change(request.user, Source.ADMIN) as writer:
            if "format" in form.changed_data:
                writer.apply(store.Plan(BATTLE.ruleset, format=obj.card_format))
            Library.objects.update(requires_review=obj.requires_review)

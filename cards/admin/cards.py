"""The admin of a card model, written once for the three rulesets."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import models
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from cards.models import BaseCard, Edit
from cards.store.drafts import withdrawal_warnings
from cards.store.warnings import open_warnings

from . import transfer
from .bulk import bulk_edit
from .forms import CardForm, VerbatimField
from .grid.admin import GridAdmin
from .preview import preview_context, upload_errors
from .sets.actions import make_drafts, move_to_set, publish
from .sets.inputs import SetField
from .unsaved import Unsaved, unsaved_card


class BaseCardAdmin(GridAdmin):
    model: type[BaseCard]
    form = CardForm
    #: The form's lines for the ruleset's own fields.
    card_fields: tuple[Any, ...]
    formfield_overrides = {
        models.CharField: {"form_class": VerbatimField},
        models.TextField: {"form_class": VerbatimField},
    }
    save_as = True
    actions: tuple[Any, ...] = (bulk_edit, publish, make_drafts, move_to_set)
    search_fields = BaseCard.searched
    list_per_page, list_max_show_all = 90, 2000  # Ten printed sheets of nine.
    show_facets = admin.ShowFacets.NEVER
    change_form_template = "admin/cards/change_form.html"
    change_list_template = "admin/cards/card_list.html"

    def own_views(self) -> dict[str, Any]:
        return super().own_views() | {
            "import": partial(transfer.import_view, model=self.model),
            "export": partial(transfer.export_view, model=self.model),
            "preview": require_POST(lambda request: self.preview_view(request)),
        }

    # The list

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist: Any = super().get_changelist_instance(request)
        found = open_warnings(self.model.shape.ruleset)
        for row in changelist.result_list:
            row.warnings = found.get(row.pk, ())
        changelist.gallery = request.GET.get("view") == "gallery"
        changelist.other_view = changelist.get_query_string({"view": None if changelist.gallery else "gallery"})
        return changelist

    @admin.display(description="", empty_value="")
    def status(self, row: Any) -> str:
        draft = format_html('<span class="badge">{}</span> ', "Draft") if row.draft else ""
        if not row.warnings:
            return draft
        hint = "\n".join(map(str, row.warnings))
        return format_html('{}<span class="badge warning" title="{}">⚠ {}</span>', draft, hint, len(row.warnings))

    # The form

    def _may_save(self, request: HttpRequest, row: BaseCard | None) -> bool:
        return self.has_change_permission(request) if row else self.has_add_permission(request)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        editable = self._may_save(request, obj)
        return [
            ("Card", {"fields": (("name", "game_id"), *self.card_fields, "draft")}),
            *self.text_fieldsets(request),
            ("For the team", {"fields": ("card_set", "notes")}),
            ("Artwork", {"fields": ("texture_path", "upload", "artwork", "seen") if editable else ("texture_path",)}),
        ]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "card_set":
            return SetField(self.model, db_field.help_text)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def text_fieldsets(self, request: HttpRequest) -> list[Any]:
        return [("Text", {"fields": ("description",)})]

    def posted_form_view(self, request: HttpRequest, object_id: str | None, *args: Any, **kwargs: Any) -> Any:
        written = {}
        if not object_id and self.has_add_permission(request):
            written = unsaved_card(request, self.model, None).written
            request.POST = request.POST.copy()  # type: ignore[assignment]
            request.POST.update(written)
        response = super().posted_form_view(request, object_id, *args, **kwargs)
        if refused := getattr(response, "context_data", {}).get("adminform"):
            # The text was written from effects that may be unfinished, so the next save writes it afresh.
            refused.form.data.update(dict.fromkeys(written, ""))
        return response

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if form.saved:
            for warning in withdrawal_warnings([Edit(form.saved, replace(form.saved, draft=obj.draft))]):
                messages.warning(request, warning)

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        context["workbench"] = True
        context["may_edit"] = self.has_change_permission(request) or not context["original"]
        form = context["adminform"].form
        if form.saved and not form.is_bound:  # A refused form is not the saved card, and asks for its own preview.
            context["preview"] = preview_context(self.model, Unsaved(form.saved, form.saved))
        return super().render_change_form(request, context, *args, **kwargs)

    def preview_view(self, request: HttpRequest) -> HttpResponse:
        row = self.get_object(request, request.GET.get("card", ""))
        if not self._may_save(request, row):
            raise PermissionDenied
        unsaved = unsaved_card(request, self.model, row.pk if row else None)
        unsaved.errors += [note for note in upload_errors(request) if note not in unsaved.errors]
        preview = preview_context(self.model, unsaved)
        return TemplateResponse(
            request, "admin/cards/preview.html", {"preview": preview, "has_change_permission": True}
        )

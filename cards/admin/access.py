from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from cards.library.problems import count
from cards.models import ApiKey

from .pages import page


class ApiKeyForm(forms.ModelForm[ApiKey]):
    revoke = forms.BooleanField(required=False, help_text="It stops working when you save, for good.")


@admin.register(ApiKey)
class ApiKeyAdmin(admin.ModelAdmin[ApiKey]):
    form = ApiKeyForm
    list_display = ("name", "prefix", "created_at", "revoked_at")
    actions = ("revoke",)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> tuple[str, ...]:
        revocable = obj and not obj.revoked_at and self.has_change_permission(request)
        return ("name", *self.get_readonly_fields(request, obj), *["revoke"] * bool(revocable))

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> tuple[str, ...]:
        return self.list_display[1:] if obj else ()

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            obj.shown_once = obj.generate()
        elif form.cleaned_data["revoke"]:
            obj.revoked_at = obj.revoked_at or timezone.now()
        obj.save()

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        # On the page itself: a message would pass through a cookie or the session.
        return page(request, ApiKey, "apikey/made.html", f"The key for {obj}", key=obj.shown_once)

    @admin.action(description="Revoke selected API keys", permissions=["change"])
    def revoke(self, request: HttpRequest, queryset: Any) -> None:
        revoked = queryset.filter(revoked_at=None).update(revoked_at=timezone.now())
        self.message_user(request, f"Revoked {count(revoked, 'key')}.")

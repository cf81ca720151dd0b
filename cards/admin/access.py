from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from cards.library.problems import count
from cards.models.access import ApiKey, needs_key
from cards.web.submissions import REPEAT_SECONDS, submission_secret

from .pages import admin_url, page, permission, require

_PUBLIC = "This site's API is public, so builds can read it with any key or none until the site requires keys."


class ApiKeyForm(forms.ModelForm[ApiKey]):
    revoke = forms.BooleanField(required=False, help_text="It stops working when you save, for good.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not needs_key():
            self.fields["revoke"].help_text = f"Revoking is for good, but shuts nobody out yet. {_PUBLIC}"


@admin.register(ApiKey)
class ApiKeyAdmin(admin.ModelAdmin[ApiKey]):
    form = ApiKeyForm
    list_display = ("name", "prefix", "created_at", "revoked_at")
    actions = ("revoke",)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> tuple[str, ...]:
        revocable = obj and not obj.revoked_at and self.has_change_permission(request)
        fields = ("name", *self.get_readonly_fields(request, obj))
        return (*fields, "revoke") if revocable else fields

    def get_readonly_fields(self, request: HttpRequest, obj: ApiKey | None = None) -> tuple[str, ...]:
        return self.list_display[1:] if obj else ()

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """Makes a key and shows it. So does a repeat, since a browser drops the first answer to a double click."""
        require(request, permission("add", ApiKey))
        if secret := submission_secret(request):
            again = ApiKey()
            key = again.generate(secret)
            if made := ApiKey.objects.filter(digest=again.digest).first():
                if not made.revoked_at and timezone.now() - made.created_at < timedelta(seconds=REPEAT_SECONDS):
                    return _show_key(request, made, key)
                messages.warning(request, f"This form has already made the key for {made}, which is shown only once.")
                return redirect(admin_url(ApiKey, "changelist"))
        return super().add_view(request, form_url, extra_context)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            obj.shown_once = obj.generate(submission_secret(request))
        elif form.cleaned_data["revoke"]:
            obj.revoked_at = obj.revoked_at or timezone.now()
            _warn_if_public(request)
        obj.save()

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        return _show_key(request, obj, obj.shown_once)

    @admin.action(description="Revoke selected API keys", permissions=["change"])
    def revoke(self, request: HttpRequest, queryset: Any) -> None:
        revoked = queryset.filter(revoked_at=None).update(revoked_at=timezone.now())
        self.message_user(request, f"Revoked {count(revoked, 'key')}.")
        _warn_if_public(request)


def _show_key(request: HttpRequest, row: ApiKey, key: str) -> HttpResponse:
    # On the page itself: a message would pass through a cookie or the session.
    public = "" if needs_key() else _PUBLIC
    return page(request, ApiKey, "apikey/made.html", f"The key for {row}", key=key, public=public)


def _warn_if_public(request: HttpRequest) -> None:
    if not needs_key():
        messages.warning(request, _PUBLIC)

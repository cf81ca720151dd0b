from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, path

_LAST = ("Change", "Release", "Library", "ApiKey")


class Site(admin.AdminSite):
    site_header = site_title = "Cardsite"
    index_title = "Home"
    site_url = None

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [path("signed-in/", self.admin_view(self.signed_in), name="signed_in"), *super().get_urls()]

    def signed_in(self, request: HttpRequest) -> HttpResponse:
        """A short answer, which a form asks for before it sends work that the sign-in page would swallow."""
        return HttpResponse("Signed in.", content_type="text/plain")

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """What designers use most comes first."""
        apps = sorted(super().get_app_list(request, app_label), key=lambda app: app["app_label"] == "auth")
        for app in apps:
            app["models"].sort(key=lambda model: _LAST.index(name) if (name := model["object_name"]) in _LAST else -1)
        return apps

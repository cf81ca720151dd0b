from typing import Any

from django.contrib import admin
from django.http import HttpRequest

_LAST = ("Change", "Release", "Library", "ApiKey")


class Site(admin.AdminSite):
    site_header = site_title = "Cardsite"
    index_title = "Home"
    site_url = None

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        """What designers use most comes first."""
        apps = sorted(super().get_app_list(request, app_label), key=lambda app: app["app_label"] == "auth")
        for app in apps:
            app["models"].sort(key=lambda model: _LAST.index(name) if (name := model["object_name"]) in _LAST else -1)
        return apps

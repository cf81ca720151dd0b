from typing import Any

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, URLResolver, path

from cards.models import MODELS
from cards.store.rulesets import rulesets_in_use

from .menu import menu_sections

_LAST = ("LibraryRulebook", "Proposal", "Change", "Release", "Library", "ApiKey")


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
        """What designers use most comes first. A ruleset without cards is listed only on the app's own page."""
        apps = sorted(super().get_app_list(request, app_label), key=lambda app: app["app_label"] == "auth")
        hidden = [] if app_label or not apps else _unused_card_models()
        for app in apps:
            app["models"] = [entry for entry in app["models"] if entry["model"] not in hidden]
            app["models"].sort(key=lambda entry: _rank(entry["object_name"]))
        return [app for app in apps if app["models"]]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        return context | {"available_apps": menu_sections(context["available_apps"])}

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        hides = request.user.has_perm("cards.view_card") and bool(_unused_card_models())
        menu = menu_sections(self.get_app_list(request))
        return super().index(request, {"app_list": menu, "hides_rulesets": hides, **(extra_context or {})})


def _rank(model_name: str) -> int:
    return _LAST.index(model_name) if model_name in _LAST else -1


def _unused_card_models() -> list[type[Model]]:
    in_use = rulesets_in_use()
    return [model for name, model in MODELS.items() if name not in in_use]

import logging
from collections.abc import Callable

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from cards.library import advice

View = Callable[[HttpRequest], HttpResponse]


def refuse_nul(get_response: View) -> View:
    """PostgreSQL cannot even compare text that holds NUL. The API's routes answer it in their own way."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/api/") and "%00" in request.get_full_path():
            return HttpResponseBadRequest("The address contains a NUL character.", content_type="text/plain")
        return get_response(request)

    return middleware


def advise_for_pages(get_response: View) -> View:
    """Messages point to what a page offers, where a command's would name an option."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with advice.on_pages():
            return get_response(request)

    return middleware


class DatabaseAway(MiddlewareMixin):
    """A database that is down, full or locked for too long is no fault of the request, which can be sent again."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, OperationalError):
            return None
        logging.getLogger("django.db").error("The database failed: %s", exception)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": "The database is busy or away. Try again shortly."}, status=503)
        return HttpResponse(render_to_string("503.html"), status=503)  # Without the request, whose user needs a query.

import logging
from collections.abc import Callable
from contextlib import suppress

from django.core.exceptions import RequestDataTooBig
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse, UnreadablePostError
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from cards.disk.full import is_disk_full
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
    """A full disk, or a database that is down or locked for too long, is no fault of the request: send it again."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Receives the body, of which large uploads go to disk. A failure in the CSRF check would be a 500."""
        if request.method != "POST":
            return None
        try:
            _receive(request)
        except UnreadablePostError:
            return HttpResponseBadRequest("The request was cut off.", content_type="text/plain")
        except OSError as error:  # Not always ENOSPC: with no room at all, Python finds no temporary folder.
            with suppress(UnreadablePostError):
                while request.read(65536):  # A browser shows no answer until it has sent everything.
                    pass
            return disk_full(request, error)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if is_disk_full(exception):
            return disk_full(request, exception)
        if not isinstance(exception, OperationalError):
            return None
        logging.getLogger("django.db").error("The database failed: %s", exception)
        return _unavailable(request, "503.html", "The database is busy or away. Try again shortly.")


def _receive(request: HttpRequest) -> None:
    if request.path.startswith("/api/"):
        with suppress(RequestDataTooBig):  # A route that reads no body has its own answer.
            _ = request.body
    else:
        _ = request.POST


def disk_full(request: HttpRequest, error: Exception) -> HttpResponse:
    logging.getLogger("django.request").error("The disk is full: %s", error)
    return _unavailable(request, "disk_full.html", "The server's disk is full. Try again once there is room.")


def _unavailable(request: HttpRequest, template: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=503)
    return HttpResponse(render_to_string(template), status=503)  # Without the request, whose user needs a query.

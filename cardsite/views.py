"""The few views that belong to the site as a whole."""

from contextlib import suppress
from ipaddress import ip_address

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from django.views.decorators.cache import never_cache

from cards.disk.full import is_disk_full
from cards.models import Library

from .middleware import disk_full


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        Library.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "the database does not answer"}, status=503)
    return JsonResponse({"status": "ok"})


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "There is no such route. /api/v1/docs/ lists them."}, status=404)
    return defaults.page_not_found(request, exception)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_disk_full(exception):  # Django takes a session that it cannot save for one that has ended.
        return disk_full(request, exception)
    return defaults.bad_request(request, exception)


def client_address(request: HttpRequest) -> str:
    """The address that failed sign-ins are counted against."""
    if settings.CARDSITE_HTTPS:
        # Our proxy adds the last address. The client may have made up the others.
        _, _, forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")
        with suppress(ValueError):
            return str(ip_address(forwarded.strip()))
    return str(request.META.get("REMOTE_ADDR", ""))

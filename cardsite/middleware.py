from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest

View = Callable[[HttpRequest], HttpResponse]


def refuse_nul(get_response: View) -> View:
    """PostgreSQL cannot even compare text that holds NUL. The API's routes answer it in their own way."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith("/api/") and "%00" in request.get_full_path():
            return HttpResponseBadRequest("The address contains a NUL character.", content_type="text/plain")
        return get_response(request)

    return middleware

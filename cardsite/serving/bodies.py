"""Request bodies that come in chunks. Django reads only as much as Content-Length says, and would see none."""

import io
import json
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings


def with_chunked_bodies(application: WSGIApplication) -> WSGIApplication:
    def measured(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] in ("GET", "HEAD") or environ.get("CONTENT_LENGTH"):
            return application(environ, start_response)
        if (body := _read_whole(environ)) is None:
            start_response("411 Length Required", [("Content-Type", "application/json")])
            return [json.dumps({"detail": "Send this body whole, with a Content-Length header."}).encode()]
        return application(environ | {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}, start_response)

    return measured


def _read_whole(environ: WSGIEnvironment) -> bytes | None:
    """Returns None for a body that is too large to hold, or whose end this server cannot tell."""
    chunked = "HTTP_TRANSFER_ENCODING" in environ
    if not environ.get("wsgi.input_terminated"):
        return None if chunked else b""
    body = bytearray()
    while piece := environ["wsgi.input"].read(65536):
        body += piece
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            return None
    return bytes(body)

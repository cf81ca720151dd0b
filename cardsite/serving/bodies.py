"""Request bodies that Django would misread: it sees none of a chunked one, and takes half of one for the whole."""

import io
import json
from collections.abc import Iterable
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings


class _Announced:
    """A body of known length. Django asks for no more than is left, so a short read means that the sender is gone."""

    def __init__(self, stream: InputStream) -> None:
        self._read, self.readline = stream.read, stream.readline

    def read(self, size: int) -> bytes:
        data = self._read(size)
        if len(data) < size:
            raise ConnectionError("the request's body was cut off")
        return data


def with_whole_bodies(application: WSGIApplication) -> WSGIApplication:
    def measured(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] in ("GET", "HEAD"):
            return application(environ, start_response)
        if environ.get("CONTENT_LENGTH"):
            return application(environ | {"wsgi.input": _Announced(environ["wsgi.input"])}, start_response)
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
    if chunked and not body and environ["REQUEST_METHOD"] == "POST":  # The server gives nothing for broken chunks too.
        return None
    return bytes(body)

"""Whole files over HTTP: an ETag made from the content, 304s and compression."""

import gzip
import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response, patch_vary_headers
from rest_framework.request import Request

from cards.library import Rulebook
from cards.library.shapes import BATTLE

_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


def content_type_of(ruleset: str, rulebook: Rulebook) -> str:
    """The content type of the game's file, which under a layout may be a CSV whatever its address ends in."""
    layout = rulebook.layout if ruleset == BATTLE.ruleset else None
    if layout and layout.is_csv:
        return f"text/csv; charset={layout.encoding.removesuffix('-sig')}"
    return "application/json"


@dataclass
class ServedFile:
    content: bytes
    content_type: str = "application/json"

    @cached_property
    def etag(self) -> str:
        return f'"{hashlib.sha256(self.content).hexdigest()}"'

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.content, compresslevel=6, mtime=0)

    def response(self, request: Request) -> HttpResponseBase:
        takes_gzip = _TAKES_GZIP.search(request.headers.get("Accept-Encoding", ""))
        compress = takes_gzip and self.content_type == "application/json"
        response = HttpResponse(self.compressed if compress else self.content, content_type=self.content_type)
        # Weak when compressed, as the bytes then differ. If-None-Match takes either spelling for either form.
        response["ETag"] = f"W/{self.etag}" if compress else self.etag
        if compress:
            response["Content-Encoding"] = "gzip"
        patch_vary_headers(response, ("Accept-Encoding",))
        return get_conditional_response(request._request, self.etag, response=response) or response

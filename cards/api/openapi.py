"""Completes the OpenAPI document with the replies that a route gives because of the kind of route it is."""

from collections.abc import Iterator
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from rest_framework.permissions import SAFE_METHODS

Json = dict[str, Any]

_TEXT = {"type": "string"}
_MESSAGES = {"type": "array", "items": _TEXT}
_BODIES: dict[str, Json] = {
    "Error": {"type": "object", "properties": {"detail": _TEXT, "problems": _MESSAGES}, "required": ["detail"]},
    "FieldErrors": {
        "type": "object",
        "description": "Messages by the field or parameter that they are about. A list's are by index.",
        "additionalProperties": {"anyOf": [_MESSAGES, {"type": "object", "additionalProperties": _MESSAGES}]},
    },
}


def with_null_links(page: Json) -> Json:
    """Returns a page's schema with null spelled as OpenAPI 3.1 spells it. REST framework writes 3.0's `nullable`."""
    for field in page["properties"].values():
        if field.pop("nullable", False):
            field["type"] = [field["type"], "null"]
    return page


class ApiSchema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Json | None:
        if not (operation := super().get_operation(*args, **kwargs)):
            return None
        responses = operation["responses"]
        for status, description in self._other_replies(operation):
            responses.setdefault(str(status), {})
            responses[str(status)]["description"] = responses[str(status)].get("description") or description
        for status, response in responses.items():
            if int(status) >= 400:
                self._add_body(response, "FieldErrors" if status == "400" else "Error")
        operation["responses"] = dict(sorted(responses.items()))
        return operation

    def _other_replies(self, operation: Json) -> Iterator[tuple[int, str]]:
        places = {parameter["in"] for parameter in operation.get("parameters", ())}
        if getattr(self.view, "frozen", False):
            yield 302, "The name is `latest`, and Location has the newest release's address."
            if not self.path.endswith("/"):
                yield 304, "If-None-Match has the file's ETag."
        if "query" in places or "requestBody" in operation:
            yield 400, "The request is refused, and the reply says why."
        if any(each.authenticate_header(self.view.request) for each in self.view.get_authenticators()):
            yield 401, "The site needs an API key, and the request has none that works."
        elif self.method in SAFE_METHODS:
            yield 403, "You are not signed in as staff."
        else:
            yield 403, "You are not signed in as staff, or the X-CSRFToken header is missing or wrong."
        if "path" in places:
            yield 404, "There is nothing at this address."
        elif "query" in places:
            yield 404, "There is no such page."
        if "requestBody" in operation:
            yield 411, "A body this large needs a Content-Length header."
            yield 415, "The body is not application/json."
        yield 503, "The database is busy or away, or the disk is full. The request can be sent again."

    def _add_body(self, response: Json, name: str) -> None:
        """Makes this the response's body or, if it has one already, an alternative."""
        component = ResolvedComponent(name, ResolvedComponent.SCHEMA, _BODIES[name], name)  # type: ignore[no-untyped-call]
        self.registry.register_on_missing(component)
        body = response.setdefault("content", {}).setdefault("application/json", {})
        body["schema"] = {"anyOf": [body["schema"], component.ref]} if body else component.ref

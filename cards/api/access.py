"""Who may read the API, and who may keep its answers."""

from typing import Any

from django.utils.cache import patch_cache_control, patch_vary_headers
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import exceptions
from rest_framework.authentication import BaseAuthentication
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.permissions import SAFE_METHODS, AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cards.models.access import ApiKey, needs_key


class KeyAuthentication(BaseAuthentication):
    """Under key access, lets in a key, or a signed-in designer who may see the cards in the admin anyway."""

    def authenticate(self, request: Request) -> None:
        if not needs_key():
            return
        if key := _key_in(request):
            if not ApiKey.accepts(key):
                raise exceptions.AuthenticationFailed("This API key is unknown, or has been revoked.")
        elif not _is_designer(request._request.user):
            raise exceptions.NotAuthenticated("This site needs an API key. Send it as `Authorization: Bearer KEY`.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def _key_in(request: Request) -> str:
    scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return credentials.strip()
    return request.headers.get("X-API-Key", "")


def _is_designer(user: Any) -> bool:
    return bool(user.is_staff and user.has_perm("cards.view_card"))


class KeyScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class, name = KeyAuthentication, "apiKey"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "Needed under CARDSITE_API_ACCESS=key."}


class AlwaysJson(BaseContentNegotiation):
    """Ignores the Accept header: game builds' HTTP clients send all kinds, and each route has one form."""

    def select_parser(self, request: Request, parsers: Any) -> None:
        return None

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class ReadOnlyView(APIView):
    authentication_classes = (KeyAuthentication,)
    permission_classes = (AllowAny,)
    content_negotiation_class = AlwaysJson
    #: Whether a successful answer never changes.
    frozen = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if request.method not in SAFE_METHODS:
            raise exceptions.MethodNotAllowed(
                str(request.method), "This API is read-only: cards are edited in the admin."
            )
        super().initial(request, *args, **kwargs)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        if self.frozen and response.status_code in (200, 304):
            patch_cache_control(response, max_age=365 * 24 * 3600, immutable=True, public=True)
        else:
            patch_cache_control(response, no_cache=True)
        if needs_key():
            patch_cache_control(response, private=True)
            patch_vary_headers(response, ("Authorization", "X-API-Key"))
        return response

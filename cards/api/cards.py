"""The card routes, made once for each ruleset."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from django.http import HttpResponseBase
from django.urls import URLPattern, path, re_path
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import exceptions, generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from cards import store
from cards.library import Format, Rulebook
from cards.library.battle import EFFECT_KEYS
from cards.library.layouts.exact import one_line
from cards.library.layouts.translation import translator_for
from cards.library.problems import Refused, listing, show
from cards.library.schema import Schema, card_schema, file_schema
from cards.library.shapes import BATTLE, Shape, to_json
from cards.models import MODELS, Library
from cards.store.exporting import Export, NoCards
from cards.store.privacy import public_card, public_cards

from .access import ReadOnlyView
from .files import ServedFile, content_type_of
from .filters import FILTERS, Pages

F = TypeVar("F", bound=Callable[..., Any])

_IN_THE_GAMES_SHAPE = {"type": "object", "description": "As the game's file has it, which cards.schema.json describes."}


class CardSerializer(serializers.Serializer[Any]):
    """A card exactly as the file has it."""

    shape: Shape[Any]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        if self.shape is not BATTLE or not self._rulebook.layout:
            return to_json(instance)
        entry = json.loads(one_line(translator_for(self._rulebook).write(instance)))
        has_id = self._rulebook.layout.keys.get("id") or self._rulebook.layout.id_copies
        return dict(entry) if has_id else {"id": instance.id, **entry}  # In a map, only its key has the id.

    @cached_property
    def _rulebook(self) -> Rulebook:
        return Library.current().rulebook


class CardSchema(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class, match_subclasses = CardSerializer, True

    def get_name(self, *args: Any, **kwargs: Any) -> str:
        return f"{self.target.shape.ruleset.capitalize()}Card"

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        schema = card_schema(self.target.shape, Format.EXTENDED)
        is_served = getattr(auto_schema.view, "request", None) is not None
        if self.target.shape is BATTLE and is_served and Library.current().has_own_rules:
            return _IN_THE_GAMES_SHAPE if Library.current().rulebook.layout else _under_any_rulebook(schema)
        return schema


def _under_any_rulebook(extended: Schema) -> Schema:
    """A card's schema without a game's own names. The OpenAPI document needs no key, so it must not have them."""
    loose = {
        "cost": {"type": "integer"},
        "type": {"type": "string"},
        "rarity": {"type": "string"},
        "effects": {"type": "array", "items": {"type": "object", "required": list(EFFECT_KEYS)}},
        "upgrade": {"type": "object"},
    }
    return {
        "type": "object",
        "description": "It also has the rulebook's own fields, which cards.schema.json describes.",
        "properties": extended["properties"] | loose,
        "required": extended["required"],
    }


class Unloadable(exceptions.APIException):
    status_code = status.HTTP_409_CONFLICT


@store.prepared
def whole_file(ruleset: str) -> ServedFile:
    try:
        export = Export.of_library(ruleset)
        return ServedFile(export.content(), content_type_of(ruleset, export.rules))
    except NoCards as error:
        raise exceptions.NotFound(f"There is no file: {error}.") from error
    except Refused as error:
        detail = {
            "detail": "The game would refuse these cards. Mend them in the admin.",
            "problems": listing(error.problems),
        }
        raise Unloadable(detail) from error


def card_routes(card_shape: Shape[Any]) -> list[URLPattern]:
    ruleset, model = card_shape.ruleset, MODELS[card_shape.ruleset]

    class Serializer(CardSerializer):
        shape = card_shape

    def documented(name: str, **options: Any) -> Callable[[F], F]:
        return extend_schema(operation_id=f"{ruleset}_{name}", tags=[f"{card_shape.label} cards"], **options)

    class CardList(ReadOnlyView, generics.GenericAPIView[Any]):
        queryset = model.objects.published()
        filter_backends, filterset_class, pagination_class = (DjangoFilterBackend,), FILTERS[ruleset], Pages

        @documented("list", summary="Pages of cards", responses=Serializer(many=True))
        def get(self, request: Request) -> Response:
            pks = self.paginate_queryset(self.filter_queryset(self.get_queryset()).values_list("pk", flat=True)) or []
            found = public_cards(model.objects.published().among(pks).stored(), Library.current().rulebook)
            cards = {stored.pk: stored.card for stored in found}
            return self.get_paginated_response(Serializer([cards[pk] for pk in pks if pk in cards], many=True).data)

    class OneCard(ReadOnlyView):
        @documented(
            "card",
            summary="One card",
            parameters=[OpenApiParameter("id", str, "path", description="Case-sensitive, and percent-encoded.")],
            responses={200: Serializer, 404: OpenApiResponse(description="No card has this id.")},
        )
        def get(self, request: Request, id: str) -> Response:
            if not (card := store.DatabaseCards(ruleset).get_card(id)):
                raise exceptions.NotFound(f"No card has the id {show(id)}.")
            return Response(Serializer(public_card(card, Library.current().rulebook)).data)

    class WholeFile(ReadOnlyView):
        @documented(
            "file",
            summary="The whole library, byte for byte as `cards export` writes it",
            responses={
                200: OpenApiTypes.OBJECT,
                304: OpenApiResponse(description="If-None-Match has the current ETag."),
                404: OpenApiResponse(description="The library is empty."),
                409: OpenApiResponse(description="A script has left a card that the game would refuse."),
            },
        )
        def get(self, request: Request) -> HttpResponseBase:
            return whole_file(ruleset).response(request)

    class FileSchema(ReadOnlyView):
        @documented("schema", summary="The file's JSON Schema, for editors", responses=OpenApiTypes.OBJECT)
        def get(self, request: Request) -> Response:
            return Response(file_schema(card_shape, Library.current().rulebook))

    return [
        path("cards/", CardList.as_view(), name=f"{ruleset}-list"),
        path("cards.json", WholeFile.as_view(), name=f"{ruleset}-file"),
        path("cards.schema.json", FileSchema.as_view(), name=f"{ruleset}-schema"),
        re_path(r"^cards/(?P<id>[\s\S]*)/$", OneCard.as_view(), name=f"{ruleset}-card"),
    ]

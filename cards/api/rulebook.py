from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.request import Request

from cards.library.rulebook import dump_rulebook
from cards.models import Library

from .access import ReadOnlyView
from .files import ServedFile


class RulebookFile(ReadOnlyView):
    @extend_schema(
        operation_id="rulebook",
        tags=["battle cards"],
        summary="What the game knows: its fields, rarities and effect types, without the private fields",
        responses={200: OpenApiTypes.OBJECT, 304: OpenApiResponse(description="If-None-Match has the current ETag.")},
    )
    def get(self, request: Request) -> HttpResponseBase:
        return ServedFile(dump_rulebook(Library.current().rulebook.public)).response(request)

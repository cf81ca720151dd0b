"""Start, read and play one's own fights as JSON."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, status, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from cards.api.filters import NumberedPages
from cards.library.decoding import read_stream
from cards.library.jsonfile import parse_json
from cards.library.problems import Refused
from combat import sessions
from combat.engine.sitting import PERSON
from combat.models import CombatSession
from combat.tables import Scene

from . import serializers as shapes

_CHANGED = {200: shapes.SessionSerializer, 400: shapes.RefusalSerializer, 409: shapes.RefusalSerializer}


class BoundedJSONParser(JSONParser):
    """The card files' parser, which refuses deep nesting and huge numbers where the standard one would crash."""

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        return parse_json(read_stream(stream))[0]


class Pages(NumberedPages):
    page_size = 50


@extend_schema(tags=["combat"])
class SessionViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[CombatSession]):
    """Your own playtest fights."""

    queryset = CombatSession.objects.all()
    serializer_class = shapes.SessionSummarySerializer
    pagination_class = Pages
    parser_classes = [BoundedJSONParser]

    def get_queryset(self) -> QuerySet[CombatSession]:
        return super().get_queryset().filter(player_id=self.request.user.pk)

    def handle_exception(self, exc: Exception) -> Response:
        if not isinstance(exc, Refused):
            return super().handle_exception(exc)
        code = getattr(exc, "code", "refused")
        http = status.HTTP_409_CONFLICT if code == sessions.STALE else status.HTTP_400_BAD_REQUEST
        return Response({"code": code, "detail": str(exc)}, http)

    @extend_schema(request=shapes.StartSerializer, responses={201: shapes.SessionSerializer, 400: _CHANGED[400]})
    def create(self, request: Request) -> Response:
        """Starts a fight."""
        session = sessions.start(request.user, **self._input(shapes.StartSerializer))
        headers = {"Location": request.build_absolute_uri(f"{session.pk}/")}
        return Response(_whole(session), status.HTTP_201_CREATED, headers=headers)

    @extend_schema(
        parameters=[OpenApiParameter("seat", int, description="With two people: whose side. Default: who is asked.")],
        responses={200: shapes.SessionSerializer, 400: _CHANGED[400]},
    )
    def retrieve(self, request: Request, pk: str) -> Response:
        """The fight as one seat sees it."""
        session, asked = self.get_object(), request.query_params.get("seat")
        people = {str(seat): seat for seat, who in enumerate(session.seats) if who == PERSON}
        if asked is not None and asked not in people:
            raise Refused(f"seat: must be a seat that a person plays ({', '.join(people)})")
        return Response(_whole(session, people.get(asked or "")))

    @extend_schema(request=shapes.ActionSerializer, responses=_CHANGED)
    @action(detail=True, methods=["post"])
    def actions(self, request: Request, pk: str) -> Response:
        """Answers the pending request, and shows the fight to the seat that answered."""
        session, given = self.get_object(), self._input(shapes.ActionSerializer)
        return Response(_whole(session, sessions.act(session, given["version"], given["action"])))

    @extend_schema(request=shapes.VersionSerializer, responses=_CHANGED)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, pk: str) -> Response:
        """Takes back the last answer that a person gave."""
        session = self.get_object()
        sessions.undo(session, **self._input(shapes.VersionSerializer))
        return Response(_whole(session))

    @extend_schema(request=shapes.VersionSerializer, responses=_CHANGED)
    @action(detail=True, methods=["post"])
    def restart(self, request: Request, pk: str) -> Response:
        """Starts again on the same seed, with the latest cards."""
        session = self.get_object()
        sessions.restart(session, **self._input(shapes.VersionSerializer))
        return Response(_whole(session))

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def scenario(self, request: Request, pk: str) -> Response:
        """The fight so far, as a scenario file."""
        return Response(sessions.scenario(self.get_object()))

    def _input(self, kind: type[Serializer[Any]]) -> Any:
        serializer = kind(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data


def _whole(session: CombatSession, seat: int | None = None) -> dict[str, Any]:
    play = sessions.sit(session)
    scene = Scene.of(play, play.seat if seat is None else seat)
    replayed = {"result": play.fight.game.result, "replay_warning": sessions.replay_warning(session, play)}
    return {**shapes.SessionSummarySerializer(session).data, **shapes.SceneSerializer(scene).data, **replayed}

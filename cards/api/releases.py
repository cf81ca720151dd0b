"""The release routes. All but the list and `latest` may be cached for ever."""

from functools import lru_cache
from typing import Any

from django.db.models import Prefetch
from django.http import HttpResponseBase, HttpResponseRedirect
from django.urls import URLPattern, path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import exceptions, generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from cards.library.problems import show
from cards.library.shapes import BATTLE, SHAPES
from cards.models import Release, ReleaseAttachment, ReleaseFile
from cards.models.release import LATEST
from cards.store.artwork import zip_of
from cards.store.releases import Attachment, find_release

from .access import ReadOnlyView
from .files import ServedFile, content_type_of
from .filters import Pages

_LIGHT_FILES = Prefetch("files", ReleaseFile.objects.defer("content", "rows"))
_LIGHT_OTHERS = Prefetch("attachments", ReleaseAttachment.objects.defer("content", "rows"))


class ReleaseFileSerializer(serializers.ModelSerializer[ReleaseFile]):
    url = serializers.CharField(source="get_absolute_url")

    class Meta:
        model = ReleaseFile
        fields = ("ruleset", "cards", "sha256", "url")


class ReleaseAttachmentSerializer(serializers.ModelSerializer[ReleaseAttachment]):
    url = serializers.CharField(source="get_absolute_url")
    left_out = serializers.ListField(child=serializers.CharField(), help_text="What the site had and the file lacks.")

    class Meta:
        model = ReleaseAttachment
        fields = ("name", "summary", "sha256", "url", "left_out")


class ReleaseSummarySerializer(serializers.ModelSerializer[Release]):
    files = ReleaseFileSerializer(many=True)
    attachments = ReleaseAttachmentSerializer(many=True, help_text="The files that hold something other than cards.")

    class Meta:
        model = Release
        fields: tuple[str, ...] = ("name", "created_at", "files", "attachments")


class ReleaseSerializer(ReleaseSummarySerializer):
    assets = serializers.DictField(child=serializers.CharField(), help_text="Each upload's SHA-256, by its path.")

    class Meta(ReleaseSummarySerializer.Meta):
        fields = (*ReleaseSummarySerializer.Meta.fields, "assets", "notes")


@extend_schema(summary="Releases, newest first", tags=["releases"])
class ReleaseList(ReadOnlyView, generics.ListAPIView[Release]):
    queryset = Release.objects.defer("notes", "assets").prefetch_related(_LIGHT_FILES).prefetch_related(_LIGHT_OTHERS)
    serializer_class, pagination_class = ReleaseSummarySerializer, Pages


def _documented(summary: str, responses: Any) -> Any:
    name = OpenApiParameter("name", str, "path", description="`latest` redirects to the newest.")
    return extend_schema(summary=summary, tags=["releases"], parameters=[name], responses=responses)


class ReleaseView(ReadOnlyView):
    frozen = True

    def get(self, request: Request, name: str, **route: str) -> HttpResponseBase:
        if not (release := find_release(name)):
            raise exceptions.NotFound(
                "There is no release yet." if name == LATEST else f"No release is named {show(name)}."
            )
        if name == LATEST:
            return HttpResponseRedirect(request.path.replace(f"/{LATEST}/", f"/{release.name}/", 1))
        return self.serve(request, release, **route)

    def serve(self, request: Request, release: Release) -> HttpResponseBase:
        raise NotImplementedError


@_documented("One release, with checksums and patch notes", ReleaseSerializer)
class OneRelease(ReleaseView):
    def serve(self, request: Request, release: Release) -> HttpResponseBase:
        return Response(ReleaseSerializer(release).data)


@_documented("A release's card file", OpenApiTypes.OBJECT)
class ReleasedFile(ReleaseView):
    def serve(self, request: Request, release: Release, ruleset: str = BATTLE.ruleset) -> HttpResponseBase:
        if not (sha256 := release.files.filter(ruleset=ruleset).values_list("sha256", flat=True).first()):
            raise exceptions.NotFound(f"Release {release} has no {SHAPES[ruleset].label} cards.")
        return _served(ReleaseFile, sha256, content_type_of(ruleset, release.rulebook)).response(request)


@extend_schema_view(get=extend_schema(operation_id="releases_ruleset_file", summary="Another ruleset's card file"))
class ReleasedRulesetFile(ReleasedFile):
    pass


@_documented(
    "A release's uploaded art, to unpack into the game's assets", {(200, "application/zip"): OpenApiTypes.BINARY}
)
class ReleasedAssets(ReleaseView):
    def serve(self, request: Request, release: Release) -> HttpResponseBase:
        return ServedFile(zip_of(release.assets, {}), "application/zip").response(request)


def attachment_route(attachment: Attachment) -> URLPattern:
    name = attachment.filename

    @_documented(f"A release's {attachment.title.lower()}", OpenApiTypes.OBJECT)
    class ReleasedAttachment(ReleaseView):
        def serve(self, request: Request, release: Release) -> HttpResponseBase:
            if sha256 := release.attachments.filter(name=name).values_list("sha256", flat=True).first():
                return _served(ReleaseAttachment, sha256).response(request)
            if content := attachment.stand_in(release):
                return ServedFile(content).response(request)
            raise exceptions.NotFound(f"Release {release} has no {name}.")

    return path(f"releases/<str:name>/{name}", ReleasedAttachment.as_view(), name=f"release-{name}")


@lru_cache(maxsize=8)
def _served(
    model: type[ReleaseFile | ReleaseAttachment], sha256: str, content_type: str = "application/json"
) -> ServedFile:
    return ServedFile(bytes(model.objects.filter(sha256=sha256).values_list("content", flat=True)[0]), content_type)

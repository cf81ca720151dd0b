"""Cards' pictures, for signed-in staff."""

from django.contrib.admin.views.decorators import staff_member_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control

from .assets import configured_folder, picture_type
from .library import pictures
from .models import Artwork


@staff_member_required
@cache_control(private=True, max_age=365 * 24 * 3600, immutable=True)
def upload(request: HttpRequest, sha256: str) -> HttpResponse:
    artwork = get_object_or_404(Artwork, pk=sha256)
    content = bytes(artwork.content)
    if artwork.content_type == pictures.JPEG and not pictures.is_common_jpeg(content):  # Nor do browsers read it.
        content = pictures.for_game(content, pictures.JPEG)
    return HttpResponse(content, content_type=artwork.content_type)


@staff_member_required
@cache_control(private=True, max_age=10)
def asset(request: HttpRequest) -> FileResponse:
    texture_path = request.GET.get("path", "")
    folder = configured_folder()
    path = folder.picture(texture_path) if folder else None
    if not path:
        raise Http404
    try:
        return FileResponse(path.open("rb"), content_type=picture_type(texture_path))
    except OSError as error:
        raise Http404 from error

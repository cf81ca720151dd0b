from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView

from cards.library.shapes import BATTLE, SHAPES
from cards.store.releases import ATTACHMENTS

from . import releases
from .cards import card_routes
from .rulebook import RulebookFile

_OTHERS = [ruleset for ruleset in SHAPES if ruleset != BATTLE.ruleset]

app_name = "api"
urlpatterns = [
    *card_routes(BATTLE),
    *(path(f"{ruleset}/", include(card_routes(SHAPES[ruleset]))) for ruleset in _OTHERS),
    path("rulebook.json", RulebookFile.as_view(), name="rulebook"),
    path("releases/", releases.ReleaseList.as_view(), name="releases"),
    path("releases/<str:name>/", releases.OneRelease.as_view(), name="release"),
    path("releases/<str:name>/cards.json", releases.ReleasedFile.as_view(), name="release-file"),
    re_path(
        rf"^releases/(?P<name>[^/]+)/(?P<ruleset>{'|'.join(_OTHERS)})/cards\.json$",
        releases.ReleasedRulesetFile.as_view(),
        name="release-file",
    ),
    path("releases/<str:name>/assets.zip", releases.ReleasedAssets.as_view(), name="release-assets"),
    *map(releases.attachment_route, ATTACHMENTS.values()),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerView.as_view(url_name="api:schema"), name="docs"),
]

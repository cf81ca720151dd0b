from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from . import views

handler400 = views.bad_request
handler404 = views.not_found
urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", admin.site.urls),
    path("api/v1/", include("cards.api.urls")),
    path("art/", include("cards.urls")),
    path("play/", include("combat.urls")),
    path("api/v1/combat/", include("combat.api.urls")),
    path("healthz", views.health),
]

from django.urls import path, re_path

from . import views

app_name = "cards"
urlpatterns = [
    re_path(r"^uploads/(?P<sha256>[0-9a-f]{64})$", views.upload, name="upload"),
    path("assets", views.asset, name="asset"),
]

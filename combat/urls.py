from django.urls import path

from . import views
from .playing import pages

app_name = "combat"
urlpatterns = [
    path("", views.current, name="current"),
    path("new/", views.lobby, name="lobby"),
    path("runs/new/", pages.start, name="new_run"),
    path("runs/<uuid:pk>/", pages.between_fights, name="run"),
    path("<uuid:pk>/", views.table, name="table"),
    path("<uuid:pk>/scenario.json", views.scenario, name="scenario"),
]

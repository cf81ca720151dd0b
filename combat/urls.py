from django.urls import path

from . import views

app_name = "combat"
urlpatterns = [
    path("", views.current, name="current"),
    path("new/", views.lobby, name="lobby"),
    path("<uuid:pk>/", views.table, name="table"),
    path("<uuid:pk>/scenario.json", views.scenario, name="scenario"),
]

from django.urls import include, path

from . import api, views

app_name = "event-lobby"

urlpatterns = [
    path("events/<int:pk>/lobby/", views.lobby, name="lobby"),
    path("pass/<slug:key>/lobby/", views.private_lobby, name="private-lobby"),
    path("api/v1/", include(api.router.urls)),
    path("api/v1/events/<int:pk>/lobby/<int:line>/", api.LobbyLine.as_view(), name="line"),
]

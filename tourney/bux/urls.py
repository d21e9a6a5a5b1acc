from django.urls import path

from . import api, views

urlpatterns = [
    path("ladder/", views.ladder, name="ladder"),
    path("players/<str:username>/", views.player, name="player"),
    path("api/v1/ladder/", api.Ladder.as_view(), name="ladder-list"),
    path("api/v1/players/<str:username>/", api.PlayerHistory.as_view(), name="player-detail"),
]

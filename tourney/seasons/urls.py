from django.urls import include, path
from rest_framework.routers import SimpleRouter

from . import api, views

app_name = "seasons"

router = SimpleRouter()
router.register("clubs", api.ClubSeasons, "api-club")
router.register("seasons", api.Seasons, "api-season")

urlpatterns = [
    path("api/v1/", include(router.urls)),
    path("clubs/<slug:slug>/seasons/", views.seasons, name="seasons"),
    path("clubs/<slug:slug>/seasons/new/", views.create, name="create"),
    path("clubs/<slug:slug>/ratings/", views.ratings, name="ratings"),
    path("seasons/<int:pk>/", views.season, name="season"),
    path("seasons/<int:pk>/settings/", views.settings, name="settings"),
    path("seasons/<int:pk>/table.csv", views.table_csv, name="csv"),
    path("seasons/<int:pk>/members/<int:member>/", views.member, name="member"),
]

from django.urls import include, path
from rest_framework.routers import SimpleRouter

from . import api, views

app_name = "series"

router = SimpleRouter()
router.register("clubs", api.ClubCalendar, "api-club")
router.register("series", api.AllSeries, "api-series")

urlpatterns = [
    path("api/v1/", include(router.urls)),
    path("clubs/<slug:slug>/calendar/", views.calendar, name="calendar"),
    path("clubs/<slug:slug>/calendar.ics", views.feed, name="feed"),
    path("clubs/<slug:slug>/series/new/", views.create, name="create"),
    path("series/<int:pk>/", views.series, name="series"),
    path("series/<int:pk>/settings/", views.settings, name="settings"),
    path("series/<int:pk>/fees/", views.pots, name="pots"),
]

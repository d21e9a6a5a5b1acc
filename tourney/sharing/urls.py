from django.urls import path

from ..models import Event
from ..seasons.models import Season
from . import unfurling, views

app_name = "sharing"

urlpatterns = [
    path("events/<int:pk>/picture.png", unfurling.picture, name="picture"),
    path("events/<int:pk>/embed/", views.event_offers, name="event"),
    path("seasons/<int:pk>/embed/", views.season_offers, name="season"),
    *(
        path(route, views.embedded, {"model": model, "fragment": fragment}, name=name)
        for route, model, fragment, name in (
            ("events/<int:pk>/embed/bracket/", Event, "embedded-bracket", "bracket"),
            ("events/<int:pk>/embed/standings/", Event, "embedded-standings", "standings"),
            ("seasons/<int:pk>/embed/table/", Season, "embedded-season", "season-table"),
        )
    ),
]

from django.urls import path

from .bux import views as ladder
from .desk import roster
from .desk import views as directing
from .desk.actions import DeskPage
from .events.all_actions import ACTIONS
from .public import downloads, playing, sheets
from .public import views as public

app_name = "tourney"

urlpatterns = [
    path("events/", public.events, name="events"),
    path("events/new/", directing.create, name="create"),
    path("events/new/forecast/", directing.forecast, name="forecast"),
    path("events/<int:pk>/", public.event, name="event"),
    path("events/<int:pk>/join/", playing.join, name="join"),
    path("events/<int:pk>/log/", public.log, name="log"),
    path("events/<int:pk>/projector/", sheets.projector, name="projector"),
    path("events/<int:pk>/print/", sheets.printable, name="print"),
    path("events/<int:pk>/browse/", sheets.browse, name="browse"),
    path("events/<int:pk>/find/", sheets.find, name="find"),
    path("events/<int:pk>/standings.csv", downloads.standings_csv, name="standings-csv"),
    path("events/<int:pk>/pairings.csv", downloads.pairings_csv, name="pairings-csv"),
    path("events/<int:pk>/export.json", downloads.export_json, name="export-json"),
    path("events/<int:pk>/records.zip", downloads.records_zip, name="records"),
    path("events/<int:pk>/desk/", directing.desk, name="desk"),
    path("events/<int:pk>/settings/", directing.settings, name="settings"),
    path("events/<int:pk>/passes/", directing.private_links, name="private-links"),
    path("events/<int:pk>/roster/", roster.preview, name="roster"),
    path("pairings/<int:pk>/", public.pairing, name="pairing"),
    path("pairings/<int:pk>/call/", playing.call_director, name="call-director"),
    path("entrants/<int:pk>/", public.entrant, name="entrant"),
    path("pass/<slug:key>/", public.private_page, name="private-page"),
    path("ladder/", ladder.ladder, name="ladder"),
    path("players/<str:username>/", ladder.player, name="player"),
    *(
        path(f"{kind}s/<int:pk>/desk/<slug:key>/", DeskPage.as_view(actions=actions), name=f"{kind}-action")
        for kind, actions in ACTIONS.items()
    ),
]

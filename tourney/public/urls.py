from django.urls import path

from . import downloads, playing, sheets, views

urlpatterns = [
    path("events/", views.events, name="events"),
    path("events/<int:pk>/", views.event, name="event"),
    path("events/<int:pk>/join/", playing.join, name="join"),
    path("events/<int:pk>/log/", views.log, name="log"),
    path("events/<int:pk>/projector/", sheets.projector, name="projector"),
    path("events/<int:pk>/print/", sheets.printable, name="print"),
    path("events/<int:pk>/browse/", sheets.browse, name="browse"),
    path("events/<int:pk>/find/", sheets.find, name="find"),
    path("events/<int:pk>/standings.csv", downloads.standings_csv, name="standings-csv"),
    path("events/<int:pk>/pairings.csv", downloads.pairings_csv, name="pairings-csv"),
    path("events/<int:pk>/export.json", downloads.export_json, name="export-json"),
    path("events/<int:pk>/records.zip", downloads.records_zip, name="records"),
    path("pairings/<int:pk>/", views.pairing, name="pairing"),
    path("pairings/<int:pk>/call/", playing.call_director, name="call-director"),
    path("entrants/<int:pk>/", views.entrant, name="entrant"),
    path("pass/<slug:key>/", views.private_page, name="private-page"),
]

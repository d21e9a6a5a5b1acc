from django.apps import AppConfig


class SharingConfig(AppConfig):
    name = "tourney.sharing"

    def ready(self) -> None:
        from barpoint.core import additions
        from barpoint.runtime import live

        from . import unfurling, views

        live.register("embedded-bracket", views.bracket, follows="event")
        live.register("embedded-standings", views.standings, follows="event")
        live.register("embedded-season", views.season_table)
        additions.register("event-head", "sharing/unfurl.html", unfurling.open_graph)

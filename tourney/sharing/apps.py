from django.apps import AppConfig


class SharingConfig(AppConfig):
    name = "tourney.sharing"

    def ready(self) -> None:
        from barpoint.core import additions
        from barpoint.runtime import live

        from . import embeds, unfurling

        live.register("embedded-bracket", embeds.bracket, follows="event")
        live.register("embedded-standings", embeds.standings, follows="event")
        live.register("embedded-season", embeds.season_table)
        additions.register("event-head", "sharing/unfurl.html", unfurling.open_graph)

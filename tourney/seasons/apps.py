from django.apps import AppConfig


class SeasonsConfig(AppConfig):
    name = "tourney.seasons"

    def ready(self) -> None:
        from barpoint.core import additions

        from ..clubs import extensions
        from ..clubs.signals import entries_moved
        from ..signals import event_changed
        from . import panels, stored_tables, tables

        event_changed.connect(stored_tables.event_changed)
        entries_moved.connect(stored_tables.entries_moved)
        extensions.results.rankings = tables.rankings
        extensions.results.seasons = tables.season_choices
        extensions.results.season_events = tables.season_events
        additions.register("club-links", "seasons/panels/links.html")
        additions.register("club-planning-links", "seasons/panels/planning.html")
        additions.register("club-panels", "seasons/panels/club.html", panels.club_panel)
        additions.register("member-panels", "seasons/panels/member.html", panels.member_panel)

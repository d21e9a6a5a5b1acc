from django.apps import AppConfig


class SeasonsConfig(AppConfig):
    name = "tourney.seasons"

    def ready(self) -> None:
        from ..clubs import extensions
        from ..clubs.signals import entries_moved
        from ..signals import event_changed
        from . import panels, stored_tables, tables

        event_changed.connect(stored_tables.event_changed)
        entries_moved.connect(stored_tables.entries_moved)
        extensions.results.rankings = tables.rankings
        extensions.results.seasons = tables.season_choices
        extensions.results.season_events = tables.season_events
        extensions.club_links.append(panels.links)
        extensions.planning_links.append(panels.planning_links)
        extensions.club_panels.append(panels.club_panel)
        extensions.member_panels.append(panels.member_panel)

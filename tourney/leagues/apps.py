from django.apps import AppConfig
from django.db.models.signals import post_save


class LeaguesConfig(AppConfig):
    name = "tourney.leagues"

    def ready(self) -> None:
        from barpoint.core import additions
        from barpoint.runtime import deadlines, live

        from .. import signals
        from ..clubs.signals import anonymised
        from ..events import broadcasts
        from ..models import Ruling, pacing
        from ..notices.news import changes
        from . import actions, fragments, notices, play_by, reminders, services
        from .models import Fixture
        from .pacing import League

        pacing.register(League)
        pacing.pairings_opened.connect(play_by.date_fixtures, League)
        pacing.play_resumed.connect(play_by.give_back_lost_time, League)
        actions.add_rulings()
        deadlines.register(Fixture, reminders.run_deadline, lock_order=30)
        signals.fixtures_dated.connect(reminders.fixtures_dated)
        changes.readers.append(notices.new_dates)
        post_save.connect(notices.entry_logged, Ruling)
        anonymised.connect(services.erase_notes)
        live.register(
            "fixtures", fragments.fixtures, may_see=fragments.is_own_entry, opens_to=fragments.is_entry_key
        )
        broadcasts.ENTRY_FRAGMENTS.append("fixtures")
        additions.register("desk-head", "leagues/additions/head.html", fragments.in_a_league)
        additions.register("event-about", "leagues/additions/about.html", fragments.in_a_league)
        additions.register("entry-links", "leagues/additions/entry_link.html", fragments.in_a_league)
        additions.register("own-event-links", "leagues/additions/own_event_link.html")
        additions.register("pairing-links", "leagues/additions/pairing_link.html")
        additions.register("desk-panels", "leagues/desk.html", fragments.desk_panel)

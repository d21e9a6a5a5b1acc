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
        from ..models import Ruling
        from ..notices.news import changes
        from . import arranging, fragments, notices, reminders
        from .models import Fixture

        deadlines.register(Fixture, reminders.run_deadline, lock_order=30)
        signals.fixtures_dated.connect(reminders.fixtures_dated)
        signals.result_reported.connect(notices.result_reported)
        changes.readers.append(notices.new_dates)
        post_save.connect(notices.entry_logged, Ruling)
        anonymised.connect(arranging.erase_notes)
        live.register(
            "fixtures", fragments.fixtures, may_see=fragments.is_own_entry, opens_to=fragments.is_entry_key
        )
        broadcasts.ENTRY_FRAGMENTS.append("fixtures")
        additions.register("desk-head", "leagues/desk_head.html")
        additions.register("desk-panels", "leagues/desk.html", fragments.desk_panel)

from django.apps import AppConfig
from django.db.models.signals import post_save


class TourneyConfig(AppConfig):
    name = "tourney"
    verbose_name = "Events"

    def ready(self) -> None:
        from barpoint.core import additions
        from barpoint.runtime import deadlines, live
        from games import extensions, signals

        from .bux import listeners as bux
        from .desk.fragments import desk, may_see_desk
        from .events import (
            broadcasts,
            listeners,
            wording,  # noqa: F401  # It defines the statements.
        )
        from .events.entries import muting
        from .events.results import calls
        from .models import Entrant, Event, Pairing, Ruling
        from .public import banners, fragments, home, panels

        deadlines.register(Event, listeners.run_event_deadline, lock_order=10)
        signals.match_ended.connect(listeners.match_ended)
        signals.match_changed.connect(listeners.match_changed)
        extensions.chat_checks.append(muting.check_table_chat)
        additions.register("home-panels", "public/panels/home.html", panels.home)
        additions.register("table-panels", "public/panels/table.html", panels.pairing)
        additions.register("replay-panels", "public/panels/replay.html", panels.pairing)
        live.register("events", home.events)
        live.register("featured", home.featured_match, every=home.BOARD_SECONDS)
        live.register("event", fragments.event)
        live.register("projector", fragments.projector)
        live.register("own-events", fragments.own_events, may_see=live.is_own)
        live.register("entry", fragments.entry)
        live.register("desk", desk, may_see=may_see_desk)
        banners.connect()
        bux.connect()
        post_save.connect(broadcasts.entrant_saved, Entrant)
        post_save.connect(broadcasts.pairing_saved, Pairing)
        post_save.connect(calls.entry_logged, Ruling)

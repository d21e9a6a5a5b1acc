from functools import partial

from django.apps import AppConfig


class LobbyConfig(AppConfig):
    name = "tourney.chat"
    label = "event_lobby"

    def ready(self) -> None:
        from barpoint.runtime import live

        from .. import signals
        from ..clubs.signals import anonymised
        from ..desk.fragments import may_see_desk
        from . import services, views

        live.register(
            "lobby",
            views.fragment,
            may_see=services.may_read,
            opens_to=services.is_key_to,
            regulars=services.readers,
        )
        live.register("staff-lobby", partial(views.fragment, for_staff=True), may_see=may_see_desk)
        signals.event_changed.connect(services.event_changed)
        anonymised.connect(services.erase_lines)

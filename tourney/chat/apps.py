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
        from . import chat, views

        live.register(
            "lobby", views.fragment, may_see=chat.may_read, opens_to=chat.is_key_to, regulars=chat.readers
        )
        live.register("staff-lobby", partial(views.fragment, for_staff=True), may_see=may_see_desk)
        signals.event_changed.connect(chat.event_changed)
        anonymised.connect(chat.erase_lines)

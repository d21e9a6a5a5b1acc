from functools import partial

from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "tourney.clubs"
    verbose_name = "Clubs"

    def ready(self) -> None:
        from barpoint.runtime import live

        from .. import signals
        from ..public import fragments
        from . import identity

        signals.entry_claimed.connect(identity.entry_claimed)
        for name, render in (("event", fragments.event), ("projector", fragments.projector)):
            live.register(
                f"insiders-{name}",
                partial(render, for_insiders=True),
                may_see=fragments.is_insider,
                opens_to=fragments.is_insiders_key,
                follows=name,
            )

from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from barpoint.core import banners
        from barpoint.runtime import deadlines, live

        from . import fragments, wording  # noqa: F401  Importing it defines the statements.
        from .banners import calls, endings
        from .live.timers import computer_share, credit_outage, run_match_deadline
        from .models import Match

        deadlines.register(
            Match, run_match_deadline, lock_order=20, share_of=computer_share, credit_outage=credit_outage
        )
        banners.register(calls)
        banners.register(endings)
        live.register("tables", fragments.tables)

from django.apps import AppConfig


class BotsConfig(AppConfig):
    name = "bots"

    def ready(self) -> None:
        from barpoint.core import additions
        from barpoint.runtime import deadlines
        from games import extensions

        from . import reviewing, thinking, views
        from .models import Review
        from .players import LEVELS

        extensions.computers.update(dict.fromkeys(LEVELS, thinking.decide))
        additions.register("replay-panels", "bots/review.html", views.review_panel)
        deadlines.register(Review, reviewing.run_review, lock_order=30)

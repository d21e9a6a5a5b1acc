from django.apps import AppConfig
from django.db.models.signals import post_save


class SeriesConfig(AppConfig):
    name = "tourney.series"

    def ready(self) -> None:
        from barpoint.core import additions
        from barpoint.runtime import deadlines

        from ..clubs.models import Club
        from . import occurrences
        from .models import Series

        deadlines.register(Series, occurrences.keep_up, lock_order=5)
        post_save.connect(occurrences.club_saved, Club)
        additions.register("club-links", "series/panels/links.html")
        additions.register("club-planning-links", "series/panels/planning.html")

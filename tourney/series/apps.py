from django.apps import AppConfig
from django.db.models.signals import post_save


class SeriesConfig(AppConfig):
    name = "tourney.series"

    def ready(self) -> None:
        from barpoint.runtime import deadlines

        from ..clubs import extensions
        from ..clubs.models import Club
        from . import occurrences, views
        from .models import Series

        deadlines.register(Series, occurrences.keep_up, lock_order=5)
        post_save.connect(occurrences.club_saved, Club)
        extensions.club_links.append(views.links)
        extensions.planning_links.append(views.planning_links)

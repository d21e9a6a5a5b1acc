from django.apps import AppConfig


class OutlookConfig(AppConfig):
    name = "tourney.outlook"

    def ready(self) -> None:
        from barpoint.core import additions
        from barpoint.runtime import deadlines

        from ..pages.standings import extra_columns
        from . import columns, panels, services
        from .models import Outlook

        deadlines.register(Outlook, services.run_deadline, lock_order=70)
        extra_columns.append(columns.chances)
        additions.register("event-form", "outlook/form.html")
        additions.register("event-head", "outlook/head.html")
        additions.register("event-timing", "outlook/line.html", panels.of_event)
        additions.register("event-panels", "outlook/panel.html", panels.of_event)
        additions.register("entry-panels", "outlook/own.html", panels.of_entry)

from django.apps import AppConfig


class OutlookConfig(AppConfig):
    name = "tourney.outlook"

    def ready(self) -> None:
        from barpoint.runtime import deadlines

        from ..pages.standings import extra_columns
        from . import columns, services
        from .models import Outlook

        deadlines.register(Outlook, services.run_deadline, lock_order=70)
        extra_columns.append(columns.chances)

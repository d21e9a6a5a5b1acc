from django.apps import AppConfig


class MoneyConfig(AppConfig):
    name = "tourney.money"

    def ready(self) -> None:
        from barpoint.core import additions

        from ..events.copies import event_copied
        from .copying import copy_pots
        from .views import desk_tab

        event_copied.connect(copy_pots)
        additions.register("desk-tabs", "money/desk_tab.html", desk_tab)

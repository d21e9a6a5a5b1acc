from django.apps import AppConfig


class MoneyConfig(AppConfig):
    name = "tourney.money"

    def ready(self) -> None:
        from ..events.copies import event_copied
        from .copying import copy_pots

        event_copied.connect(copy_pots)

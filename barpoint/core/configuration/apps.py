from celery.signals import task_prerun
from django.apps import AppConfig


class ConfigurationConfig(AppConfig):
    name = "barpoint.core.configuration"

    def ready(self) -> None:
        from .current import forget

        task_prerun.connect(forget)

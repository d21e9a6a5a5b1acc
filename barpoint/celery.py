"""The Celery application: `celery -A barpoint worker -Q timers`."""

import os

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "barpoint.settings")

app = Celery("barpoint", include=["barpoint.core.deadlines"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@signals.setup_logging.connect
def keep_our_logging(**details: object) -> None:
    """With a receiver here, Celery leaves logging as the settings have it."""

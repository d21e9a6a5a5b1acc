"""The Celery application: `celery -A barpoint worker -Q timers`."""

import os

from celery import Celery, signals
from kombu.transport.virtual import QoS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "barpoint.settings")

app = Celery("barpoint", include=["barpoint.runtime.deadlines"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()

# Handing unfinished tasks back to a Redis that has died kills the worker. The sweeper sends them again.
QoS.restore_at_shutdown = False


@signals.setup_logging.connect
def keep_our_logging(**details: object) -> None:
    """With a receiver here, Celery leaves logging as the settings have it."""

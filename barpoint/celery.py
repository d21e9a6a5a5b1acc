"""The Celery application: `celery -A barpoint worker -Q timers`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "barpoint.settings")

app = Celery("barpoint", include=["barpoint.core.deadlines"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()

import logging
import signal
import threading
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from barpoint.runtime import deadlines
from barpoint.runtime.threads import kept_connection
from barpoint.site.housekeeping import SWEEP_SECONDS

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Hand due deadlines to the Celery workers. More than one sweeper may run."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("REDIS_URL is not set. An embedded server sweeps for itself.")
        stopping = threading.Event()
        for signal_number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(signal_number, lambda *_: stopping.set())
        logger.info("Sweeping")
        sweeper = deadlines.Sweeper()
        while not stopping.wait(SWEEP_SECONDS):
            try:
                if sweeper.has_work():
                    with kept_connection():
                        sweeper.work()
                    (settings.DATA_DIR / "swept").touch()  # For a health check.
            except Exception as error:
                logger.warning("A sweep failed and will be tried again: %r", error)
                stopping.wait(0.5)

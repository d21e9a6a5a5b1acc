import gc
import socket
import sys
from contextlib import nullcontext
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection

from barpoint.core.limits import MAX_MESSAGE_BYTES
from barpoint.site import announcing, database_upkeep, serving
from barpoint.site.backups.errors import in_plain_words
from bots.weights import WeightsError, check_weights

from ...demo.events import create_demo


class Command(BaseCommand):
    help = "Migrate, then serve pages, the API and sockets; without REDIS_URL, timers and bots as well."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the site to your network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--demo",
            action="store_true",
            help="a made-up club, kept apart from your site unless a folder is named",
        )

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        with serving.stopping_quietly(), nullcontext() if settings.REDIS_URL else serving.sole_use_of_data():
            serving.raise_open_file_limit()
            gc.set_threshold(10_000, 10, 50)  # Migrations make many objects.
            try:
                check_weights()
            except WeightsError as error:
                raise CommandError(error) from None
            listener = self._listen(host, port)
            self._prepare(demo=demo)
            try:
                announcing.announce(host, listener.getsockname()[1], self._say)
                connection.close()
                self._serve(listener)
            finally:
                with in_plain_words():
                    database_upkeep.checkpoint()

    @in_plain_words()
    def _prepare(self, *, demo: bool) -> None:
        call_command("migrate", verbosity=0, interactive=False, stdout=self.stdout)
        serving.check_stored_variants()
        call_command("clearsessions")
        database_upkeep.analyze()
        if demo:
            create_demo()

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()

    def _listen(self, host: str, port: int) -> socket.socket:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            return socket.create_server((host, port), family=family, backlog=2048)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host} port {port}: {error}") from None

    def _serve(self, listener: socket.socket) -> None:
        config = uvicorn.Config(
            "barpoint.asgi:application",
            lifespan="on",
            ws="websockets-sansio",
            # Room enough to answer an oversized message with an error; beyond it, the socket closes.
            ws_max_size=16 * MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            ws_ping_interval=20,
            ws_ping_timeout=15,
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=10,
        )
        config.load()
        # A thread that returns from the database should not wait 5 ms for the GIL after every query.
        # A cluster carries out commands on several threads, and under overload the shortest turns thrash.
        sys.setswitchinterval(0.002 if settings.REDIS_URL else 0.0002)
        serving.pace_garbage_collection()
        uvicorn.Server(config).run([listener])

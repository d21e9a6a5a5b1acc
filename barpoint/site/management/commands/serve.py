import gc
import socket
import sys
from contextlib import nullcontext
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection

from barpoint.core.accounts.services import admin_claim_path
from barpoint.core.limits import MAX_MESSAGE_BYTES
from barpoint.site.serving import check_stored_variants, reachable_hosts, sole_use_of_data
from bots.weights import WeightsError, check_weights
from tourney.demo import create_demo


class Command(BaseCommand):
    help = "Migrate, then serve pages, the API and sockets; without REDIS_URL, timers and bots as well."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the site to your network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--demo", action="store_true", help="add an event to watch and one to join")

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        with nullcontext() if settings.REDIS_URL else sole_use_of_data():
            try:
                check_weights()
            except WeightsError as error:
                raise CommandError(error) from None
            listener = self._listen(host, port)
            call_command("migrate", verbosity=0, interactive=False)
            check_stored_variants()
            call_command("clearsessions")
            if demo:
                create_demo()
            hosts = reachable_hosts(host)
            settings.ALLOWED_HOSTS += hosts
            address = settings.PUBLIC_URL or f"http://{hosts[0]}:{listener.getsockname()[1]}"
            self.stdout.write(f"Barpoint is at {address}/")
            if claim := admin_claim_path():
                self.stdout.write(f"This link works once, and makes you the site admin: {address}{claim}")
            self.stdout.flush()
            connection.close()
            self._serve(listener)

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
        sys.setswitchinterval(0.001)
        # A full collection stops every table, so it skips what start-up made, and comes seldom.
        gc.freeze()
        gc.set_threshold(10_000, 10, 50)
        uvicorn.Server(config).run([listener])

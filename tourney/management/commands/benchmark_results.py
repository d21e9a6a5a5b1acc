import gc
import random
import statistics
import time
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.test import Client
from django.test.utils import setup_databases, teardown_databases

from barpoint.core.accounts.services import issue_token
from barpoint.core.models import User
from tourney.formats import FORMATS
from tourney.models import Entrant, Pairing
from tourney.services import running, setup


class Command(BaseCommand):
    help = "Times POSTing a result that does not end its round, in each format, on a throwaway database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--players", type=int, default=1024)
        parser.add_argument("--results", type=int, default=200, help="timed in each format")

    def handle(self, *args: Any, players: int, results: int, **options: Any) -> None:
        if connection.vendor == "sqlite":  # A file, so that each commit is synced as in the product.
            connection.settings_dict["TEST"]["NAME"] = f"{connection.settings_dict['NAME']}.benchmark"
        throwaway = setup_databases(verbosity=0, interactive=False, serialized_aliases=[])
        gc.freeze()  # As the server does once it has loaded.
        try:
            director = User.objects.create(username="director", is_approved_director=True)
            users = User.objects.bulk_create(User(username=f"player{n}") for n in range(players))
            for key in FORMATS:
                self.measure(key, director, users, results)
        finally:
            teardown_databases(throwaway, verbosity=0)

    def measure(self, key: str, director: User, users: list[User], results: int) -> None:
        """Every player has an account, so each result also pays Bux and moves ratings."""
        rounds = 5 if "rounds" in FORMATS[key].options else None
        event = setup.create_event(
            by=director, name=key, format=key, venue="in-person", pacing="auto", rounds=rounds
        )
        Entrant.objects.bulk_create(Entrant(event=event, name=user.username, user=user) for user in users)
        running.start(event=event, by=director)
        token = issue_token(user=director, name=key)
        client = Client(headers={"Host": "localhost", "Authorization": f"Token {token}"})
        client.get(f"/api/v1/events/{event.pk}/", secure=True)  # The first request loads the site's routes.
        coin, wall, cpu = random.Random(1), [], []
        for pairing in list(event.pairings.filter(status=Pairing.Status.READY).order_by("pk"))[:-1][:results]:
            began = time.perf_counter(), time.process_time()
            body = {"winner": coin.choice(pairing.seats)}
            answer = client.post(
                f"/api/v1/pairings/{pairing.pk}/result/", body, "application/json", secure=True
            )
            if answer.status_code != 200:
                raise CommandError(f"A result was refused: {answer.content.decode()}")
            wall.append(1000 * (time.perf_counter() - began[0]))
            cpu.append(1000 * (time.process_time() - began[1]))
        self.stdout.write(f"{FORMATS[key].name} of {len(users):,}: CPU {spread(cpu)}; wall {spread(wall)}")


def spread(times: list[float]) -> str:
    high = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.1f} ms, 95% {high:.1f}, worst {max(times):.1f}"

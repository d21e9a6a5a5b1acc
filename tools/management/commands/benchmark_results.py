import gc
import logging
import random
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connections
from django.test import Client

from barpoint.core.accounts.services import issue_token
from barpoint.core.models import User
from tourney.events import setup
from tourney.formats import FORMATS
from tourney.models import Entrant, Event, Pairing

from ...benchmarks.database import throwaway_database

GROUP_SIZE = 4


class Command(BaseCommand):
    help = (
        "Times POSTing a result that does not end its round, in each format, on a throwaway database. "
        "With --locks, times how long each large action holds the write lock instead."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--players", type=int, help="1,024, or 4,096 with --locks")
        parser.add_argument("--results", type=int, default=200, help="timed in each format")
        parser.add_argument("--locks", action="store_true")
        parser.add_argument("--format", dest="formats", action="append", choices=list(FORMATS))

    def handle(self, *args: Any, players: int | None, results: int, locks: bool, **options: Any) -> None:
        with throwaway_database(on_disk=True):
            logging.disable(logging.INFO)
            gc.freeze()  # As the server does once it has loaded.
            self.director = User.objects.create(username="director", is_approved_director=True)
            size = players or (4096 if locks else 1024)
            # Every player has an account, so each result also pays Bux and moves ratings.
            self.users = User.objects.bulk_create(User(username=f"player{n}") for n in range(size))
            token = issue_token(user=self.director, name="benchmark")
            self.client = Client(headers={"Host": "localhost", "Authorization": f"Token {token}"})
            self.client.get("/api/v1/events/", secure=True)  # The first request loads the site's routes.
            usual = ("double-elimination", "swiss", "round-robin") if locks else FORMATS
            for key in options["formats"] or usual:
                (self.measure_locks if locks else self.measure_results)(key, results)

    def open_event(self, key: str, **settings: Any) -> Event:
        options = {"rounds": 5, "groups": len(self.users) // GROUP_SIZE}
        settings |= {name: value for name, value in options.items() if name in FORMATS[key].options}
        event = setup.create_event(by=self.director, name=key, format=key, **settings)
        Entrant.objects.bulk_create(
            Entrant(event=event, name=user.username, user=user) for user in self.users
        )
        return event

    def post(self, path: str, **body: Any) -> Any:
        answer = self.client.post(f"/api/v1/{path}/", body, "application/json", secure=True)
        if answer.status_code >= 300:
            raise CommandError(f"{path} was refused: {answer.content.decode()}")
        return answer.json()

    def enter_results(self, event: Event, most: int) -> tuple[list[float], list[float]]:
        """The CPU time and the wall time of each, in milliseconds."""
        coin, wall, cpu = random.Random(1), [], []
        for pairing in list(event.pairings.filter(status=Pairing.Status.READY).order_by("pk"))[:-1][:most]:
            began = time.perf_counter(), time.process_time()
            self.post(f"pairings/{pairing.pk}/result", winner=coin.choice(pairing.seats))
            wall.append(1000 * (time.perf_counter() - began[0]))
            cpu.append(1000 * (time.process_time() - began[1]))
        return cpu, wall

    def measure_results(self, key: str, results: int) -> None:
        event = self.open_event(key, venue="in-person", pacing="auto")
        self.post(f"events/{event.pk}/start")
        cpu, wall = self.enter_results(event, results)
        self.stdout.write(
            f"{FORMATS[key].name} of {len(self.users):,}: CPU {spread(cpu)}; wall {spread(wall)}"
        )

    def measure_locks(self, key: str, results: int) -> None:
        for venue in Event.Venue.values:
            event = self.open_event(key, venue=venue, pacing="director")
            path = f"events/{event.pk}"
            longest: dict[str, tuple[float, float]] = {}

            def act(
                name: str, route: str, longest: dict[str, tuple[float, float]] = longest, **body: Any
            ) -> None:
                began = time.process_time()
                with transactions() as held:
                    if route.endswith(("correct", "take-back", "end")):  # As the pages do them.
                        body["confirmation"] = self.post(route, preview=True, reason="Timing.", **body)[
                            "confirmation"
                        ]
                    self.post(route, reason="Timing.", **body)
                longest[name] = max(held), time.process_time() - began

            act("start", f"{path}/start")
            act("release", f"{path}/release")
            with transactions() as held:
                self.enter_results(event, results)
            act("announce", f"{path}/announcements", text="Hello.")
            for name in ("pause", "resume", "take-back", "release"):
                act(name, f"{path}/{name}")
            self.enter_results(event, 2)
            decided = event.pairings.filter(status=Pairing.Status.FINISHED).earliest("pk")
            (loser,) = set(decided.seats) - {decided.winner_id}
            act("correct", f"pairings/{decided.pk}/correct", winner=loser)
            act("disqualify", f"entrants/{loser}/disqualify")
            act("end", f"{path}/end")
            result = statistics.median(held)
            self.stdout.write(
                f"{FORMATS[key].name} of {len(self.users):,}, {venue}: a result holds it {result:.1f} ms"
            )
            for name, (lock, total) in longest.items():
                self.stdout.write(
                    f"  {name:<11}{lock:6.0f} ms, {lock / result:4.1f} results; {total:.1f} s in all"
                )


@contextmanager
def transactions() -> Iterator[list[float]]:
    """The CPU time of each transaction inside, in milliseconds, up to its commit or rollback."""
    database, held, began = connections["default"], [], [0.0]

    def timed(method: Callable[..., None], *, ends: bool) -> Callable[..., None]:
        def call(*args: Any, **options: Any) -> None:
            method(*args, **options)
            if ends:
                held.append(1000 * (time.process_time() - began[0]))
            began[0] = time.process_time()

        return call

    with mock.patch.multiple(
        database,
        set_autocommit=timed(database.set_autocommit, ends=False),
        commit=timed(database.commit, ends=True),
        rollback=timed(database.rollback, ends=True),
    ):
        yield held


def spread(times: list[float]) -> str:
    high = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return f"median {statistics.median(times):.1f} ms, 95% {high:.1f}, worst {max(times):.1f}"

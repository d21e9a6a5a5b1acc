import gc
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import transaction

from barpoint.core.models import User
from tourney import signals
from tourney.events import running, setup
from tourney.events.batches import MATCHES_A_BATCH
from tourney.events.rooms import tables
from tourney.models import Entrant, Event, Pairing
from tourney.notices import causes
from tourney.notices.models import Look, Subscription, Way
from tourney.notices.news import looking

from ...benchmarks.database import throwaway_database


@contextmanager
def without_notices() -> Iterator[None]:
    signals.tables_called.disconnect(causes.tables_called)
    signals.event_changed.disconnect(causes.event_changed)
    yield
    causes.connect()


def make_copies() -> None:
    while look := Look.objects.first():
        looking.run_deadline(look.pk, look.version)


def milliseconds(work: Callable[[], object], after: Callable[[], object] = lambda: None) -> float:
    """Of CPU. It is rolled back, so that the same work can be timed again."""
    with transaction.atomic():
        after()
        began = time.thread_time()
        work()
        spent = time.thread_time() - began
        transaction.set_rollback(True)
    return 1000 * spent


class Command(BaseCommand):
    help = "Times results and batches of tables with and without notices, on a throwaway database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--subscribed", type=int, default=50, help="the percentage with Web Push")

    def handle(self, *args: Any, subscribed: int, **options: Any) -> None:
        with throwaway_database(on_disk=True):
            gc.freeze()
            self.director = User.objects.create(username="director", is_approved_director=True)
            users = User.objects.bulk_create(User(username=f"player{n}") for n in range(4096))
            Subscription.objects.bulk_create(
                Subscription(user=user, way=Way.PUSH) for n, user in enumerate(users) if n % 100 < subscribed
            )
            self.results(self.start(users[:1024], "in-person"))
            for venue in Event.Venue.values:
                self.batches(self.start(users, venue))

    def start(self, users: list[User], venue: str) -> Event:
        event = setup.create_event(by=self.director, name=venue, format="single-elimination", venue=venue)
        Entrant.objects.bulk_create(Entrant(event=event, name=user.username, user=user) for user in users)
        running.start(event=event, by=self.director)
        return Event.objects.get(pk=event.pk)

    def results(self, event: Event) -> None:
        ready = list(event.pairings.filter(status=Pairing.Status.READY).order_by("slot")[:120])
        entering = [
            partial(running.enter_result, pairing=p, by=self.director, winner=p.first_id) for p in ready
        ]
        for enter in entering[::2]:
            enter()
        self.compare("A result that calls the next table, of 1,024 players", entering[1::2])

    def batches(self, event: Event) -> None:
        def seat(pairings: list[Pairing]) -> None:
            for pairing in pairings:
                pairing.match = None
            tables._seat(event, [(pairing, pairing.table or 0) for pairing in pairings])

        ready = list(event.pairings.filter(status=Pairing.Status.READY).select_related("first", "second"))
        work = [partial(seat, ready[at : at + MATCHES_A_BATCH]) for at in range(0, 2000, MATCHES_A_BATCH)]
        self.compare(f"A batch of {MATCHES_A_BATCH} tables, of 4,096 players, {event.venue}", work)

    def compare(self, what: str, pieces: Sequence[Callable[[], object]]) -> None:
        make_copies()
        plain, told, copying = [], [], []
        for work in pieces:
            with without_notices():
                plain.append(milliseconds(work))
            told.append(milliseconds(work))
            copying.append(milliseconds(make_copies, after=work))
        before, after = statistics.median(plain), statistics.median(told)
        self.stdout.write(f"{what}: {before:.1f} ms without, {after:.1f} ms with, × {after / before:.2f}")
        self.stdout.write(f"  and afterwards, on the notices' queue, {statistics.median(copying):.1f} ms")

import copy
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction
from django.test import Client

from barpoint.core.models import User
from barpoint.core.timekeeping import now
from tourney.clubs.models import Member
from tourney.clubs.services import found_club
from tourney.events import adjudication, running, setup
from tourney.models import Entrant, Event, Pairing, StageEntry
from tourney.seasons import services
from tourney.signals import event_changed

from ...benchmarks.database import throwaway_database

FIELD = 8


class Command(BaseCommand):
    help = "Compares a club's tables with those of one a tenth its size, in CPU time, on a spare database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--members", type=int, default=500)
        parser.add_argument("--events", type=int, default=1000)
        parser.add_argument("--repeats", type=int, default=15)

    def handle(self, *args: Any, members: int, events: int, repeats: int, **options: Any) -> None:
        if members < 10 * FIELD or repeats < 1:
            raise CommandError(f"It needs {10 * FIELD} members or more, and one repeat.")
        with throwaway_database():
            with transaction.atomic():
                clubs = [Sample("Small", members // 10, events // 10), Sample("Large", members, events)]
            for _ in range(repeats):  # In turn, so that a busy machine slows both alike.
                for club in clubs:
                    club.measure()
            for club in clubs:
                club.measure_rebuilding()
            for what in clubs[0].times:
                small, large = (1000 * statistics.median(club.times[what]) for club in clubs)
                self.stdout.write(f"{what:<40}{small:8.1f} ms{large:8.1f} ms{large / small:7.2f}×")


class Sample:
    """A club whose history is copies of one event, played by one regular and different others."""

    def __init__(self, name: str, members: int, events: int) -> None:
        self.owner, self.coin = User.objects.create(username=name), random.Random(1)
        self.club = found_club(by=self.owner, name=name, time_zone="UTC", rungs=True)
        self.members = Member.objects.bulk_create(
            Member(club=self.club, name=f"M{n}", name_key=f"m{n}") for n in range(members)
        )
        self.times: defaultdict[str, list[float]] = defaultdict(list)
        self.client = Client(headers={"Host": "localhost"})
        model, self.tonight = self.play(), self.open()
        for hours in range(1, events):
            self.copy(model, timedelta(hours=hours))
        dates = {"starts_on": now().date() - timedelta(days=366), "ends_on": now().date() + timedelta(days=1)}
        self.season = services.create_season(
            club=self.club, by=self.owner, name=name, attend=1, win=1, places="5/3/1", best=10, **dates
        )

    def open(self) -> Event:
        return setup.create_event(
            by=self.owner, club=self.club, name="Night", format="single-elimination", venue="in-person"
        )

    def field(self) -> list[Member]:
        return [self.members[0], *self.coin.sample(self.members[1:], FIELD - 1)]

    def play(self) -> Event:
        event = self.open()
        running.start(event=event, by=self.owner, members=[m.pk for m in self.field()])
        while pairing := event.pairings.filter(status=Pairing.Status.READY).first():
            running.enter_result(pairing=pairing, by=self.owner, winner=pairing.first_id)
        return Event.objects.get(pk=event.pk)

    def copy(self, model: Event, earlier: timedelta) -> None:
        event, stage, moment = copy.copy(model), copy.copy(model.first_stage), now() - earlier
        event.pk, event.started_at, event.finished_at = None, moment, moment
        event.save()
        stage.pk, stage.event = None, event
        stage.save()
        entrants: dict[int | None, Entrant] = {
            old.pk: Entrant(event=event, member=member, name=member.name, final_place=old.final_place)
            for old, member in zip(model.entrants.all(), self.field(), strict=True)
        }
        Entrant.objects.bulk_create(entrants.values())
        StageEntry.objects.bulk_create(StageEntry(stage=stage, entrant=each) for each in entrants.values())
        pairings = list(model.pairings.all())
        for pairing in pairings:
            pairing.pk, pairing.event, pairing.stage, pairing.decided_at = None, event, stage, moment
            pairing.first, pairing.second, pairing.winner = (
                entrants[pk] for pk in (*pairing.seats, pairing.winner_id)
            )
        Pairing.objects.bulk_create(pairings)

    def time(self, what: str, work: Callable[[], object]) -> None:
        began = time.process_time()
        work()
        self.times[what].append(time.process_time() - began)

    def get(self, address: str) -> None:
        if (status := self.client.get(address, secure=True).status_code) != 200:
            raise CommandError(f"{address} answered {status}.")

    def measure(self) -> None:
        table, home = self.season.get_absolute_url(), f"/clubs/{self.club.slug}/"
        final = self.play().pairings.latest("decided_at")
        self.time("the table, first after an event", partial(self.get, table))
        adjudication.correct(pairing=final, by=self.owner, winner=final.second_id, reason="A slip.")
        self.time("the table, first after a correction", partial(self.get, table))
        pages = {
            "the table": table,
            "a regular's page": self.members[0].get_absolute_url(),
            "a regular's points": f"{table}members/{self.members[0].pk}/",
            "ratings": f"{home}ratings/",
            "rungs": f"{home}ratings/?by=rung",
            "the club's page": home,
            "the calendar": f"{home}calendar/",
            "the whole table, by the API": f"/api/v1{table}standings/",
        }
        for what, address in pages.items():
            self.time(what, partial(self.get, address))
        self.client.force_login(self.owner)
        self.time("the member list", partial(self.get, f"{home}members/"))
        self.time("the desk's tick-list", partial(self.get, f"{self.tonight.get_absolute_url()}desk/"))
        self.client.logout()

    def measure_rebuilding(self) -> None:
        """A slip in the oldest event: every later result is rated again."""
        oldest = self.club.events.filter(status=Event.Status.FINISHED).earliest("started_at")
        final = oldest.pairings.get(bracket="final")
        Pairing.objects.filter(pk=final.pk).update(winner=final.second_id)
        event_changed.send(Event, event=oldest, status_before=oldest.status)
        self.time("the table, the oldest result changed", partial(self.get, self.season.get_absolute_url()))

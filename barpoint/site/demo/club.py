"""A club with three months of Tuesdays behind it. Its members are labels, and dice chose its winners."""

import random
from datetime import datetime, time, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F

from barpoint.core.models import User
from barpoint.core.timekeeping import now
from tourney.clubs import members, services
from tourney.clubs.models import Club, Member
from tourney.events import running, setup
from tourney.events.editing import editing
from tourney.models import Event, Pairing, Ruling
from tourney.seasons.services import create_season
from tourney.series.services import create_series
from tourney.signals import event_changed

WEEKS = 13
TUESDAY = 1
NAMES = [f"Demo player {letter}" for letter in "ABCDEFGHIJKL"]
NIGHT: dict[str, Any] = {
    "name": "Tuesday knockout",
    "venue": "in-person",
    "preset": "consolation",
    "match_points": "5",
}
SEASON: dict[str, Any] = {"name": "Demo season", "attend": 1, "win": 1, "places": "5/3/1", "best": 10}


@transaction.atomic
def create_club(house: User) -> Club:
    club = services.found_club(
        by=house,
        name="Demo club",
        description="A made-up club, to show what a real one looks like. It meets on Tuesdays at 19:30.",
        news="Every name and result here is made up.",
        rungs=True,
    )
    people = members.import_members(club=club, by=house, roster="\n".join(NAMES))
    yesterday = now().astimezone(club.zone).date() - timedelta(days=1)
    latest = datetime.combine(yesterday - timedelta(days=(yesterday.weekday() - TUESDAY) % 7), time(19, 30))
    nights = [latest.replace(tzinfo=club.zone) - timedelta(weeks=weeks) for weeks in reversed(range(WEEKS))]
    chance = random.Random(0)
    for night in nights:
        _backdate(_play(club, house, people, chance), night)
    create_series(
        club=club, by=house, event=NIGHT, first=latest + timedelta(weeks=1), rule="FREQ=WEEKLY;BYDAY=TU"
    )
    first_day = nights[0].date()
    last_day = first_day + timedelta(weeks=52)
    create_season(club=club, by=house, starts_on=first_day, ends_on=last_day, **SEASON)
    return club


def _play(club: Club, house: User, people: list[Member], chance: random.Random) -> Event:
    """Whoever is earlier in `people` comes more often, and wins more often."""
    event = setup.create_event(by=house, club=club, **NIGHT)
    came = people[:4] + chance.sample(people[4:], chance.randint(2, 4))
    running.start(event=event, by=house, members=[member.pk for member in came])
    while ready := list(event.pairings.filter(status=Pairing.Status.READY).order_by("pk")):
        with editing(event.pk):  # A round at a time, which is quicker.
            for pairing in ready:
                winner = chance.choices(sorted(filter(None, pairing.seats)), weights=(3, 2))[0]
                running.enter_result(pairing=pairing, by=house, winner=winner)
    return event


def _backdate(event: Event, start: datetime) -> None:
    event.refresh_from_db()
    age = (event.started_at or now()) - start
    earlier = {name: F(name) - age for name in ("created_at", "started_at", "finished_at")}
    Event.objects.filter(pk=event.pk).update(starts_at=start, **earlier)
    event.pairings.update(called_at=F("called_at") - age, decided_at=F("decided_at") - age)
    event_changed.send(Event, event=event, status_before=event.status)
    Ruling._base_manager.filter(event=event).update(created_at=F("created_at") - age)

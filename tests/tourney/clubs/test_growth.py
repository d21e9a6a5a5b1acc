"""A club's pages ask as much of the database in an old, large club as in a young one."""

from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tourney.clubs import members
from tourney.clubs.models import Sanction
from tourney.models import Entrant, Event, Pairing, Stage


def age(cast, regular, *, people, events):
    """Adds members, and finished events in which `regular` beat one of them."""
    names = "\n".join(f"Member {people}-{number}" for number in range(people))
    added = members.import_members(club=cast.club, by=cast.director, roster=names)
    Sanction.objects.bulk_create(
        Sanction(member=m, kind="warning", reason="Late.", by=cast.director) for m in added
    )
    times = [cast.clock.now - timedelta(hours=n + 1) for n in range(events)]
    over = {"name": "Earlier", "owner": cast.director, "club": cast.club, "status": "finished"}
    made = Event.objects.bulk_create(Event(started_at=at, finished_at=at, **over) for at in times)
    stages = Stage.objects.bulk_create(
        Stage(event=e, format="single-elimination", match_points="5", lines=2) for e in made
    )
    firsts = Entrant.objects.bulk_create(
        Entrant(event=e, name=regular.name, member=regular, final_place=1) for e in made
    )
    seconds = Entrant.objects.bulk_create(
        Entrant(event=e, name="Other", member=added[n % people], final_place=2) for n, e in enumerate(made)
    )
    final = {
        "round": 1,
        "slot": 0,
        "bracket": "final",
        "points": 5,
        "variant": "standard",
        "status": "finished",
    }
    Pairing.objects.bulk_create(
        Pairing(event=s.event, stage=s, first=a, second=b, winner=a, outcome="played", decided_at=at, **final)
        for s, a, b, at in zip(stages, firsts, seconds, times, strict=True)
    )


def pages(cast, regular, night):
    club = cast.club.get_absolute_url()
    return [
        "/clubs/",
        club,
        f"{club}members/",
        f"{club}discipline/",
        regular.get_absolute_url(),
        f"/events/{night.id}/desk/",
    ]


def test_no_page_grows_with_the_members_or_the_events(cast, client):
    regular, night = cast.add("Regular"), cast.open()
    client.force_login(cast.director)

    def measured():
        for page in pages(cast, regular, night):
            client.get(page)  # What is derived from results is worked out once.
            with CaptureQueriesContext(connection) as queries:
                size = len(client.get(page).content)
            yield page, len(queries), size

    age(cast, regular, people=60, events=30)
    young = list(measured())
    age(cast, regular, people=440, events=970)
    for (page, queries, size), old in zip(young, measured(), strict=True):
        assert (old[1], old[2] < size * 1.1) == (queries, True), page

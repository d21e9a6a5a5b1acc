from datetime import timedelta

from barpoint.site.audit import faults
from barpoint.site.demo.events import create_demo
from tourney.clubs.models import Club
from tourney.events import listeners
from tourney.events.entries import services as entries
from tourney.models import Event


def test_the_demo_has_a_club_with_a_history_an_event_to_watch_and_one_to_join(cast, clock, client):
    create_demo()
    create_demo()
    club = Club.objects.get(name="Demo club")
    played = club.events.filter(status="finished").order_by("started_at")
    assert clock.now - played[0].started_at > timedelta(weeks=12)
    assert {event.started_at.strftime("%a %H:%M") for event in played} == {"Tue 19:30"}
    assert club.events.filter(status="registering", starts_at__gt=clock.now).exists()
    table = client.get(f"/api/v1/seasons/{club.seasons.get().pk}/standings/").json()
    assert table[0]["points"] > table[-1]["points"] > 0
    assert list(faults()) == []

    watched, joinable = Event.objects.filter(club=None).order_by("pk")
    assert (watched.status, watched.pairings.filter(status="ready").count()) == ("running", 4)
    home_page = client.get("/").text
    assert watched.get_absolute_url() in home_page and joinable.name in home_page
    entries.join(event=joinable, user=cast.user("A"))
    listeners.run_event_deadline(joinable.pk, joinable.version)
    joinable.refresh_from_db()
    assert joinable.status == "running"

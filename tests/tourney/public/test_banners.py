from datetime import timedelta

import pytest

from barpoint.core import banners
from barpoint.runtime import live
from tourney.models import DirectorCall, Entrant, Event


def shown_to(user):
    return " ".join(live.rendering(banners.FRAGMENT, user.pk, fresh=True).split())


@pytest.fixture
def event(make_user, clock):
    starts_at = clock.now + timedelta(minutes=60)
    return Event.objects.create(
        name="Club <night>", owner=make_user("owner"), starts_at=starts_at, check_in_minutes=30
    )


def test_an_entrant_is_asked_to_check_in_from_when_it_opens_until_they_do(event, white, black, clock, client):
    Entrant.objects.create(event=event, user=white, name="White")
    assert shown_to(white) == ""
    clock.now += timedelta(minutes=30)
    client.force_login(white)
    assert "Check in for Club &lt;night&gt;" in client.get("/rules/").text
    assert shown_to(black) == ""
    client.post(event.get_absolute_url(), {"do": "check-in"})
    assert shown_to(white) == ""


def test_every_director_is_told_of_calls_until_they_are_answered(event, white, black, clock, monkeypatch):
    told = []
    event.directors.add(event.owner, black)
    entrant = Entrant.objects.create(event=event, user=white, name="White")
    monkeypatch.setattr(banners, "changed", told.append)
    first, _ = (DirectorCall.objects.create(event=event, entrant=entrant) for _ in range(2))
    assert set(told) == {event.owner_id, black.pk}
    assert "2 calls or disputes are waiting" in shown_to(event.owner)
    assert shown_to(white) == ""
    first.answered_at = clock.now
    first.save()
    assert "A call or dispute is waiting" in shown_to(black)
    DirectorCall.objects.update(answered_at=clock.now)
    assert shown_to(black) == ""

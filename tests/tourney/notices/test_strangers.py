"""What a stranger can make the site send to somebody."""

from datetime import timedelta

import pytest

from tourney.clubs.members import add_member
from tourney.clubs.services import found_club
from tourney.events import adjudication, setup
from tourney.events.entries import invitations
from tourney.events.entries import services as entries
from tourney.notices.models import Delivery


@pytest.fixture
def stranger(club):
    return club.user("stranger")


@pytest.fixture
def reader(club, phone_of):
    phone_of(user := club.user("reader"))
    return user


def event_of(by, **settings):
    return setup.create_event(by=by, name="Cheap watches", format="swiss", **settings)


def is_sent(by, event):
    invitations.invite(event=event, by=by, username="reader")
    return Delivery.objects.filter(notice__data__event_id=event.pk).exists()


def test_an_invitation_is_listed_and_not_sent(stranger, reader, told):
    assert not is_sent(stranger, event_of(stranger))
    assert told(reader) == ["You are invited to play in Cheap watches."]


@pytest.mark.parametrize("standing", ["is_approved_director", "is_superuser"])
def test_whoever_the_site_vouches_for_is_no_stranger(stranger, reader, standing):
    setattr(stranger, standing, True)
    stranger.save()
    assert is_sent(stranger, event_of(stranger))


def test_naming_an_approved_co_director_does_not_help(club, stranger, reader):
    event = event_of(stranger)
    setup.add_director(event=event, by=stranger, username=club.director.username)
    assert not is_sent(stranger, event)


def test_staff_are_strangers_to_a_listed_member_until_that_member_takes_part(stranger, reader):
    home = found_club(by=stranger, name="The Anchor")
    add_member(club=home, by=stranger, username="reader")
    assert not is_sent(stranger, event_of(stranger, club=home))
    entries.join(event=event_of(stranger, club=home), user=reader)
    assert is_sent(stranger, event_of(stranger, club=home))


def test_entering_an_account_is_no_way_round(stranger, reader, told, clock):
    event = event_of(stranger, starts_at=clock.now + timedelta(hours=2))
    entrant = entries.add_entrant(event=event, by=stranger, username="reader")
    steps = [
        lambda: setup.change_event(event=event, by=stranger, starts_at=clock.now + timedelta(minutes=90)),
        lambda: clock.advance(4500),
        lambda: adjudication.disqualify(entrant=entrant, by=stranger, reason="Buy now"),
        lambda: entries.remove(entrant=entrant, by=stranger),
    ]
    for step in steps:
        clock.advance()
        step()
        clock.advance()
        assert not Delivery.objects.exists()
    assert len(told(reader)) == 5 and "Buy now" not in str(told(reader))


def test_whoever_joined_a_strangers_event_is_sent_its_news(stranger, reader, clock):
    entries.join(event=(event := event_of(stranger)), user=reader)
    adjudication.cancel_event(event=event, by=stranger, reason="Snow.")
    clock.advance()
    assert Delivery.objects.get().notice.kind == "event.cancelled"

"""A league's live parts: one player's fixtures, and its section of the desk."""

from django.db.models import Prefetch
from django.template.loader import render_to_string

from barpoint.core.additions import Variables
from barpoint.core.models import User
from barpoint.core.timekeeping import now

from ..models import Entrant, Event, Pairing, Ruling
from .listing import OwnFixture, fixtures_of, with_details
from .models import Fixture
from .pacing import is_league

LISTED_AT_THE_DESK = 200
PROPOSAL_FIELDS = 3


def is_own_entry(user: User | None, entrant_id: int) -> bool:
    return user is not None and Entrant.objects.filter(pk=entrant_id, user=user).exists()


def is_entry_key(key: str, entrant_id: int) -> bool:
    return Entrant.objects.filter(pk=entrant_id, key=key, user=None).exists()


def fixtures(entrant_id: int) -> str:
    entrant = Entrant.objects.select_related("event").get(pk=entrant_id)
    own = [OwnFixture(fixture, entrant) for fixture in fixtures_of(entrant)]
    context = {
        "event": entrant.event,
        "entrant": entrant,
        "open": [each for each in own if each.pairing.status == Pairing.Status.READY],
        "decided": [each for each in own if each.pairing.status == Pairing.Status.FINISHED],
        "proposal_fields": range(PROPOSAL_FIELDS),
    }
    return render_to_string("leagues/own_fixtures.html", context)


def in_a_league(event: Event) -> Variables:
    return {} if is_league(event) else None


def desk_panel(event: Event) -> Variables:
    if not (is_league(event) and event.is_under_way):
        return None
    unplayed = Fixture.objects.filter(
        pairing__event=event, pairing__status=Pairing.Status.READY, pairing__match=None
    )
    coming = unplayed.filter(pairing__play_by__gt=now())
    closings = Prefetch("pairing__rulings", Ruling.objects.filter(kind="close-table"), "closed_tables")
    overdue = with_details(unplayed.filter(pairing__play_by__lte=now())).prefetch_related(closings)
    return {
        "overdue": overdue[:LISTED_AT_THE_DESK],
        "coming": with_details(coming)[:LISTED_AT_THE_DESK],
        "unlisted": max(0, coming.count() - LISTED_AT_THE_DESK),
    }

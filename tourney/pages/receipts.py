"""What the desk says once something is done. On a phone, the change itself is often off the screen."""

from collections.abc import Sized

from django.urls import reverse
from django.utils.html import format_html

from ..formats.base import count_of
from ..models import Event, Pairing
from .cards import lone_card

NAMED_CALLS = 2


def for_result(pairing: Pairing, returned: object) -> str:
    """The result, a way to put it right, and whom to send to a table."""
    pairing.refresh_from_db()
    if pairing.status != Pairing.Status.FINISHED:
        return "That pairing needs no result."
    since = pairing.event.pairings.filter(status=Pairing.Status.READY, called_at__gte=pairing.decided_at)
    called = list(since.select_related("first", "second").order_by("table")[: NAMED_CALLS + 1])
    calls = " ".join(f"Now at table {other.table}: {other}." for other in called)
    return format_html(
        '<b>{}.</b> <a href="{}">Correct</a> {}',
        lone_card(pairing).summary,
        reverse("tourney:pairing-power", args=[pairing.pk, "correct"]),
        "The next round has begun." if len(called) > NAMED_CALLS else calls,
    )


def for_entrants(event: Event, returned: Sized) -> str:
    return f"Added {count_of(len(returned), 'player')}."


def for_announcement(event: Event, returned: object) -> str:
    return "Announced to every entrant."

"""What the desk says once something is done. It is read from the log, so that it is true."""

from django.utils.html import format_html

from barpoint.core.actions.action import Done

from ..events.all_actions import address_of
from ..formats.base import count_of
from ..models import Pairing
from ..pages.cards import lone_card

NAMED_TABLES = 2


def message_for(done: Done) -> str:
    if done.is_repeat:
        return "That had already been done, so nothing more was changed."
    if not done.entries:
        return "That was already so. Nothing was changed."
    entry = done.entries[-1]
    if entry.pairing and entry.kind in ("played", "result", "transcript"):
        return _for_result(entry.pairing)
    if entry.kind == "enter" and len(entry.parameters["names"]) > 1:
        return f"Added {count_of(len(entry.parameters['names']), 'player')}."
    return " ".join(entry.text for entry in done.entries)


def _for_result(pairing: Pairing) -> str:
    """The result, a way to put it right, and whom to send to a table."""
    since = pairing.event.pairings.filter(status=Pairing.Status.READY, called_at__gte=pairing.decided_at)
    called = list(since.select_related("first", "second").order_by("table")[: NAMED_TABLES + 1])
    seatings = " ".join(f"Now at table {other.table}: {other}." for other in called)
    return format_html(
        '<b>{}.</b> <a href="{}">Correct</a> {}',
        lone_card(pairing).summary,
        address_of(pairing, "correct"),
        "The next round has begun." if len(called) > NAMED_TABLES else seatings,
    )

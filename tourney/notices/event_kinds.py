"""The notices that events cause: what each says, and for how long it is true."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now
from games.models import UNFINISHED, Match, seated

from ..models import DirectorCall, Entrant, Event, Invitation, Pairing
from .kinds import Kind, Topic, define
from .models import Notice, Way

EXPECTED = (Entrant.Status.ACTIVE, Entrant.Status.WAITING)
SAME_START = timedelta(minutes=5)
"""A restart of the server puts a start off a little, and that outdates no reminder."""


def naming(event: Event) -> dict[str, Any]:
    return {"event_id": event.pk, "event": event.name}


def entries_of(notice: Notice) -> QuerySet[Entrant]:
    """Its reader's entry in its event."""
    own = Q(user=notice.user_id) if notice.user_id else Q(pk=notice.entrant_id)
    return Entrant.objects.filter(own, event=notice.data["event_id"])


def _own_entries(notice: Notice) -> QuerySet[Entrant]:
    return entries_of(notice).filter(status__in=EXPECTED)


def _own_ready_pairing(notice: Notice) -> tuple[Pairing, int] | None:
    """With their seat."""
    entrant = _own_entries(notice).first()
    pairing = Pairing.objects.filter(pk=notice.data["pairing_id"], status=Pairing.Status.READY).first()
    if entrant is None or pairing is None or entrant.pk not in pairing.seats:
        return None
    return pairing, pairing.seats.index(entrant.pk)


def _board_waits(notice: Notice) -> bool:
    own = _own_ready_pairing(notice)
    return own is not None and own[0].table == notice.data["table"] and own[0].reported_by_id is None


def _match_waits(notice: Notice) -> bool:
    if (own := _own_ready_pairing(notice)) is None or (match := own[0].match) is None:
        return False
    is_called = match.pk == notice.data["match_id"] and match.status == Match.Status.CALLED
    return is_called and not match.players[own[1]].ready


def _report_waits(notice: Notice) -> bool:
    if (own := _own_ready_pairing(notice)) is None:
        return False
    pairing, data = own[0], notice.data
    scores = pairing.scores and sorted(pairing.scores, reverse=True)
    return not pairing.disputed and (pairing.reported_winner_id, scores) == (
        data["winner_id"],
        data["scores"],
    )


def _must_check_in(notice: Notice) -> bool:
    entrant = _own_entries(notice).filter(checked_in=False).first()
    return entrant is not None and entrant.event.check_in_is_open


def _is_yet_to_start(notice: Notice) -> bool:
    entrant = _own_entries(notice).filter(event__status=Event.Status.REGISTERING).first()
    start = entrant.event.starts_at if entrant else None
    told = datetime.fromisoformat(notice.data["at"])
    return start is not None and now() < start and abs(start - told) <= SAME_START


def _is_unanswered(notice: Notice) -> bool:
    calls = DirectorCall.objects.filter(pk=notice.data["call_id"], answered_at=None)
    return calls.exclude(event__status=Event.Status.CANCELLED).exists()


def _invitation_stands(notice: Notice) -> bool:
    invitations = Invitation.objects.filter(pk=notice.data["invitation_id"])
    return invitations.filter(event__status=Event.Status.REGISTERING).exists() and not _own_entries(notice)


def _lobby_and_tables(notice: Notice) -> list[str]:
    """An announcement is said in the lobby, and at the tables that are open when it is made."""
    event_id = notice.data["event_id"]
    own = seated(notice.user_id or 0).filter(pairing__event=event_id, status__in=UNFINISHED)
    tables = [match.get_absolute_url() for match in own.filter(pairing__called_at__lte=notice.told_at)]
    return [reverse("event-lobby:lobby", args=[event_id]), *tables]


# Mail is too slow for a table, unless somebody asks for it.
TABLES = Topic("tables", _("Your table is ready, or you have a bye"), ways=(Way.PUSH,))

BOARD_READY = define(
    Kind(
        "table.board",
        TABLES,
        title="Go to table {table}",
        text="You play {opponent} at table {table} in {event}.",
        holds=_board_waits,
        lifetime=timedelta(minutes=30),
    )
)
MATCH_READY = define(
    Kind(
        "table.online",
        TABLES,
        title="Your table is ready",
        text="Your match against {opponent} in {event} is waiting for you.",
        holds=_match_waits,
        has_banner=True,
    )
)
CHECK_IN = define(
    Kind(
        "event.check-in",
        Topic("check-in", "Check-in is open"),
        title="Check in for {event}",
        text="Check in before {at}, or {event} begins without you.",
        times=("at",),
        holds=_must_check_in,
        has_banner=True,
    )
)
STARTS_SOON = define(
    Kind(
        "event.starts-soon",
        Topic("starts", "An event that you entered starts soon"),
        title="{event} starts soon",
        text="{event} starts on {at}.",
        times=("at",),
        holds=_is_yet_to_start,
        lifetime=timedelta(hours=1),
    )
)
ANNOUNCEMENTS = Topic("announcements", "Announcements")
ANNOUNCEMENT = define(
    Kind("event.announcement", ANNOUNCEMENTS, title="{event}", text="{text}", also_shown_on=_lobby_and_tables)
)
SERVER_ANNOUNCEMENT = define(
    Kind(
        "event.server-announcement",
        ANNOUNCEMENTS,
        title="{event}",
        text=lambda data: str(Statement(data["statement"])),
    )
)
RESULT_TO_CONFIRM = define(
    Kind(
        "result.to-confirm",
        Topic("results", "A result to confirm"),
        title="Confirm your result in {event}",
        text=lambda data: (
            "{opponent} reports that {winner} won {won}–{lost}."
            if data["scores"]
            else "{opponent} reports that {winner} won."
        ),
        holds=_report_waits,
    )
)
INVITATION = define(
    Kind(
        "event.invitation",
        Topic("invitations", "Invitations", needs_account=True),
        title="An invitation to {event}",
        text="You are invited to play in {event}.",
        holds=_invitation_stands,
        lifetime=timedelta(days=3),
    )
)
CALLS = Topic("calls", "Calls and disputes, in events that you direct", needs_account=True)
CALL = define(
    Kind(
        "desk.call",
        CALLS,
        title="A call in {event}",
        text=lambda data: (
            "{name} calls the director: {message}" if data["message"] else "{name} calls the director."
        ),
        holds=_is_unanswered,
        has_banner=True,
    )
)
DISPUTE = define(
    Kind(
        "desk.dispute",
        CALLS,
        title="A dispute in {event}",
        text="{name} disputes a reported result.",
        holds=_is_unanswered,
        has_banner=True,
    )
)

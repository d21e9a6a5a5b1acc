"""Taking a person's name and words out of the site, and leaving their results.

Each club, event and table has a transaction of its own, so that a long career holds nobody up.
"""

from typing import Any

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from barpoint.core.errors import Conflict
from barpoint.core.models import User
from games.models import Match, MissedEnding, seated, still_seated
from tourney.chat.models import Line
from tourney.clubs import anonymity
from tourney.clubs.anonymity import Eraser
from tourney.clubs.models import Staff
from tourney.events.editing import OPEN, editing
from tourney.events.entries import services as entries
from tourney.leagues.models import Feed, Step
from tourney.models import Appearance, DirectorCall, Entrant, Event, Exclusion, Invitation, Ruling
from tourney.notices.models import Choice, EventNotice, Notice, Subscription

from .export import own_remarks

#: Rows that mean nothing without their account.
DELETED_WITH_IT: tuple[Any, ...] = (
    *(Staff, Invitation, Exclusion, MissedEnding, Feed),
    *(Subscription, Notice, Choice, LogEntry),
)


def erase(user: User, label: str, **signal: Any) -> None:
    _check_nobody_waits_for(user)
    events = _events_that_name(user)
    for entrant in user.entries.filter(event__status=Event.Status.REGISTERING):
        entries.remove(entrant=entrant, by=user)
    own_remarks(user).delete()
    Line.objects.filter(user=user).update(author=label, text="")
    Step.objects.filter(entrant__user=user).update(note="")
    calls = DirectorCall.objects.filter(entrant__user=user)
    Notice.objects.filter(data__call_id__in=list(calls.values_list("pk", flat=True))).delete()
    calls.update(message="")
    for match in seated(user.pk).iterator():
        seat = match.user_ids.index(user.pk)
        with transaction.atomic():
            eraser = Eraser([match.names[seat]], label, [match.names[1 - seat]], whole_values=True)
            anonymity.erase_from_matches(Match.objects.filter(pk=match.pk), eraser)
    for member in user.memberships.all():
        if member.sanctions.bans_in_force().exists():  # The club must still know whom to turn away.
            user.memberships.filter(pk=member.pk).update(user=None, email="")
        else:
            anonymity.anonymise(member=member, by=user)
    for event_id in events:
        _erase_from_event(event_id, user, label)
    for model in DELETED_WITH_IT:
        model.objects.filter(user=user).delete()
    LogEntry.objects.filter(content_type__model="user", object_id=str(user.pk)).update(object_repr=label)


def _check_nobody_waits_for(user: User) -> None:
    if match := still_seated(user.pk).first():
        raise Conflict(_("You are still at a table (%(match)s). Leave it first.") % {"match": match})
    playing = user.entries.filter(event__status__in=Event.UNDER_WAY)
    for entrant in playing.select_related("event"):
        if entrant.status == Entrant.Status.ACTIVE or (entrant.event.is_online and entrant.member_id):
            raise Conflict(_("You are in %(event)s, which has not ended.") % {"event": entrant.event})
    for event in user.directed_events.filter(status__in=OPEN):
        if not event.all_directors().filter(is_active=True).exclude(pk=user.pk).exists():
            message = _(
                "You are the only director of %(event)s. End it, cancel it or add a co-director first."
            )
            raise Conflict(message % {"event": event})
    for role in user.club_roles.filter(role=Staff.Role.OWNER):
        club = role.club
        other_staff, other_members = club.staff.exclude(user=user), club.members.current().exclude(user=user)
        if not other_staff.filter(role=Staff.Role.OWNER).exists() and (other_staff or other_members.exists()):
            message = _("You are the only owner of %(club)s. Make somebody else an owner first.")
            raise Conflict(message % {"club": club})


def _events_that_name(user: User) -> list[int]:
    traces = (
        user.entries.values_list("event"),
        user.directed_events.values_list("pk"),
        Appearance.objects.filter(user=user).values_list("entrant__event"),
        Ruling.objects.filter(by=user).values_list("event"),
        Invitation.objects.filter(user=user).values_list("event"),
        Exclusion.objects.filter(user=user).values_list("event"),
    )
    return sorted({pk for trace in traces for (pk,) in trace})


def _erase_from_event(event_id: int, user: User, label: str) -> None:
    """Only stored names change. What other people typed stays as they typed it."""
    with editing(event_id) as event:
        # In a club's event an entry goes by its member's name, which is the club's to keep or to erase.
        theirs = Q(user=user, member=None)
        named = (event.entrants.filter(theirs), Appearance.objects.filter(theirs, entrant__event=event))
        names = {user.username, *(name for rows in named for name in rows.values_list("name", flat=True))}
        others = list(event.entrants.exclude(theirs).values_list("name", flat=True))
        for rows in named:
            rows.update(name=label)
        erase = Eraser(names, label, others, whole_values=True)
        erase.in_rows(event.rulings.all(), "parameters")
        erase.in_rows(Notice.objects.filter(data__event_id=event_id), "data")
        erase.in_rows(EventNotice.objects.filter(event=event), "data")
        Eraser(names, label, others).in_rows(event.rulings.exclude(stored_text=""), "stored_text")

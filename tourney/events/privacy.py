"""Who may see whose name. Results are for everybody. Who has entered a closed event is for its insiders."""

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext as _

from barpoint.core.errors import Forbidden
from barpoint.core.models import User

from ..clubs.access import check_insider, is_insider
from ..clubs.models import Member
from ..models import Entrant, Event, Ruling, StageEntry

#: Before the start, only these kinds of log entry are sure to name no entrant.
ABOUT_THE_EVENT = ("settings", "announce", "cancel", "below-minimum", "reopen")
INVITATIONS = ("invite", "uninvite")


def withholds_entries(event: Event) -> bool:
    """The draw makes public those who are in it."""
    return event.entry != Event.Entry.OPEN and event.started_at is None


def is_event_insider(event: Event, user: object) -> bool:
    """Its directors, its club's members, and whoever is entered or invited."""
    return isinstance(user, User) and (
        (event.club is not None and is_insider(event.club, user))
        or event.is_directed_by(user)
        or event.entrants.filter(user=user).exists()
        or event.invitations.filter(Q(user=user) | Q(member__user=user)).exists()
    )


def sees_every_entry(event: Event, user: object) -> bool:
    return event.entry == Event.Entry.OPEN or is_event_insider(event, user)


def sees_the_field(event: Event, user: object) -> bool:
    return not withholds_entries(event) or is_event_insider(event, user)


def refuse_unless(allowed: bool) -> None:
    if not allowed:
        why = _("This is shown only to the event's players and directors, and to its club's members.")
        raise Forbidden(why, code="members_only")


def field_of(event: Event, user: object) -> Event:
    """The event, for a page or a call that lists its players."""
    refuse_unless(sees_the_field(event, user))
    return event


def _drawn(entrants: QuerySet[Entrant]) -> QuerySet[Entrant]:
    in_a_draw = Exists(StageEntry.objects.filter(entrant=OuterRef("pk"), stage__source=None))
    return entrants.filter(in_a_draw | Q(status=Entrant.Status.STAND_IN), event__started_at__isnull=False)


def entrants_shown(event: Event, user: object) -> QuerySet[Entrant]:
    return event.entrants.all() if sees_every_entry(event, user) else _drawn(event.entrants.all())


def sees_entrant(entrant: Entrant, user: object) -> bool:
    if entrant.event.entry == Event.Entry.OPEN or entrant.final_place:
        return True
    return entrants_shown(entrant.event, user).filter(pk=entrant.pk).exists()


def public_log(event: Event) -> QuerySet[Ruling]:
    if event.entry == Event.Entry.OPEN:
        return event.rulings.exclude(kind__in=INVITATIONS)
    start = event.rulings.filter(kind="start").order_by("-pk").values("pk")[:1]
    about_players = Q(entrant=None) | Q(entrant__in=_drawn(event.entrants.all()))
    since_the_draw = Q(pk__gte=Subquery(start)) & about_players & ~Q(kind__in=INVITATIONS)
    return event.rulings.filter(Q(kind__in=ABOUT_THE_EVENT) | since_the_draw)


def log_shown(event: Event, user: object) -> QuerySet[Ruling]:
    return event.rulings.all() if is_event_insider(event, user) else public_log(event)


def sees_membership(member: Member, user: object) -> bool:
    """Whether they belong to the club, and when they came."""
    return is_insider(member.club, user) or (isinstance(user, User) and member.user_id == user.pk)


def sees_member(member: Member, user: object) -> bool:
    """Outside the club, somebody is known only by having played."""
    return (
        sees_membership(member, user) or _drawn(member.entries.all()).exists() or member.appearances.exists()
    )


def member_shown(member: Member, user: object) -> Member:
    if not sees_member(member, user):
        check_insider(member.club, user)
    return member

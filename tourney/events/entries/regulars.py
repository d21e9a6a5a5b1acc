"""Whom a director is offered to tick for a club's event."""

from collections import Counter

from ...clubs.models import Sanction
from ...models import Entrant, Event

RECENT_EVENTS = 20


def to_tick(event: Event) -> list[tuple[int, str]]:
    """The ids and names of who could still enter: the invited first, then who has come most lately."""
    if event.club is None:
        return []
    recent = event.club.events.exclude(started_at=None).order_by("-started_at")[:RECENT_EVENTS]
    came = Counter(Entrant.objects.filter(event__in=recent).values_list("member", flat=True))
    invited = event.club.members.filter(pk__in=event.invitations.values("member"))
    members = (event.club.members.current() | invited).filter(anonymous=False)
    members = members.exclude(entries__event=event).exclude(
        pk__in=Sanction.objects.bans_in_force().values("member")
    )
    rows = (members.exclude(user=None) if event.is_online else members).order_by("name_key")
    first = set(invited.values_list("pk", flat=True))
    return sorted(rows.values_list("pk", "name"), key=lambda row: (row[0] not in first, -came[row[0]]))

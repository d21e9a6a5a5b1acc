"""Anybody can name an event with an advertisement, and invite or enter any account in it.

What comes of that is listed on the site, and is neither mailed nor pushed.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Exists, OuterRef

from barpoint.core.models import User

from ..clubs.models import Member
from ..models import Entrant, Event
from .event_kinds import BOARD_READY, INVITATION, MATCH_READY
from .models import Notice

TABLE_CALLS = (BOARD_READY.key, MATCH_READY.key)
"""Missing one costs a match, so they reach whoever is entered."""


def from_strangers(notices: Iterable[Notice]) -> set[int]:
    """The ids of these notices that their accounts did nothing to ask for."""
    by_event = defaultdict(list)
    for notice in notices:
        if notice.user_id and "event_id" in notice.data and notice.kind not in TABLE_CALLS:
            by_event[notice.data["event_id"]].append(notice)
    found: set[int] = set()
    for event in Event.objects.filter(pk__in=by_event).exclude(club__approved=True).select_related("owner"):
        for sender, unasked in _unasked_by_sender(event, by_event[event.pk]).items():
            friends = _who_knows(sender, [notice.user_id for notice in unasked])
            found |= {notice.pk for notice in unasked if notice.user_id not in friends}
    return found


def _unasked_by_sender(event: Event, notices: Collection[Notice]) -> dict[User, list[Notice]]:
    """An invitation is its inviter's. For an entry that somebody else made, the event's owner answers."""
    entries = event.entrants.filter(user__in=[notice.user_id for notice in notices], accepted=False)
    unwilling = set(entries.values_list("user", flat=True))
    inviters = User.objects.in_bulk({n.data["by_id"] for n in notices if n.kind == INVITATION.key})
    unasked = defaultdict(list)
    for notice in notices:
        if notice.kind == INVITATION.key:
            unasked[inviters[notice.data["by_id"]]].append(notice)
        elif notice.user_id in unwilling or notice.data.get("unasked"):
            unasked[event.owner].append(notice)
    return unasked


def _who_knows(sender: User, user_ids: Collection[int | None]) -> Collection[int | None]:
    """Staff can list any account as a member, so that counts only once the member has acted as one."""
    if sender.is_approved_director or sender.is_site_admin:
        return user_ids
    has_played = Exists(Entrant.objects.filter(member=OuterRef("pk"), user=OuterRef("user"), accepted=True))
    members = Member.objects.current().filter(has_played, user__in=user_ids, club__staff__user=sender)
    return set(members.values_list("user", flat=True))

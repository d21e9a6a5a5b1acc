"""Whether an entrant's own words may be shown to the others in their event."""

from barpoint.core.errors import Forbidden

from ...clubs.access import check_not_banned
from ...clubs.models import Sanction
from ...models import Entrant


def check_may_speak(entrant: Entrant) -> None:
    if entrant.muted:
        raise Forbidden("The director has muted you.")
    if entrant.status == Entrant.Status.DISQUALIFIED:
        raise Forbidden("You were disqualified from this event, so you cannot chat in it.")
    if entrant.user:
        check_not_banned(entrant.event.club_id, entrant.user)
    elif entrant.member_id and Sanction.objects.bans_in_force().filter(member=entrant.member_id).exists():
        raise Forbidden(f"You are banned from {entrant.event.club}.", code="banned")

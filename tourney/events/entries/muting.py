"""The one check of who may chat in an event: at its tables, in its lobby, and in notes on its fixtures."""

from barpoint.core.errors import Forbidden
from barpoint.core.models import User
from games.models import Match

from ...clubs.access import check_not_banned
from ...clubs.models import Sanction
from ...models import Entrant, Event


def check_may_speak(entrant: Entrant) -> None:
    if entrant.muted:
        raise Forbidden("The director has muted you.")
    if entrant.status == Entrant.Status.DISQUALIFIED:
        raise Forbidden("You were disqualified from this event, so you cannot chat in it.")
    if entrant.user:
        check_not_banned(entrant.event.club_id, entrant.user)
    elif entrant.member_id and Sanction.objects.bans_in_force().filter(member=entrant.member_id).exists():
        raise Forbidden(f"You are banned from {entrant.event.club}.", code="banned")


def check_account_may_speak(event: Event, user: User) -> None:
    """A director who is muted as a player stays muted, or muting them would do nothing."""
    if entrant := event.entrants.filter(user=user).first():
        check_may_speak(entrant)
    else:
        check_not_banned(event.club_id, user)


def check_table_chat(match: Match, user: User) -> None:
    if match.owner and (event := Event.objects.filter(pairings__match=match).first()):
        check_account_may_speak(event, user)

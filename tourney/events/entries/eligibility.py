"""Which member a newcomer is, and whether the event's terms let them in. Callers hold the event's lock."""

from collections.abc import Sequence

from barpoint.core.errors import Forbidden, Refusal
from barpoint.core.models import User

from ...clubs import extensions, members
from ...clubs.access import check_not_banned
from ...clubs.models import Member, Sanction
from ...formats.prizes import STARTING_RATING
from ...models import Entrant, Event, Rating


def find_members(event: Event, newcomers: Sequence[Entrant], by: User) -> None:
    """In a club's event each person is a member or a guest, and a member plays with their own account."""
    if event.club is None:
        return
    people = [entrant for entrant in newcomers if not entrant.bot]
    typed = [entrant for entrant in people if entrant.member is None and entrant.user is None]
    found = members.named_or_new(event.club, [entrant.name for entrant in typed]) if typed else []
    for entrant, member in zip(typed, found, strict=True):
        entrant.member = member
    for entrant in people:
        if entrant.member:
            entrant.name, entrant.user = entrant.member.name, entrant.member.user
            entrant.accepted = entrant.user in (None, by)
        elif entrant.user:
            entrant.member = members.of_account(event.club, entrant.user)
            if entrant.name == entrant.user.username:
                entrant.name = entrant.member.name
        if event.is_online and entrant.user is None:
            raise Refusal(f"{entrant.name} has no account, so cannot play online.")


def check_none_banned(event: Event, newcomers: Sequence[Entrant]) -> None:
    """A director may waive an event's terms, but not the club's ban."""
    if event.club_id is not None:
        bans = Sanction.objects.bans_in_force().filter(member__in=[e.member_id or 0 for e in newcomers])
        if ban := bans.first():
            raise Forbidden(f"{ban.member} is banned from this club's events.", code="banned")


def check_may_join(event: Event, user: User) -> None:
    """For somebody who enters themselves."""
    check_not_banned(event.club_id, user)
    member = event.club.members.filter(user=user).first() if event.club else None
    if event.entry == Event.Entry.MEMBERS and not (member and member.is_current):
        if member and member.status == Member.Status.APPLICANT:
            why = (
                f"This event is for members of {event.club}, which has not yet answered your request to join."
            )
        else:
            why = f"This event is for members of {event.club}. You can ask to join on the club's page."
        raise Forbidden(why, code="members_only")
    if event.entry == Event.Entry.INVITED:
        theirs = event.invitations.filter(member=member) if member else event.invitations.filter(user=user)
        if not theirs.exists():
            raise Forbidden("This event is by invitation, and you have not been invited.", code="not_invited")
    if event.min_rating is not None or event.max_rating is not None:
        rating = round(_rating(event, user, member))
        if event.min_rating is not None and rating < event.min_rating:
            why = f"This event is for ratings of {event.min_rating} and above, and yours is {rating}."
            raise Forbidden(why, code="rating")
        if event.max_rating is not None and rating > event.max_rating:
            why = f"This event is for ratings up to {event.max_rating}, and yours is {rating}."
            raise Forbidden(why, code="rating")


def _rating(event: Event, user: User, member: Member | None) -> float:
    """The club's rating for a club's event, and the ladder's for any other."""
    if event.club is None:
        return (Rating.objects.filter(user=user).first() or Rating()).value
    ranking = extensions.results.rankings(event.club).get(member.pk) if member else None
    return ranking.rating if ranking else STARTING_RATING

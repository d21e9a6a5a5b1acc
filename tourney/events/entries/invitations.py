"""Inviting people to an event."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, time

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User

from ... import signals
from ...clubs import extensions
from ...clubs import members as club_members
from ...clubs.models import Club, Member
from ...clubs.services import account_named
from ...models import Entrant, Event, Invitation
from .. import log
from ..editing import directing, require_status


def invite(
    *, event: Event, by: User, member: int | None = None, username: str = "", members: Sequence[int] = ()
) -> list[Invitation]:
    """Returns everybody's invitation, also where they already had one."""
    with directing(event, by) as event:
        ids = [member, *members] if member else members
        people: list[Member | User] = [*club_members.with_ids(event.club, ids)] if ids else []
        if username:
            user = account_named(username)
            people.append(club_members.of_account(event.club, user) if event.club else user)
        if not people:
            raise Refusal("Say whom to invite: a member, or an account's username.")
        return _invite(event, by, people)


def invite_winners(
    *,
    event: Event,
    by: User,
    season: int | None = None,
    starts_on: date | None = None,
    ends_on: date | None = None,
) -> list[Invitation]:
    """Whoever won, or shared first place in, one of the club's events of a season or a range of dates."""
    with directing(event, by) as event:
        if (club := event.club) is None:
            raise Refusal("This event belongs to no club, so there are no earlier winners to invite.")
        if season and not (starts_on or ends_on):
            if season not in (choice.id for choice in extensions.results.seasons(club)):
                raise Refusal(f"Season {season} is not one of this club's.")
            earlier = extensions.results.season_events(club, season)
        elif starts_on and ends_on and not season:
            earlier = _started_between(club, starts_on, ends_on)
        else:
            raise Refusal("Give either a season, or a first and a last date.")
        won = Entrant.objects.filter(event__in=earlier, final_place=1)
        ids = won.exclude(status=Entrant.Status.DISQUALIFIED).values("member")
        if not (winners := list(club.members.filter(pk__in=ids, anonymous=False).order_by("name_key"))):
            raise Conflict("Nobody won an event of the club in that time.")
        return _invite(event, by, winners)


def _started_between(club: Club, first: date, last: date) -> Iterable[int]:
    if not date(2000, 1, 1) <= first <= last < date(2200, 1, 1):
        raise Refusal(
            "The first date cannot be after the last, and both must be in this century or the next."
        )
    span = datetime.combine(first, time.min, club.zone), datetime.combine(last, time.max, club.zone)
    return club.events.filter(started_at__range=span).values_list("pk", flat=True)


def _invite(event: Event, by: User, people: Sequence[Member | User]) -> list[Invitation]:
    require_status(event, Event.Status.REGISTERING)
    held = {each.member or each.user: each for each in event.invitations.select_related("member", "user")}
    new = [
        Invitation(event=event, **{"member" if isinstance(person, Member) else "user": person})
        for person in dict.fromkeys(people)
        if person not in held
    ]
    if new:
        Invitation.objects.bulk_create(new)
        log.record(event, by, "invite", names=[str(invitation) for invitation in new])
        signals.invited.send(Event, event=event, invitations=new, by=by)
    held |= {each.member or each.user: each for each in new}
    return [held[person] for person in dict.fromkeys(people)]


def uninvite(*, event: Event, by: User, invitation: int) -> None:
    """An entry that has already been made stays."""
    with directing(event, by) as event:
        if (found := event.invitations.filter(pk=invitation).first()) is None:
            raise Refusal(f"Invitation {invitation} is not to this event.")
        log.record(event, by, "uninvite", name=str(found))
        found.delete()

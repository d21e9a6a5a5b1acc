"""Who may do what in a club."""

from django.db.models import F
from django.utils.translation import gettext as _

from barpoint.core.errors import Forbidden
from barpoint.core.models import User

from .models import Club, Sanction


def check_staff(club: Club, user: object) -> None:
    if not club.is_run_by(user):
        raise Forbidden("Only this club's staff can do that.")


def check_owner(club: Club, user: object) -> None:
    if not club.is_owned_by(user):
        raise Forbidden("Only this club's owners can do that.")


def is_insider(club: Club, user: object) -> bool:
    """On its member list or its staff."""
    return isinstance(user, User) and (
        club.members.current().filter(user=user).exists() or club.is_run_by(user)
    )


def check_insider(club: Club, user: object) -> None:
    if not is_insider(club, user):
        raise Forbidden(_("This is shown only to the club's members and staff."), code="members_only")


def lock(club: Club) -> Club:
    """Taken to change its staff or members: after any event's lock, never before."""
    return Club.objects.select_for_update(no_key=True).get(pk=club.pk)


def check_not_banned(club_id: int | None, user: User) -> None:
    """For whatever a ban shuts an account out of: the club's events and its chat."""
    if club_id is None:
        return
    bans = Sanction.objects.bans_in_force().filter(member__club=club_id, member__user=user)
    if ban := bans.order_by(F("until").desc(nulls_first=True)).first():
        club = ban.member.club
        if ban.until is None:
            raise Forbidden(f"You are banned from {club}. The reason given: {ban.reason}", code="banned")
        until = f"{ban.until.astimezone(club.zone):%Y-%m-%d %H:%M %Z}"
        raise Forbidden(
            f"You are banned from {club} until {until}. The reason given: {ban.reason}", code="banned"
        )

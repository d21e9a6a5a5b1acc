"""Warnings, bans, fines, grants and penalty points. Each has a reason, and stays in the member's history."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q

from barpoint.core.errors import Conflict, Forbidden, Refusal
from barpoint.core.models import User
from barpoint.core.timekeeping import now

from ..events import log
from ..events.editing import editing
from ..events.results import penalties
from ..models import BuxEntry, Event
from . import members, signals
from .access import check_staff
from .models import Club, Member, Sanction
from .services import account_named

MAX_DAYS = 3650
MAX_BUX = 100_000
MAX_PENALTY = 98


@transaction.atomic
def _impose(member: Member, by: User, kind: str, reason: str, **terms: Any) -> Sanction:
    check_staff(member.club, by)
    reason = log.message_text(reason, "Give the reason.")
    sanction = members.locked(member).sanctions.create(kind=kind, reason=reason, by=by, **terms)
    signals.sanctioned.send(Sanction, sanction=sanction)
    return sanction


def _check_within(number: int, highest: int, what: str) -> None:
    if not 1 <= number <= highest:
        raise Refusal(f"The number of {what} is from 1 to {highest:,}.")


def warn(*, member: Member, by: User, reason: str) -> Sanction:
    return _impose(member, by, Sanction.Kind.WARNING, reason)


def ban(*, member: Member, by: User, reason: str, days: int | None = None) -> Sanction:
    """Without `days` it is for good. They are struck off the events that would start during it."""
    if days is not None:
        _check_within(days, MAX_DAYS, "days")
    until = now() + timedelta(days=days) if days else None
    sanction = _impose(member, by, Sanction.Kind.BAN, reason, until=until)
    entered = Event.objects.filter(entrants__member=member, status=Event.Status.REGISTERING)
    for event in entered.filter(Q(starts_at=None) | Q(starts_at__lt=until)) if until else entered:
        strike_off(member, event, by)
    return sanction


def ban_in_club(
    *,
    club: Club,
    by: User,
    reason: str,
    days: int | None = None,
    member: int | None = None,
    username: str = "",
) -> Sanction:
    """An account need not be a member to be banned."""
    check_staff(club, by)
    if bool(member) == bool(username):
        raise Refusal("Say whom to ban: either a member, or an account's username.")
    with transaction.atomic():
        found = (
            members.with_ids(club, [member])[0]
            if member
            else members.of_account(club, account_named(username))
        )
    return ban(member=found, by=by, reason=reason, days=days)


def strike_off(member: Member, event: Event, by: User) -> None:
    """Unlike a director's removal, it does not keep them from entering again."""
    with editing(event.pk) as event:
        entrant = event.entrants.filter(member=member).first()
        if entrant and event.status == Event.Status.REGISTERING:
            log.record(entrant, by, "remove", name=entrant.name)
            entrant.delete()


def penalise(*, member: Member, by: User, points: int, reason: str) -> Sanction:
    _check_within(points, MAX_PENALTY, "points")
    return _impose(member, by, Sanction.Kind.PENALTY, reason, amount=points)


def fine(*, member: Member, by: User, amount: int, reason: str) -> Sanction:
    return _move_bux(member, by, Sanction.Kind.FINE, amount, reason)


def grant(*, member: Member, by: User, amount: int, reason: str) -> Sanction:
    return _move_bux(member, by, Sanction.Kind.GRANT, amount, reason)


@transaction.atomic
def _move_bux(member: Member, by: User, kind: str, amount: int, reason: str) -> Sanction:
    _check_within(amount, MAX_BUX, "Bux")
    sanction = _impose(member, by, kind, reason, amount=amount)
    member = sanction.member
    if not member.club.approved:
        raise Conflict("Only a club that a site admin has approved can fine or grant Bux.")
    if member.user is None:
        raise Conflict(f"{member.name} has no account, and so no Bux.")
    signed = -amount if kind == Sanction.Kind.FINE else amount
    BuxEntry.objects.create(kind=kind, user=member.user, club=member.club, amount=signed)
    return sanction


def in_force(member: Member) -> list[Sanction]:
    """Bans that have not run out, and penalty points that have not been served. These can be lifted."""
    return [*member.sanctions.bans_in_force(), *penalties.owed().filter(member=member)]


@transaction.atomic
def lift(*, member: Member, by: User, sanction: int, reason: str) -> Sanction:
    check_staff(member.club, by)
    found = next((each for each in in_force(members.locked(member)) if each.pk == sanction), None)
    if found is None:
        raise Conflict(f"That is not a ban or a penalty that is in force for {member.name}.")
    found.lifted_at, found.lifted_by = now(), by
    found.lift_reason = log.message_text(reason, "Give the reason.")
    found.save()
    signals.sanctioned.send(Sanction, sanction=found)
    return found


def may_read_history(member: Member, user: object) -> bool:
    return isinstance(user, User) and (user.pk == member.user_id or member.club.is_run_by(user))


def check_may_read_history(member: Member, user: object) -> None:
    if not may_read_history(member, user):
        raise Forbidden("Only that member and the club's staff can read this.")

"""One person, one history: giving a member an account, merging two members, and undoing a merge."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from barpoint.core.errors import Conflict, NotFound, Refusal
from barpoint.core.models import User

from ..events import log
from ..events.editing import editing
from ..events.results.outcomes import unsettle
from ..models import Appearance, Entrant, Event, Invitation
from ..models.events import private_key
from . import members, signals
from .access import check_staff, lock
from .models import Club, Member, Sanction, claim_key
from .services import account_named

#: What a merge moves to the member who stays.
BELONGINGS: dict[str, Any] = {
    "entries": Entrant,
    "appearances": Appearance,
    "sanctions": Sanction,
    "invitations": Invitation,
}
#: What the member who stays takes over, where they have none.
DETAILS = ("user_id", "email", "federation_number")


def events_of(*people: Member) -> QuerySet[Event]:
    entered = Entrant.objects.filter(member__in=people).values("event")
    played = Appearance.objects.filter(member__in=people).values("entrant__event")
    return Event.objects.filter(Q(pk__in=entered) | Q(pk__in=played)).order_by("pk")


def lock_events_of(*people: Member) -> None:
    """Before the club's lock, which is the order that entering an event takes them in."""
    list(events_of(*people).select_for_update(no_key=True).values_list("pk"))


def member_for_link(key: str) -> Member:
    member = Member.objects.select_related("club").filter(key=key).first()
    if member is None or not member.can_be_claimed:
        raise NotFound("This private link leads to no member. If it has been claimed, log in instead.")
    return member


def claim(*, member: Member, user: User, by: User | None = None) -> Member:
    """Give a member an account. What the club knew of that account is merged in. Bux and ratings follow."""
    with transaction.atomic():
        known = member.club.members.filter(user=user).first()
        lock_events_of(member, *filter(None, [known]))
        member = members.locked(member)
        if member.user_id is not None:
            raise Conflict(f"{member.name} already has an account.")
        member.key = claim_key()
        if known := member.club.members.filter(user=user).first():
            _merge(known, member)
        else:
            member.user = user
            member.save()
    _give_entries(member, by or user)
    return member


def link_account(*, member: Member, by: User, username: str) -> Member:
    check_staff(member.club, by)
    return claim(member=member, user=account_named(username), by=by)


@transaction.atomic
def renew_link(*, member: Member, by: User) -> Member:
    check_staff(member.club, by)
    member = members.locked(member)
    member.key = claim_key()
    member.save()
    return member


def entry_claimed(entrant: Entrant, **signal: Any) -> None:
    """Whoever has proved that an entry is theirs is its member, unless the club knows better."""
    if entrant.member and entrant.user and entrant.member.can_be_claimed:
        with suppress(Conflict):
            claim(member=entrant.member, user=entrant.user)


def _give_entries(member: Member, by: User) -> None:
    if member.user is not None:
        _set_account(member.entries.filter(user=None), member.appearances.filter(user=None), member.user, by)


def _set_account(
    entries: QuerySet[Entrant], appearances: QuerySet[Appearance], user: User | None, by: User
) -> None:
    """An event at a time, so that no lock is held for the length of somebody's history."""
    for event_id in sorted({*entries.values_list("event", flat=True), *_events_in(appearances)}):
        with editing(event_id) as event:
            played = list(appearances.filter(entrant__event=event).values_list("pk", flat=True))
            Appearance.objects.filter(pk__in=played).update(user=user)
            event.pairings.filter(appearances__in=played).update(settled=False)
            entrant = entries.filter(event=event).first()
            if entrant is None or (user and event.entrants.filter(user=user).exists()):
                continue
            if user:
                log.record(entrant, by, "claim", name=entrant.name, username=user.username)
            else:
                log.record(entrant, by, "unclaim", name=entrant.name)
            entrant.user, entrant.key = user, private_key()
            entrant.save()
            unsettle([entrant])


def _events_in(appearances: QuerySet[Appearance]) -> Iterable[int]:
    return appearances.values_list("entrant__event", flat=True)


def merge(*, member: Member, by: User, into: int) -> Member:
    """`member` goes, and `into` stays with both histories."""
    check_staff(member.club, by)
    with transaction.atomic():
        lock_events_of(member, Member(pk=into))
        member = members.locked(member)
        (kept,) = members.with_ids(member.club, [into])
        _merge(member, kept)
    _give_entries(kept, by)
    return kept


def check_may_merge(gone: Member, kept: Member) -> None:
    if gone == kept:
        raise Refusal("A member cannot be merged into themselves.")
    if gone.user_id and kept.user_id:
        raise Conflict(f"{gone.name} and {kept.name} each have an account, so they cannot be merged.")
    if shared := events_of(gone).filter(pk__in=events_of(kept).values("pk")).first():
        raise Conflict(f"{gone.name} and {kept.name} are both entered in {shared}, so they cannot be merged.")


def _merge(gone: Member, kept: Member) -> None:
    check_may_merge(gone, kept)
    _announce_move(gone)
    moving = {name: model.objects.filter(member=gone) for name, model in BELONGINGS.items()}
    moving["invitations"] = moving["invitations"].exclude(event__in=kept.invitations.values("event"))
    before: dict[str, Any] = {name: list(rows.values_list("pk", flat=True)) for name, rows in moving.items()}
    before["status"] = kept.status
    before["details"] = {
        name: getattr(gone, name) for name in DETAILS if getattr(gone, name) and not getattr(kept, name)
    }
    # These are about to get the account that one of the two has.
    before["without_account"] = {
        name: list(
            BELONGINGS[name].objects.filter(member__in=(gone, kept), user=None).values_list("pk", flat=True)
        )
        for name in ("entries", "appearances")
        if gone.user_id or kept.user_id
    }
    for name, model in BELONGINGS.items():
        model.objects.filter(pk__in=before[name]).update(member=kept)
    gone.user, gone.merged_into, gone.before_merge = None, kept, before
    gone.save()
    for name, value in before["details"].items():
        setattr(kept, name, value)
    if gone.status == Member.Status.MEMBER:
        kept.status = gone.status
    kept.save()


def _announce_move(holder: Member) -> None:
    signals.entries_moved.send(Club, club=holder.club, events=events_of(holder).values_list("pk", flat=True))


def undo_merge(*, member: Member, by: User) -> Member:
    """`member` has back what they brought. What has been played since stays with the other."""
    check_staff(member.club, by)
    with transaction.atomic():
        lock_events_of(member.survivor)
        member = lock(member.club).members.get(pk=member.pk)
        if member.merged_into is None or member.before_merge is None:
            raise Conflict(f"{member.name} has no merge to undo.")
        kept, before = members.locked(member.merged_into), member.before_merge
        for name, model in BELONGINGS.items():
            model.objects.filter(pk__in=before[name], member=kept).update(member=member)
        for name, value in before["details"].items():
            if getattr(kept, name) == value:
                setattr(kept, name, getattr(Member(), name))
        if member.status == Member.Status.MEMBER and kept.is_current:
            kept.status = before["status"]
        kept.save()
        member.user_id, member.merged_into, member.before_merge = before["details"].get("user_id"), None, None
        members.save(member, name=members.free_name(member.club, member.name, member))
        _announce_move(member)
    given, accountless = before["without_account"], [each for each in (member, kept) if each.user_id is None]
    entries, appearances = (
        BELONGINGS[name].objects.filter(pk__in=given.get(name, []), member__in=accountless).exclude(user=None)
        for name in ("entries", "appearances")
    )
    _set_account(entries, appearances, None, by)
    return member

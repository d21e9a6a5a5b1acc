"""The member list: adding to it, asking to join it, leaving it, and finding somebody in it."""

from collections.abc import Iterable
from functools import partial
from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.validators import validate_email
from django.db import transaction
from django.utils.translation import gettext

from barpoint.core.errors import Conflict, Forbidden, Refusal
from barpoint.core.models import User

from ..formats import FormatError
from ..roster import MAX_FILE_BYTES, MAX_NAME_LENGTH, Detail, name_key, read_pasted, read_roster, tidy
from ..roster.columns import NOTHING
from .access import check_not_banned, check_staff, lock
from .models import Club, Member
from .services import account_named, check_fields

MAX_MEMBERS = 10_000


def _fault_in_email(address: str) -> str:
    try:
        validate_email(address)
    except ValidationError:
        return gettext('"%(address)s" is not an e-mail address.') % {"address": address}
    return _fault_in("email", address)


def _fault_in(field: str, text: str) -> str:
    try:
        Member._meta.get_field(field).run_validators(text)  # type: ignore[union-attr]
    except ValidationError as error:
        return f"{field}: {' '.join(error.messages)}"
    return ""


#: They are checked as a list is read, so that its preview finds what adding it would.
DETAILS = (
    Detail("email", "E-mail address", {"email", "emailaddress", "mail"}, _fault_in_email),
    Detail(
        "federation_number",
        "Federation number",
        {"federationnumber", "federation", "federationid", "federationno", "usbgf", "usbgfid", "ukbgf"},
        partial(_fault_in, "federation_number"),
    ),
)


@transaction.atomic
def add_member(*, club: Club, by: User, name: str = "", username: str = "", **details: str) -> Member:
    """`details` are `email` and `federation_number`. An account that was a guest keeps its history."""
    check_staff(club := lock(club), by)
    user = account_named(username) if username else None
    member = (user and club.members.filter(user=user).first()) or Member(club=club, user=user)
    if member.pk and member.is_current:
        raise Conflict(f"That account is already a member, as {member.name}.")
    member.status = Member.Status.MEMBER
    _check_room(club, 1)
    save(member, name=name or member.name or (user.username if user else ""), **details)
    return member


def import_members(*, club: Club, by: User, roster: "str | File[bytes]", columns: str = "") -> list[Member]:
    """From pasted text or a file: everybody, or nobody. Whoever is already a member is left as they are."""
    check_staff(club, by)
    try:
        if isinstance(roster, str):
            rows = read_pasted(roster, columns, DETAILS)
        else:
            rows = read_roster(roster.open().read(MAX_FILE_BYTES + 1), columns, DETAILS)
    except FormatError as error:
        raise Refusal(str(error)) from None
    with transaction.atomic():
        known, added = by_name(lock(club), [row.name for row in rows]), []
        for row in rows:
            member = known.get(name_key(row.name)) or Member(club=club, name=row.name)
            if member.pk and member.is_current:
                continue
            member.status = Member.Status.MEMBER
            _set(member, {key: text for key, text in row.details.items() if text.casefold() not in NOTHING})
            if member.pk:
                member.save()
            added.append(member)
        _create(club, [member for member in added if member.pk is None])
        return added


@transaction.atomic
def edit_member(*, member: Member, by: User, **details: str) -> Member:
    """Any of `name`, `email` and `federation_number`. Entries keep the name that they were made under."""
    check_staff(member.club, by)
    save(member := locked(member), **details)
    return member


def save(member: Member, **details: str) -> None:
    """The caller holds the club's lock."""
    before = member.name
    _set(member, details)
    if member.club.members.unmerged().filter(name_key=member.name_key).exclude(pk=member.pk).exists():
        raise Conflict(f"The club already has somebody named {member.name}.")
    if before not in ("", member.name):
        member.former_names = sorted({*member.former_names, before})
    member.save()


def _set(member: Member, details: dict[str, Any]) -> None:
    vars(member).update({key: tidy(text) for key, text in details.items()})
    if not 1 <= len(member.name) <= MAX_NAME_LENGTH:
        raise Refusal(f"A name has 1 to {MAX_NAME_LENGTH} characters.")
    member.name_key = name_key(member.name)
    if member.email and (fault := _fault_in_email(member.email)):
        raise Refusal(fault)
    check_fields(member, "club", "user", "merged_into")


def _check_room(club: Club, more: int) -> None:
    if more and club.members.current().count() + more > MAX_MEMBERS:
        raise Conflict(f"A club can have {MAX_MEMBERS:,} members.")


def _create(club: Club, new: list[Member]) -> None:
    _check_room(club, len(new))
    Member.objects.bulk_create(new)


def locked(member: Member) -> Member:
    """As they now are, under the club's lock, provided that they can still be changed."""
    fresh = lock(member.club).members.get(pk=member.pk)
    if fresh.merged_into:
        raise Conflict(f"{fresh.name} has been merged into {fresh.merged_into.name}.")
    if fresh.anonymous:
        raise Conflict("That member has been made anonymous.")
    return fresh


@transaction.atomic
def ask_to_join(*, club: Club, by: User, name: str = "") -> Member:
    """Staff need not wait for their own answer."""
    check_not_banned(club.pk, by)
    member = of_account(club, by)
    if not member.is_current:
        member.status = Member.Status.MEMBER if club.is_run_by(by) else Member.Status.APPLICANT
        # They may well be on the list already, without an account. Staff then merge the two.
        save(member, name=free_name(club, tidy(name) or member.name, member))
    return member


@transaction.atomic
def admit(*, member: Member, by: User) -> Member:
    check_staff(member.club, by)
    member = locked(member)
    _check_room(member.club, not member.is_current)
    member.status = Member.Status.MEMBER
    member.save()
    return member


@transaction.atomic
def take_off_list(*, member: Member, by: User) -> Member:
    """End a membership, or turn down a request. Their history stays."""
    if member.user_id != by.pk and not member.club.is_run_by(by):
        raise Forbidden("Only that member and the club's staff can do that.")
    member = locked(member)
    member.status = Member.Status.GUEST
    member.save()
    return member


def free_name(club: Club, wanted: str, member: Member | None = None) -> str:
    others = club.members.unmerged().exclude(pk=member.pk if member else 0)
    names = (f"{wanted[: MAX_NAME_LENGTH - 8]} ({n})" if n > 1 else wanted for n in count(1))
    return next(name for name in names if not others.filter(name_key=name_key(name)).exists())


def of_account(club: Club, user: User) -> Member:
    """An account that the club does not know yet becomes a guest, so that it too has one history."""
    member = lock(club).members.filter(user=user).first()
    if member is None:
        member = Member(club=club, user=user, status=Member.Status.GUEST)
        save(member, name=free_name(club, user.username))
    return member


def with_ids(club: Club | None, ids: Iterable[int]) -> list[Member]:
    """In the order given, and each once."""
    if club is None:
        raise Refusal("This event belongs to no club, so it has no members.")
    ids = list(dict.fromkeys(ids))
    found = lock(club).members.unmerged().filter(anonymous=False).select_related("user").in_bulk(ids)
    if missing := [pk for pk in ids if pk not in found]:
        raise Refusal(f"Member {missing[0]} is not in this club.")
    return [found[pk] for pk in ids]


def by_name(club: Club, names: Iterable[str]) -> dict[str, Member]:
    """By name key. A name that was merged away still means the member who took it in."""
    matching = club.members.filter(name_key__in=set(map(name_key, names)), anonymous=False)
    rows = sorted(matching.select_related("user"), key=lambda member: member.merged_into_id is None)
    return {member.name_key: member.survivor for member in rows}


def named_or_new(club: Club, names: list[str]) -> list[Member]:
    """A new name makes a new member."""
    known, new = by_name(lock(club), names), []
    for name in names:
        if name_key(name) not in known:
            known[name_key(name)] = member = Member(club=club, name=name)
            _set(member, {})
            new.append(member)
    if club.members.unmerged().filter(name_key__in=[member.name_key for member in new]).exists():
        raise Conflict("That name is the label of an anonymous member.")
    _create(club, new)
    return [known[name_key(name)] for name in names]


@transaction.atomic
def follow_entry_name(member: Member, name: str, *, is_only_entry: bool) -> None:
    """Putting right a name that was first typed at this desk puts the member's right too."""
    member = locked(member)
    if is_only_entry and free_name(member.club, name, member) == name:
        save(member, name=name)
    else:
        member.former_names = sorted({*member.former_names, name})
        member.save()

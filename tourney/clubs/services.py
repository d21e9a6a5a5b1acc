"""Founding a club, changing its settings, and saying who its staff are."""

from functools import cache
from itertools import count
from typing import Any
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import Model
from django.utils.text import slugify
from django.utils.translation import gettext as _

from barpoint.core import banners
from barpoint.core.configuration.current import current_site
from barpoint.core.errors import Conflict, Forbidden, Refusal
from barpoint.core.limits import Rate
from barpoint.core.models import User

from ..roster import tidy
from .access import check_owner, check_staff, lock
from .models import Club, Staff

SETTINGS = ("name", "slug", "time_zone", "currency", "description", "news", "rungs", "findable")
#: These are pages of their own under /clubs/.
RESERVED_SLUGS = ("new",)
MAX_STAFF = 100
NEW_CLUBS = Rate("new clubs", 60, 600)


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def account_named(username: str) -> User:
    user = User.objects.named(tidy(username)).filter(is_active=True).first()
    if user is None:
        raise Refusal(f'There is no account named "{tidy(username)}".')
    return user


def check_fields(row: Model, *unchecked: str) -> None:
    try:
        row.clean_fields(exclude=unchecked)
    except ValidationError as error:
        problems = (f"{name}: {' '.join(found)}" for name, found in error.message_dict.items())
        raise Refusal(" ".join(problems)) from None


def check_may_found(user: User) -> None:
    if not current_site().may_found_clubs(user):
        raise Forbidden(_("On this site you cannot found a club yourself. Ask the site admin."))


@transaction.atomic
def found_club(*, by: User, **settings: Any) -> Club:
    """Without a `slug`, one is made from the name."""
    check_may_found(by)
    NEW_CLUBS.spend(by.pk)
    club = Club()
    _save(club, settings | {"slug": settings.get("slug") or _free_slug(settings.get("name", ""))})
    club.staff.create(user=by, role=Staff.Role.OWNER)
    return club


@transaction.atomic
def change_club(*, club: Club, by: User, **settings: Any) -> Club:
    """Any of the staff may pin news. The rest is for owners."""
    (check_staff if settings.keys() <= {"news"} else check_owner)(club, by)
    _save(club := lock(club), settings)
    return club


def _free_slug(name: str) -> str:
    stem = slugify(name)[:40].strip("-_") or "club"
    taken = {*RESERVED_SLUGS, *Club.objects.filter(slug__startswith=stem).values_list("slug", flat=True)}
    return next(slug for n in count(1) if (slug := f"{stem}-{n}" if n > 1 else stem) not in taken)


def _save(club: Club, settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        if name not in SETTINGS:
            raise TypeError(f"{name} is not a setting of a club.")
        setattr(club, name, value)
    club.name, club.slug, club.currency = tidy(club.name), club.slug.lower(), club.currency.upper()
    check_fields(club)
    if club.time_zone not in time_zones():
        raise Refusal(f'There is no time zone "{club.time_zone}". Give one such as Europe/London.')
    if not (len(club.currency) == 3 and club.currency.isascii() and club.currency.isalpha()):
        raise Refusal("A currency is a code of three letters, such as GBP.")
    taken = Conflict(f'The short address "{club.slug}" is taken.')
    if club.slug in RESERVED_SLUGS:
        raise taken
    try:
        with transaction.atomic():
            club.save()
    except IntegrityError:
        raise taken from None


@transaction.atomic
def set_standing(*, club: Club, by: User, approved: bool | None = None, is_home: bool | None = None) -> Club:
    """Approval counts for the events that start from now on."""
    if not by.is_site_admin:
        raise Forbidden("Only a site admin can approve a club, or make it the home page.")
    club = lock(club)
    if is_home:
        Club.objects.filter(is_home=True).update(is_home=False)
    club.approved = club.approved if approved is None else approved
    club.is_home = club.is_home if is_home is None else is_home
    club.save()
    return club


@transaction.atomic
def set_staff(*, club: Club, by: User, username: str, role: str = Staff.Role.DIRECTOR) -> Staff:
    """Add somebody to the staff, or change their role."""
    check_owner(club := lock(club), by)
    if role not in Staff.Role.values:
        raise Refusal(f"A role is one of: {', '.join(Staff.Role.values)}.")
    staff = club.staff.update_or_create(user=account_named(username), defaults={"role": role})[0]
    if club.staff.count() > MAX_STAFF:
        raise Conflict(f"A club can have {MAX_STAFF} staff.")
    _staff_changed(club, staff.user_id)
    return staff


@transaction.atomic
def remove_staff(*, club: Club, by: User, username: str) -> None:
    check_owner(club := lock(club), by)
    staff = club.staff.filter(user__in=User.objects.named(username)).first()
    if staff is None:
        raise Refusal(f'"{tidy(username)}" is not on this club\'s staff.')
    staff.delete()
    _staff_changed(club, staff.user_id)


def _staff_changed(club: Club, user_id: int) -> None:
    if not club.staff.filter(role=Staff.Role.OWNER).exists():
        raise Conflict("A club needs an owner. Make somebody else one first.")
    banners.changed(user_id)

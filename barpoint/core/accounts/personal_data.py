"""What a person can do with the data of their account: change it, take a copy, and delete it."""

from itertools import count
from typing import Any

from django.contrib.auth import authenticate
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from ..errors import Conflict, Forbidden
from ..models import User
from . import signals

EXPORTED = ("username", "email", "auto_forced_plays", "is_approved_director", "date_joined", "last_login")


def check_password(request: HttpRequest, user: User, password: str) -> None:
    """As a login, so that guesses count towards the lock-out."""
    if authenticate(request, username=user.username, password=password) != user:
        raise Forbidden(_("That is not your password."), code="wrong_password")


def change_preferences(request: HttpRequest, user: User, *, password: str = "", **changes: Any) -> None:
    """Whoever sets the e-mail address can reset the password, so a token or an open page is not enough."""
    if changes.get("email", user.email) != user.email:
        if not password:
            raise Forbidden(_("Give your password to change your e-mail address."), code="password_needed")
        check_password(request, user, password)
    for name, value in changes.items():
        setattr(user, name, value)
    user.save(update_fields=list(changes))


def export(user: User) -> dict[str, Any]:
    data: dict[str, Any] = {
        "account": {field: getattr(user, field) for field in EXPORTED},
        "tokens": list(user.tokens.order_by("pk").values("name", "created_at")),
    }
    parts: list[tuple[Any, Any]] = signals.exporting.send(User, user=user)
    for _receiver, part in parts:
        data |= part
    return data


def delete(request: HttpRequest, user: User, *, password: str) -> None:
    """The row stays, emptied and under a label, since results refer to it.

    It is emptied last, so that somebody whose request is cut short can log in and ask again.
    """
    check_password(request, user, password)
    other_admins = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=user.pk)
    if user.is_site_admin and not other_admins.exists():
        raise Conflict(_("You are this site's only admin. Make somebody else an admin first."))
    label = _free_label(user)
    signals.deleting.send(User, user=user, label=label)
    with transaction.atomic():
        user.tokens.all().delete()
        emptied = User(pk=user.pk, username=label, is_active=False, date_joined=user.date_joined)
        emptied.set_unusable_password()
        emptied.save()


def _free_label(user: User) -> str:
    labels = (f"deleted-{user.pk}" + f"-{again}" * (again > 1) for again in count(1))
    return next(label for label in labels if not User.objects.named(label).exists())

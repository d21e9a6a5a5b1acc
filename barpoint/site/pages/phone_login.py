"""Logging a phone in by a code on a screen that is logged in, so that no password crosses an open network."""

import re
from datetime import timedelta
from urllib.parse import urlsplit

import segno
from django.contrib import auth
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from barpoint.core.accounts.services import current_user
from barpoint.core.errors import Forbidden
from barpoint.core.models import User
from barpoint.core.timekeeping import now
from tourney.pages.addresses import full_address, is_local_only

from ..announcing import network_hosts

LIFETIME = timedelta(minutes=2)


def _code(user: User, ends: int) -> str:
    """Any login or new password changes what is signed, and so ends every code that is out."""
    state = f"{user.pk} {ends} {user.password} {user.last_login}"
    return f"{user.pk}-{ends}-{salted_hmac('phone-login', state, algorithm='sha256').hexdigest()[:32]}"


def _owner(code: str) -> User:
    if parts := re.fullmatch(r"([0-9]{1,18})-([0-9]{1,18})-\w+", code):
        user, ends = User.objects.filter(pk=parts[1], is_active=True).first(), int(parts[2])
        if user and now().timestamp() < ends and constant_time_compare(code, _code(user, ends)):
            return user
    raise _lapsed()


def _lapsed() -> Forbidden:
    return Forbidden(_("This code has been used, or is too old. Show a new one, and scan that."))


def _link_for_a_phone(request: HttpRequest, path: str) -> str | None:
    if not is_local_only(request):
        return full_address(request, path)
    port = urlsplit(request.build_absolute_uri()).port or 80
    return next((f"http://{host}:{port}{path}" for host in network_hosts()), None)


@never_cache
@login_required
def offer(request: HttpRequest) -> HttpResponse:
    ends = now() + LIFETIME
    code = _code(current_user(request), int(ends.timestamp()))
    link = _link_for_a_phone(request, reverse("site:phone-login", args=[code]))
    picture = link and segno.make_qr(link).svg_data_uri(scale=6, border=3, light="#fff")
    return render(request, "site/phone.html", {"link": link, "picture": picture})


@never_cache
def accept(request: HttpRequest, code: str) -> HttpResponse:
    """A camera app may fetch a link to preview it, so only the button uses the code up."""
    if code.startswith(f"{request.user.pk}-"):  # A second tap finds the phone logged in.
        return redirect("home")
    user = _owner(code)
    if request.method != "POST":
        return render(request, "site/phone_login.html", {"owner": user})
    if not User.objects.filter(pk=user.pk, last_login=user.last_login).update(last_login=now()):
        raise _lapsed()
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("home")

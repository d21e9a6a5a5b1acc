"""The Site page: how the site is, and what its admin can set."""

import shutil
import smtplib
import ssl

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

import barpoint
from barpoint.core.accounts.services import current_user
from barpoint.core.admission import export
from barpoint.core.configuration import changes, mail
from barpoint.core.configuration.current import SIGN_UP_CODE, current_site, read_site
from barpoint.core.errors import Forbidden, NotFound, Refusal
from barpoint.core.models import User
from tourney.pages.addresses import full_address

from .. import health
from .forms import AccessForm, MailForm, NameForm, TestMailForm

FORMS = {"name": NameForm, "mail": MailForm, "access": AccessForm}
LITTLE_ROOM_BYTES = 2**30


def _admin(request: HttpRequest) -> User:
    user = current_user(request)
    if not user.is_site_admin:
        raise Forbidden(_("Only a site admin can see or change the site’s settings."))
    return user


@login_required
def show(request: HttpRequest) -> HttpResponse:
    admin, site = _admin(request), read_site()
    sent = request.POST.get("save", "")
    forms = {key: form(request.POST if key == sent else None, site.stored) for key, form in FORMS.items()}
    if sent in forms and forms[sent].is_valid():
        changes.change(**forms[sent].changes())
        messages.success(request, _("Saved."))
        return redirect("site:site")
    if sent in forms:
        messages.error(request, _("Nothing was saved. The form below says why."))
    disk, code = shutil.disk_usage(settings.DATA_DIR), site.stored.sign_up_code
    context = {
        "site": site,
        "forms": forms,
        "test_form": TestMailForm(initial={"to": admin.email}),
        "version": barpoint.__version__,
        "health": health.report(),
        "disk": disk,
        "has_little_room": disk.free < LITTLE_ROOM_BYTES,
        "data_folder": settings.DATA_DIR,
        "is_elsewhere": site.address not in ("", request.build_absolute_uri("/").rstrip("/")),
        "sign_up_link": code and full_address(request, reverse("site:sign-up-link", args=[code])),
    }
    return render(request, "site/site.html", context)


@export  # A mail server may keep it waiting, and no form should wait behind that.
@require_POST
@login_required
def test_mail(request: HttpRequest) -> HttpResponse:
    _admin(request)
    form = TestMailForm(request.POST)
    if not read_site().sends_mail:
        raise Refusal(_("Save a mail server first."))
    if not form.is_valid():
        raise Refusal(_("Give the address that the test should go to."))
    try:
        answer = mail.send_test(form.cleaned_data["to"])
    except OSError as error:
        messages.error(request, _failure(error) % {"answer": mail.answer_in(error)})
    else:
        messages.success(
            request, _("The mail server took the test. It said: %(answer)s") % {"answer": answer}
        )
    return redirect("site:site")


def _failure(error: OSError) -> str:
    match error:
        case smtplib.SMTPAuthenticationError():
            return _("The mail server refused the username or password. It said: %(answer)s")
        case smtplib.SMTPSenderRefused():
            return _("The mail server refused the sender. It said: %(answer)s")
        case smtplib.SMTPResponseException() | smtplib.SMTPRecipientsRefused():
            return _("The mail server refused the test. It said: %(answer)s")
        case smtplib.SMTPNotSupportedError():
            return _("The mail server offers no encrypted login, so the password was not sent: %(answer)s")
        case ssl.SSLCertVerificationError():
            return _("The mail server’s certificate is not valid, so nothing was sent: %(answer)s")
    return _("The mail server could not be reached. Check its name and port. The error was: %(answer)s")


@require_POST
@login_required
def new_sign_up_link(request: HttpRequest) -> HttpResponse:
    _admin(request)
    changes.change(sign_up_code="")
    messages.success(request, _("The old sign-up link no longer works."))
    return redirect("site:site")


def sign_up_link(request: HttpRequest, code: str) -> HttpResponse:
    if not constant_time_compare(code, current_site().stored.sign_up_code):
        raise NotFound(_("This sign-up link no longer works. Ask the site admin for the new one."))
    request.session[SIGN_UP_CODE] = code
    return redirect("signup")

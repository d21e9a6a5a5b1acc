"""Telling the site's admins that backups are failing: above every page, and by mail."""

import logging

from django.core.mail import send_mail
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from barpoint.core import banners
from barpoint.core.configuration.current import current_site
from barpoint.core.models import User

logger = logging.getLogger(__name__)


def _admins() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True)


def banner(user_id: int) -> str:
    return render_to_string("backups/banner.html") if _admins().filter(pk=user_id).exists() else ""


def refresh_banners() -> None:
    for pk in _admins().values_list("pk", flat=True):
        banners.changed(pk)


def mail_admins(failure: str) -> None:
    site = current_site()
    if site.sends_mail:
        subject = _("The backups of %(site)s are failing") % {"site": site.name}
        advice = _("Barpoint keeps trying. Log in, and open Backups on the Site page to see how it stands.")
        for address in _admins().exclude(email="").values_list("email", flat=True):
            try:
                send_mail(subject, f"{failure}\n\n{advice}\n", site.mail_sender, [address])
            except OSError as error:
                logger.warning("An admin could not be mailed about it: %s", error)

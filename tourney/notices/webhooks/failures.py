"""Telling a club's staff that a webhook's messages do not arrive."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from barpoint.core.models import User

from ..kinds import Kind, Topic, define
from ..models import Notice, Webhook
from ..store import notify

WEBHOOKS = Topic("webhooks", gettext_lazy("A webhook of your club fails"), needs_account=True)


def _still_fails(notice: Notice) -> bool:
    return Webhook.objects.filter(pk=notice.data["webhook_id"], failing=True).exists()


FAILING = define(
    Kind(
        "webhook-failing",
        WEBHOOKS,
        lambda data: _("A webhook of {club} fails"),
        lambda data: (
            _("The webhook to {host} is turned off, because its receiver says that it is gone.")
            if data["is_gone"]
            else _("Messages to {host} are not arriving. The webhook's page says why.")
        ),
        _still_fails,
    )
)


def tell_staff(webhook: Webhook, *, is_gone: bool) -> None:
    """Once for a run of failures, and again if it ends the webhook. The caller saves the webhook."""
    if is_gone or not webhook.failing:
        webhook.failing = True
        data = {"webhook_id": webhook.pk, "club": webhook.club.name, "host": str(webhook), "is_gone": is_gone}
        staff = User.objects.filter(club_roles__club=webhook.club_id)
        notify(FAILING, staff, data, link=webhook.get_absolute_url(), about=f"webhook:{webhook.pk}")

"""E-mail: a notice, or the request to confirm an address."""

import smtplib
from urllib.parse import urlsplit

from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse

from barpoint.core.configuration.current import current_site
from barpoint.core.configuration.mail import answer_in
from barpoint.core.statements import Statement

from .attempts import Outcome, Verdict
from .kinds import as_text
from .models import Delivery
from .people import link_of, page_of

NO_SUCH_MAILBOX = (b"5.1.1", b"5.1.2", b"5.1.3", b"5.1.6", b"5.1.10")
"""Of RFC 3463 and RFC 7505. A bare 550 may as well mean that our own relay is set up wrongly."""


def _message(delivery: Delivery) -> EmailMessage:
    subscription, notice = delivery.subscription, delivery.notice
    site = current_site().address or subscription.site
    headers = {
        "Message-ID": f"<{delivery.message_id}@{urlsplit(site).hostname}>",
        "Auto-Submitted": "auto-generated",
    }
    context = {"site": site, "settings": site + page_of("settings", subscription.entrant)}
    if notice is None:
        subject, template = "Confirm your address for Barpoint's notices", "confirm"
        context["link"] = site + reverse("notices:confirm", args=[subscription.token])
    else:
        (subject, context["text"]), template = as_text(notice, subscription.time_zone), "notice"
        context["link"] = site + link_of(notice)
        context["unsubscribe"] = site + reverse("notices:unsubscribe", args=[subscription.token])
        headers["List-Unsubscribe"] = f"<{context['unsubscribe']}>"
        if site.startswith("https://"):  # RFC 8058 allows one click to no other address.
            headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    body = render_to_string(f"notices/mail/{template}.txt", context)
    sender = current_site().mail_sender
    return EmailMessage(" ".join(subject.split()), body, sender, [subscription.address], headers=headers)


def _verdict(error: OSError) -> Verdict:
    """A 5xx to a message is final (RFC 5321, 4.2.1). A refused login is not about the message."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        [(code, reason)] = error.recipients.values()
        if code >= 500 and reason.partition(b" ")[0] in NO_SUCH_MAILBOX:
            return Verdict.GONE
    elif isinstance(error, smtplib.SMTPSenderRefused | smtplib.SMTPDataError):
        code = error.smtp_code
    else:
        return Verdict.RETRY
    return Verdict.REFUSED if code >= 500 else Verdict.RETRY


def send(delivery: Delivery) -> Outcome:
    try:
        _message(delivery).send()
    except OSError as error:
        return Outcome(_verdict(error), Statement("attempt.mail", {"error": answer_in(error)}))
    return Outcome(Verdict.DELIVERED, Statement("attempt.sent"))

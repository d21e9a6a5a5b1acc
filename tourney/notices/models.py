import secrets
import uuid
from base64 import b64encode
from datetime import datetime
from typing import Any, ClassVar
from urllib.parse import urlsplit

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from barpoint.core.models import Queue, Scheduled, User
from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now
from barpoint.runtime.deadlines import schedule

from ..clubs.models import Club
from ..models import Entrant, Event
from ..models.events import private_key

MAX_URL_LENGTH = 2000


class Queued(Scheduled):
    """A row whose deadline runs on the notices' own queue."""

    due_queue = models.CharField(max_length=10, default=Queue.NOTICES.value, editable=False)

    class Meta:
        abstract = True

    def due(self, moment: datetime | None) -> None:
        """The caller saves. Jobs that were handed out for the earlier deadline then do nothing."""
        self.version += 1
        schedule(self, moment, queue=Queue.NOTICES)


class Personal(models.Model):
    """It belongs to an account or, for somebody who has only a private link, to their entry."""

    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    entrant = models.ForeignKey(Entrant, models.CASCADE, null=True, blank=True, related_name="+")

    class Meta:
        abstract = True
        constraints: ClassVar[list[Any]] = [
            models.CheckConstraint(
                condition=Q(user=None) ^ Q(entrant=None), name="%(class)s_of_an_account_or_an_entry"
            )
        ]

    @property
    def owner_ids(self) -> tuple[int | None, int | None]:
        return self.user_id, self.entrant_id


class Notice(Personal):
    id = models.BigAutoField(primary_key=True)
    kind = models.CharField(max_length=50)
    data = models.JSONField(default=dict)
    link = models.CharField(max_length=200, help_text="The path of the page that it is about.")
    about = models.CharField(max_length=60, blank=True, help_text="Its subject, such as `pairing:12`.")
    told_at = models.DateTimeField(default=now)
    seen_at = models.DateTimeField(null=True, blank=True)

    class Meta(Personal.Meta):
        indexes = [
            models.Index(fields=["user", "told_at", "id"], condition=Q(entrant=None), name="notices_in_order")
        ]

    def __str__(self) -> str:
        return self.kind


class EventNotice(Queued):
    """A notice for many of an event's entrants. At its deadline each gets a copy, a batch at a time."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=50)
    data = models.JSONField(default=dict)
    about = models.CharField(max_length=60)
    copied_up_to = models.BigIntegerField(default=0, help_text="The id of the last entrant who has it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "kind", "about"], name="field_told_once")]

    def __str__(self) -> str:
        return self.kind


class Look(Queued):
    """An event has changed. At its deadline these entrants are told their news, a batch at a time."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    entrants = models.JSONField(null=True, blank=True, help_text="Their ids, or null for everybody.")
    done_up_to = models.BigIntegerField(default=0, help_text="The id of the last entrant who was looked at.")

    def __str__(self) -> str:
        return f"A look at {self.event}"


class Situation(models.Model):
    """Where an entrant stood when they were last told. Their news is the difference from it."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    # It outlives an entry that is struck off or handed on, until its account has been told so.
    entrant = models.OneToOneField(Entrant, models.SET_NULL, null=True, blank=True, related_name="+")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    accepted = models.BooleanField(default=True)
    facts = models.JSONField(null=True, blank=True)

    def __str__(self) -> str:
        return str(self.entrant)


class Way(models.TextChoices):
    PUSH = "push"
    EMAIL = "email", "E-mail"


class Subscription(Personal):
    """A browser that takes Web Push, or an e-mail address."""

    way = models.CharField(max_length=10, choices=Way)
    address = models.CharField(max_length=MAX_URL_LENGTH)
    keys = models.JSONField(default=dict, blank=True, help_text="The browser's `p256dh` and `auth`.")
    label = models.CharField(max_length=60, blank=True)
    time_zone = models.CharField(max_length=60, default="UTC")
    site = models.CharField(max_length=300, help_text="The site's address, as it was reached.")
    token = models.CharField(max_length=30, default=private_key, unique=True, help_text="For links in mail.")
    entry_key = models.CharField(max_length=30, blank=True, help_text="The private link that it came by.")
    confirmed = models.BooleanField(default=True)
    blocked = models.BooleanField(
        default=False, help_text="Its push service refused this site's last message."
    )
    created_at = models.DateTimeField(default=now)

    class Meta(Personal.Meta):
        pass

    def __str__(self) -> str:
        return self.address if self.way == Way.EMAIL else self.label or "A browser"


class Choice(Personal):
    """Somebody's own answer to whether a topic comes by a way. Without one, the topic's default holds."""

    topic = models.CharField(max_length=30)
    way = models.CharField(max_length=10, choices=Way)
    wanted = models.BooleanField()

    class Meta(Personal.Meta):
        constraints = [
            *Personal.Meta.constraints,
            models.UniqueConstraint(fields=["user", "topic", "way"], name="one_choice_an_account"),
            models.UniqueConstraint(fields=["entrant", "topic", "way"], name="one_choice_an_entry"),
        ]

    def __str__(self) -> str:
        return f"{self.topic} by {self.way}"


class Attempted(Queued):
    """Something that is sent until it arrives or expires."""

    message_id = models.UUIDField(default=uuid.uuid4, help_text="The same in every attempt.")
    attempts = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True


class Delivery(Attempted):
    """A notice on its way to a subscription; with no notice, the request to confirm an address."""

    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="deliveries")
    notice = models.ForeignKey(Notice, models.CASCADE, null=True, blank=True, related_name="deliveries")

    class Meta:
        verbose_name_plural = "deliveries"

    def __str__(self) -> str:
        return str(self.message_id)


def webhook_secret() -> str:
    return "whsec_" + b64encode(secrets.token_bytes(32)).decode()


class Webhook(models.Model):
    class Style(models.TextChoices):
        STANDARD = "standard", "Signed JSON, for a program"
        DISCORD = "discord", "Sentences, for a Discord channel"

    class Type(models.TextChoices):
        OPENED = "event.opened", "An event opens"
        ROUND = "round.called", "A round is called"
        RESULT = "result.entered", "A result"
        CORRECTION = "result.corrected", "A correction"
        CHAMPION = "event.finished", "A champion"
        MOVED = "event.moved", _("An event's start is moved")
        CANCELLED = "event.cancelled", _("An event is cancelled")
        REOPENED = "event.reopened", _("A cancelled event is reopened")

    club = models.ForeignKey(Club, models.CASCADE, related_name="webhooks")
    url = models.CharField(max_length=MAX_URL_LENGTH)
    style = models.CharField(max_length=10, choices=Style, default=Style.STANDARD)
    types = models.JSONField(default=list)
    secret = models.CharField(max_length=60, default=webhook_secret)
    former_secret = models.CharField(max_length=60, blank=True)
    former_secret_until = models.DateTimeField(null=True, blank=True)
    site = models.CharField(max_length=300, help_text="The site's address, as it was reached.")
    active = models.BooleanField(default=True)
    quiet_until = models.DateTimeField(null=True, blank=True, help_text="Its receiver asked for a pause.")
    failing = models.BooleanField(
        default=False, help_text="Staff were told so, and nothing has arrived since."
    )
    created_at = models.DateTimeField(default=now)

    def __str__(self) -> str:
        """Not its whole address, which may be a secret."""
        return urlsplit(self.url).hostname or ""

    def get_absolute_url(self) -> str:
        return reverse("notices:webhook", args=[self.pk])

    @property
    def former_secret_signs(self) -> bool:
        return self.former_secret_until is not None and now() < self.former_secret_until

    @property
    def signing_secrets(self) -> list[str]:
        return [self.secret, self.former_secret] if self.former_secret_signs else [self.secret]


class WebhookDelivery(Attempted):
    """One that is pending with no deadline waits for those before it."""

    class Status(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    type = models.CharField(max_length=30)
    data = models.JSONField(default=dict)
    about = models.CharField(max_length=100, null=True, blank=True)  # noqa: DJ001  # Nulls may repeat.
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    in_order = models.BooleanField(default=True, help_text="Not so for what staff ask for by hand.")
    outcome = models.JSONField(null=True, blank=True, help_text="Of the last attempt, as a statement.")
    created_at = models.DateTimeField(default=now)

    class Meta:
        verbose_name_plural = "webhook deliveries"
        indexes = [models.Index(fields=["webhook", "status"])]
        constraints = [models.UniqueConstraint(fields=["webhook", "type", "about"], name="posted_once")]

    def __str__(self) -> str:
        return str(self.message_id)

    @property
    def outcome_text(self) -> str:
        return str(Statement.from_json(self.outcome)) if self.outcome else ""

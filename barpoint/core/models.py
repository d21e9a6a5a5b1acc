from collections.abc import Collection
from datetime import timedelta
from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.core.validators import RegexValidator
from django.db import models

from .usernames import BLANK_LETTERS, MAX_USERNAME_LENGTH, UsernameKeyField, normalise, username_key


class UserManager(auth.UserManager["User"]):
    def named(self, username: str) -> models.QuerySet["User"]:
        """The account, if any, that a typed name means. Every look-up of a username goes through here."""
        exactly = models.Q(username=normalise(username))
        no_exact_one = ~models.Exists(User.objects.filter(exactly))
        return self.filter(exactly | models.Q(no_exact_one, username_key=username_key(username)))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(auth.AbstractUser):
    username = models.CharField(
        max_length=MAX_USERNAME_LENGTH,
        unique=True,
        validators=[
            RegexValidator(
                r"^\w[\w.@+-]*\Z", "Use letters, digits and @ . + - _, starting with a letter or digit."
            ),
            RegexValidator(BLANK_LETTERS, "A name cannot hold invisible characters.", inverse_match=True),
        ],
        error_messages={"unique": "That name is taken."},
    )
    username_key = UsernameKeyField(max_length=200, default="", editable=False)
    is_approved_director = models.BooleanField(
        "approved director", default=False, help_text="Their events pay Bux and are rated."
    )
    auto_forced_plays = models.BooleanField(
        "play forced moves for me", default=False, help_text="When a roll has just one legal play."
    )

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["username_key"], name="one_account_a_name")]

    def save(self, **options: Any) -> None:
        """A new password ends the tokens, as it does the other sessions, however it was set."""
        if getattr(self, "_password", None) is not None and not self._state.adding:
            self.tokens.all().delete()
        super().save(**options)

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        self.username = normalise(self.username)  # Django does so only after it has validated the name.
        super().clean_fields(exclude)

    @property
    def is_site_admin(self) -> bool:
        return self.is_active and self.is_superuser


class ApiToken(models.Model):
    """Only a token's hash is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Uptime(models.Model):
    """One row: the last moment at which the site is known to have been up, or credited for being down."""

    up_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Up at {self.up_at}"


class WebProcess(models.Model):
    """A killed process says no goodbyes, so what it holds is leased to its heartbeat."""

    id = models.UUIDField(primary_key=True)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.id)


class Queue(models.TextChoices):
    TIMERS = "timers"
    BOTS = "bots"
    REVIEWS = "reviews"
    NOTICES = "notices"


SHARED_QUEUES = [(queue.value, queue.label) for queue in (Queue.TIMERS, Queue.BOTS, Queue.REVIEWS)]
"""Every app's migrations hold these. An app with a queue of its own declares `due_queue` itself."""


class Scheduled(models.Model):
    """A row with a stored deadline. See `deadlines`."""

    version = models.PositiveIntegerField(default=0, editable=False)
    due_at = models.DateTimeField(null=True, blank=True, db_index=True, editable=False)
    due_queue = models.CharField(max_length=10, choices=SHARED_QUEUES, default=Queue.TIMERS, editable=False)
    leased_until = models.DateTimeField(null=True, blank=True, editable=False)

    SCHEDULE_FIELDS: ClassVar = ("due_at", "due_queue", "leased_until")

    class Meta:
        abstract = True

    def credit_outage(self, lost: timedelta) -> None:
        """Give back time during which the site was down, and save. The row is locked and has a `due_at`."""

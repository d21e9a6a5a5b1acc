"""What directors and players say to each other during an event."""

from django.db import models

from barpoint.core.models import User
from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now

from .append_only import AppendOnly
from .events import Entrant, Event
from .pairings import Pairing

MAX_MESSAGE_LENGTH = 300


class Ruling(AppendOnly):
    """An entry in an event's log: a kind and its parameters, which `wording` puts into a sentence."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="rulings")
    pairing = models.ForeignKey(Pairing, models.PROTECT, null=True, blank=True, related_name="rulings")
    # The log outlives an entry that is struck off.
    entrant = models.ForeignKey(
        Entrant, models.DO_NOTHING, null=True, blank=True, related_name="+", db_constraint=False
    )
    by = models.ForeignKey(
        User,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Empty for a private link, or the server.",
    )
    kind = models.CharField(max_length=20)
    parameters = models.JSONField(default=dict, blank=True)
    stored_text = models.TextField(blank=True, help_text="The sentence itself, in data of version 1.")
    reason = models.CharField(max_length=MAX_MESSAGE_LENGTH, blank=True)
    own_match = models.BooleanField(default=False)
    by_admin = models.BooleanField(default=False)
    routine = models.BooleanField(default=False, help_text="The ordinary run of the event, and no ruling.")

    class Meta:
        # Every change to an event asks whether it has any.
        indexes = [
            models.Index(fields=["event"], condition=models.Q(by_admin=True), name="rulings_by_admins")
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return self.stored_text or str(Statement(f"log.{self.kind}", self.parameters))


class Confirmation(models.Model):
    """A preview that has been confirmed, so that confirming it again does nothing."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="confirmations", db_index=False)
    token = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "token"], name="confirmed_once")]

    def __str__(self) -> str:
        return self.token


class Announcement(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="announcements")
    by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    text = models.CharField(max_length=MAX_MESSAGE_LENGTH)
    kind = models.CharField(max_length=30, blank=True, help_text="The server's own have this for their text.")
    delivered = models.BooleanField(default=True, help_text="It has been said at the live tables.")
    created_at = models.DateTimeField(default=now)

    def __str__(self) -> str:
        return str(Statement(self.kind)) if self.kind else self.text


class DirectorCall(models.Model):
    """A player wants the director: about a pairing or, with none, to come back into the event."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="calls")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="calls")
    pairing = models.ForeignKey(Pairing, models.CASCADE, null=True, blank=True, related_name="calls")
    message = models.CharField(max_length=MAX_MESSAGE_LENGTH, blank=True)
    is_dispute = models.BooleanField(default=False)
    paused_match = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=now)
    answered_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        db_table = "tourney_call"
        indexes = [models.Index(fields=["event"], condition=models.Q(answered_at=None), name="calls_waiting")]

    def __str__(self) -> str:
        return f"{self.entrant} calls the director"

    @property
    def text(self) -> str:
        return self.message or ("Disputes the reported result." if self.is_dispute else "")

"""What directors and players say to each other during an event."""

from django.db import models

from barpoint.core.models import User
from barpoint.core.timekeeping import now

from .append_only import AppendOnly
from .events import Entrant, Event
from .pairings import Pairing

MAX_MESSAGE_LENGTH = 300


class Ruling(AppendOnly):
    event = models.ForeignKey(Event, models.PROTECT, related_name="rulings")
    pairing = models.ForeignKey(Pairing, models.PROTECT, null=True, blank=True, related_name="rulings")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20)
    text = models.TextField()
    reason = models.CharField(max_length=MAX_MESSAGE_LENGTH)
    own_match = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text


class Announcement(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="announcements")
    by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    text = models.CharField(max_length=MAX_MESSAGE_LENGTH)
    created_at = models.DateTimeField(default=now)

    def __str__(self) -> str:
        return self.text


class Call(models.Model):
    """A player wants the director: about a pairing or, with none, to come back into the event."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="calls")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="calls")
    pairing = models.ForeignKey(Pairing, models.CASCADE, null=True, blank=True, related_name="calls")
    message = models.CharField(max_length=MAX_MESSAGE_LENGTH, blank=True)
    paused_match = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=now)
    answered_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.entrant} calls the director"

from datetime import datetime, timedelta
from typing import Any

from django.db import models

from barpoint.core.models import Scheduled, User
from barpoint.core.timekeeping import now

from ..models import Entrant, Pairing
from ..models.events import private_key

MAX_NOTE_LENGTH = 200
LATE_BY = timedelta(minutes=30)
"""Until then, the players may only be on their way."""


def as_moments(stored: list[str]) -> list[datetime]:
    return [datetime.fromisoformat(text) for text in stored]


class Fixture(Scheduled):
    """How far a league's pairing has got in finding its time. Its deadline is its next reminder."""

    pairing = models.OneToOneField(Pairing, models.CASCADE, primary_key=True, related_name="fixture")
    offer = models.JSONField(default=list, blank=True, help_text="The times that wait for an answer.")
    offered_by = models.ForeignKey(Entrant, models.SET_NULL, null=True, blank=True, related_name="+")
    agreed_at = models.DateTimeField(null=True, blank=True, help_text="The time that they will play at.")
    first_ready_until = models.DateTimeField(null=True, blank=True)
    second_ready_until = models.DateTimeField(null=True, blank=True)

    reminded = models.BooleanField(default=False, help_text="Of the agreed time.")
    warned = models.BooleanField(default=False, help_text="That the play-by date is near.")
    at_desk = models.BooleanField(default=False, help_text="Everybody has been told that it is overdue.")

    def __str__(self) -> str:
        return str(self.pairing)

    @property
    def offered_times(self) -> list[datetime]:
        """Those that have not passed."""
        return [moment for moment in as_moments(self.offer) if moment > now()]

    @property
    def time_to_play(self) -> datetime | None:
        """The agreed time, unless it has come and gone."""
        return self.agreed_at if self.agreed_at and now() < self.agreed_at + LATE_BY else None

    def _ready_field(self, entrant: Entrant) -> str:
        return "first_ready_until" if entrant.pk == self.pairing.first_id else "second_ready_until"

    def ready_until(self, entrant: Entrant) -> datetime | None:
        """None unless they are ready now."""
        until: datetime | None = getattr(self, self._ready_field(entrant))
        return until if until and until > now() else None

    def set_ready_until(self, entrant: Entrant, until: datetime | None) -> None:
        setattr(self, self._ready_field(entrant), until)

    def record(self, entrant: Entrant, kind: str, times: list[datetime], **fields: Any) -> None:
        self.steps.create(entrant=entrant, kind=kind, times=[time.isoformat() for time in times], **fields)


class Step(models.Model):
    """Something that a player did to get a fixture played: what the director goes by, if it is not."""

    class Kind(models.TextChoices):
        PROPOSED = "proposed"
        ACCEPTED = "accepted"
        CAME = "came"
        LEFT = "left"

    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="steps")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    times = models.JSONField(default=list, blank=True)
    note = models.CharField(max_length=MAX_NOTE_LENGTH, blank=True)
    at = models.DateTimeField(default=now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.entrant} {self.kind}"

    @property
    def moments(self) -> list[datetime]:
        return as_moments(self.times)


class Feed(models.Model):
    """The secret in the address of an account's calendar, since calendar programs cannot log in."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    key = models.CharField(max_length=30, default=private_key, unique=True)

    def __str__(self) -> str:
        return f"The calendar of {self.user}"

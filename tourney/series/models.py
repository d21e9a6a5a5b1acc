from datetime import datetime

from django.db import models
from django.urls import reverse

from barpoint.core.models import Scheduled, User

from ..clubs.models import Club
from ..models import Event
from ..models.fields import within
from .patterns import in_words
from .recurrence import MAX_RULE_LENGTH, Recurrence

MAX_DAYS_AHEAD = 366


class Series(Scheduled):
    """Its deadline is when its next event is to be made. Its `version` rises with each change."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="series")
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    settings = models.JSONField(help_text="Of its events, as `build_event` takes them.")
    later_stages = models.JSONField(default=list, blank=True)
    pots = models.JSONField(default=list, blank=True, help_text="As `money.terms` has them.")
    first_local = models.CharField(max_length=19, help_text="ISO 8601, on the club's wall clock.")
    rule = models.CharField(max_length=MAX_RULE_LENGTH)
    days_ahead = within(1, MAX_DAYS_AHEAD, default=7)
    time_zone = models.CharField(max_length=60, help_text="The club's, as of this version.")
    stopped = models.BooleanField(default=False)
    stalled = models.BooleanField(default=False, help_text="Its settings were refused when last used.")

    class Meta:
        ordering = ["stopped", "pk"]
        verbose_name_plural = "series"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("series:series", args=[self.pk])

    @property
    def name(self) -> str:
        return str(self.settings["name"])

    @property
    def first(self) -> datetime:
        return datetime.fromisoformat(self.first_local)

    @property
    def recurrence(self) -> Recurrence:
        return Recurrence(self.rule, self.first, self.club.zone)

    @property
    def in_words(self) -> str:
        return in_words(self.rule, self.first)

    @property
    def stage_names(self) -> list[str]:
        return [self.settings.get("stage_name", "Main"), *(stage["name"] for stage in self.later_stages)]


class Occurrence(models.Model):
    """A date of a series that has been dealt with: its event was made, or it is skipped."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="occurrences", db_index=False)
    local = models.CharField(max_length=19, help_text="ISO 8601, on the club's wall clock.")
    event = models.OneToOneField(Event, models.SET_NULL, null=True, blank=True, related_name="occurrence")
    skipped = models.BooleanField(default=False)
    version = models.PositiveIntegerField(help_text="The last of the series' that it has followed.")
    pots = models.JSONField(
        default=list, help_text="What the series gave its event, to tell a change by hand."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["series", "local"], name="one_event_a_date")]

    def __str__(self) -> str:
        return f"{self.series}, {self.local}"

    @property
    def is_skipped(self) -> bool:
        """Reopening the event that a skip cancelled restores its date."""
        return self.skipped and (self.event is None or self.event.status == Event.Status.CANCELLED)

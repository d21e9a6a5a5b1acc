"""A season is settings. Every other model here is a copy of what follows from results: see `keeping`."""

from datetime import datetime, time, timedelta

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from ..clubs.models import Club, Member
from ..formats.base import MAX_ENTRANTS
from ..models import Event
from ..models.fields import within
from ..series.models import Series
from .scoring import Rules

MAX_POINTS = 10_000
POINTS = [MinValueValidator(0), MaxValueValidator(MAX_POINTS)]


class Season(models.Model):
    class Scoring(models.TextChoices):
        SIMPLE = "simple", "Points for coming, for wins and for places"
        MASTER_POINTS = "master-points", "Master points, as the US Backgammon Federation's of 2019"
        BUX = "bux", "Bux won"

    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=100)
    starts_on = models.DateField("first day")
    ends_on = models.DateField("last day")
    series = models.ManyToManyField(
        Series, blank=True, related_name="+", help_text="With none, every event counts."
    )
    scoring = models.CharField(max_length=15, choices=Scoring, default=Scoring.SIMPLE)
    attend = models.FloatField("points for taking part", default=0, validators=POINTS)
    win = models.FloatField("points for each match won", default=0, validators=POINTS)
    places = models.CharField("points by place", max_length=200, blank=True, help_text="Such as 5/3/1.")
    paid_places = within(0, MAX_ENTRANTS, default=4, verbose_name="places that earn points")
    best = within(1, 10_000, verbose_name="best events that count", help_text="Leave empty to count all.")

    class Meta:
        ordering = ["-ends_on", "-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("seasons:season", args=[self.pk])

    @property
    def rules(self) -> Rules:
        places = [float(points) for points in self.places.split("/") if points]
        return Rules(self.scoring, self.attend, self.win, places, self.paid_places)

    def events(self) -> models.QuerySet[Event]:
        """Those that count."""
        opens, closes = (
            datetime.combine(day, time.min, self.club.zone)
            for day in (self.starts_on, self.ends_on + timedelta(days=1))
        )
        found = Event.objects.filter(
            club=self.club_id, status=Event.Status.FINISHED, started_at__gte=opens, started_at__lt=closes
        )
        chosen = list(self.series.values_list("pk", flat=True))
        return found.filter(occurrence__series__in=chosen) if chosen else found


class Score(models.Model):
    season = models.ForeignKey(Season, models.CASCADE, related_name="scores", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    started_at = models.DateTimeField()
    points = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "season", "event"], name="one_score_an_event")
        ]
        indexes = [models.Index(fields=["season", "started_at", "event"])]

    def __str__(self) -> str:
        return f"{self.points:g}"


class Total(models.Model):
    season = models.ForeignKey(Season, models.CASCADE, related_name="totals", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="season_totals", db_index=False)
    points = models.FloatField()
    events = models.PositiveIntegerField()
    dropped = models.JSONField(default=list, help_text="The ids of the events outside their best.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "season"], name="one_total_a_season")]
        indexes = [models.Index(fields=["season", "-points"])]

    def __str__(self) -> str:
        return f"{self.points:g}"


class StoredRankings(models.Model):
    """A club's `Rankings` after all of its `AppliedResult`s."""

    club = models.OneToOneField(Club, models.CASCADE, primary_key=True, related_name="+")
    time_zone = models.CharField(max_length=60, help_text="In which its seasons were last worked out.")
    ratings = models.JSONField(default=list, help_text="Rows of member, rating and experience.")
    rungs = models.JSONField(default=list)

    class Meta:
        db_table = "seasons_book"
        verbose_name_plural = "stored rankings"

    def __str__(self) -> str:
        return f"Ratings of {self.club}"


class AppliedResult(models.Model):
    """Its ids are plain numbers, since it must outlast what it copies in order to be undone."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+", db_index=False)
    event = models.PositiveBigIntegerField(db_index=True)
    pairing = models.PositiveBigIntegerField(primary_key=True)
    decided_at = models.DateTimeField()
    result = models.JSONField(help_text="A `rankings.Result`.")
    before = models.JSONField(help_text="A `rankings.Before`.")

    class Meta:
        indexes = [models.Index(fields=["club", "decided_at", "pairing"])]

    def __str__(self) -> str:
        return f"Pairing {self.pairing}"


class Change(models.Model):
    """Something has happened that the copies do not show yet."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="+")
    event = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return f"A change in {self.club}"

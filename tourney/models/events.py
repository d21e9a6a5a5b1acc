import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse

from barpoint.core.models import Scheduled, User
from barpoint.core.timekeeping import now
from games.engine import Variant, get_variant
from games.models import TIMERS

from ..formats import FORMATS, Format, Knockout
from ..formats.base import MAX_ENTRANTS, MIN_ENTRANTS
from ..formats.prizes import DEFAULT_SPLIT
from ..formats.true_swiss import MAX_ROUNDS
from ..roster import MAX_NAME_LENGTH, MAX_RATING


def within(lowest: int, highest: int, **options: Any) -> "models.PositiveIntegerField[Any, Any]":
    """A bounded whole number, optional unless it has a default."""
    limits = [MinValueValidator(lowest), MaxValueValidator(highest)]
    optional = "default" not in options
    return models.PositiveIntegerField(validators=limits, null=optional, blank=optional, **options)


def variant_with(key: str, house_rules: Mapping[str, str]) -> Variant:
    """An event keeps one set of house rules; each variant takes those that it declares."""
    declared = get_variant(key).house_rules
    return get_variant(key, **{name: value for name, value in house_rules.items() if name in declared})


def private_key() -> str:
    return secrets.token_urlsafe(16)


class Event(Scheduled):
    class Status(models.TextChoices):
        REGISTERING = "registering", "Open for entries"
        RUNNING = "running", "In play"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    class Venue(models.TextChoices):
        ONLINE = "online"
        IN_PERSON = "in-person", "In person"

    class Seeding(models.TextChoices):
        RANDOM = "random", "Random draw"
        RATING = "rating", "By rating"
        AS_ENTERED = "as-entered", "In the order entered"

    class Pacing(models.TextChoices):
        AUTO = "auto", "Rounds start by themselves"
        DIRECTOR = "director", "The director releases them"

    class Timer(models.TextChoices):
        NORMAL = "normal", "Normal: 60 seconds a turn"
        RELAXED = "relaxed", "Relaxed: 120 seconds a turn"
        QUICK = "quick", "Quick: 30 seconds a turn"
        CLOCK = "clock", "Match clock"

    UNDER_WAY = (Status.RUNNING, Status.PAUSED)

    name = models.CharField(max_length=100)
    description = models.TextField(max_length=2000, blank=True)
    format = models.CharField(max_length=30, choices=[(key, kind.name) for key, kind in FORMATS.items()])
    match_points = models.CharField(max_length=20, blank=True)
    rounds = within(1, MAX_ROUNDS)
    variant = models.CharField(max_length=60, default="standard")
    house_rules = models.JSONField(default=dict, blank=True)
    variant_pool = models.JSONField(default=list, blank=True)
    cube = models.BooleanField(default=True)
    venue = models.CharField(max_length=10, choices=Venue, default=Venue.ONLINE)
    seeding = models.CharField(max_length=10, choices=Seeding, default=Seeding.RANDOM)
    pacing = models.CharField(max_length=10, choices=Pacing, blank=True)
    starts_at = models.DateTimeField(null=True, blank=True)
    entry_cap = within(MIN_ENTRANTS, MAX_ENTRANTS)
    start_when_full = models.BooleanField(default=False)
    check_in_minutes = within(1, 1440)
    timer = models.CharField(max_length=10, choices=Timer, default=Timer.NORMAL)
    clock_seconds_per_point = within(10, 1800, default=120)
    clock_delay_seconds = within(0, 120, default=12)
    no_show_minutes = within(1, 1440, default=5)
    reconnect_seconds = within(60, 3600, default=60)
    timed_minutes = within(1, 120, default=10)
    round_cap_minutes = within(1, 1440)
    boards = within(1, MAX_ENTRANTS // 2)
    third_place = models.BooleanField(default=False)
    tie_breaks = models.BooleanField(default=False)
    bye_filler = models.BooleanField(default=False)
    bux_per_win = within(0, 1000, default=5)
    purse = within(0, 1_000_000)
    purse_split = models.CharField(max_length=100, default=DEFAULT_SPLIT)

    owner = models.ForeignKey(User, models.PROTECT, related_name="owned_events")
    directors = models.ManyToManyField(User, related_name="directed_events")
    status = models.CharField(max_length=12, choices=Status, default=Status.REGISTERING, db_index=True)
    on_ladder = models.BooleanField(default=False, help_text="Pays Bux and is rated. Fixed at the start.")
    draw_seed = models.PositiveIntegerField(null=True, blank=True)
    lines = models.PositiveIntegerField(default=0, help_text="The size of a knockout's draw.")
    released_rounds = models.PositiveIntegerField(default=0, help_text="A knockout releases only its draw.")
    held = models.BooleanField(default=False, help_text="The next round waits for the director, for once.")
    ended_early = models.BooleanField(default=False)
    round_opens_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tourney:event", args=[self.pk])

    @property
    def rules(self) -> Format:
        return FORMATS[self.format]

    @property
    def is_knockout(self) -> bool:
        return isinstance(self.rules, Knockout)

    @property
    def is_online(self) -> bool:
        return self.venue == self.Venue.ONLINE

    @property
    def is_under_way(self) -> bool:
        return self.status in self.UNDER_WAY

    @property
    def points(self) -> tuple[int, ...]:
        return self.rules.parse_points(self.match_points)

    @property
    def points_in_words(self) -> str:
        return self.rules.points_in_words(self.points)

    @property
    def timing_in_words(self) -> str:
        if self.timer == self.Timer.CLOCK:
            return (
                f"The clock gives {self.clock_seconds_per_point} seconds for each match point, "
                f"with a delay of {self.clock_delay_seconds} a turn."
            )
        return f"A turn may take {self.game.turn_seconds or TIMERS[self.timer]} seconds."

    @property
    def game(self) -> Variant:
        return variant_with(self.variant, self.house_rules)

    @property
    def check_in_opens_at(self) -> datetime | None:
        if self.starts_at is None or self.check_in_minutes is None:
            return None
        return self.starts_at - timedelta(minutes=self.check_in_minutes)

    @property
    def check_in_is_open(self) -> bool:
        opens = self.check_in_opens_at
        return self.status == self.Status.REGISTERING and opens is not None and opens <= now()

    def credit_outage(self, lost: timedelta) -> None:
        """Put a scheduled start off by whatever part of the time to check in, or to gather, was lost."""
        if self.status != self.Status.REGISTERING or self.starts_at is None:
            return
        opens = self.starts_at - timedelta(minutes=self.check_in_minutes or self.no_show_minutes)
        missed = min(now(), self.starts_at) - max(now() - lost, opens)
        if missed > timedelta(0):
            self.starts_at = self.due_at = max(now(), self.starts_at) + missed
            self.save()

    def is_directed_by(self, user: object) -> bool:
        if not isinstance(user, User):
            return False
        return user.is_site_admin or user.pk == self.owner_id or self.directors.filter(pk=user.pk).exists()


class Entrant(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        WITHDRAWN = "withdrawn"
        DISQUALIFIED = "disqualified"
        WAITING = "waiting", "On the waiting list"
        ABSENT = "absent", "Did not check in"
        STAND_IN = "stand-in", "Fills the bye"

    IN_STANDINGS = (Status.ACTIVE, Status.WITHDRAWN, Status.DISQUALIFIED)

    event = models.ForeignKey(Event, models.CASCADE, related_name="entrants")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="entries")
    bot = models.CharField(max_length=10, blank=True, help_text="A computer player's level.")
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE)
    rating = models.FloatField(null=True, blank=True, validators=[MaxValueValidator(MAX_RATING)])
    seed = within(1, MAX_ENTRANTS, help_text="The director's seeding, which goes before any other order.")
    checked_in = models.BooleanField(default=False)
    muted = models.BooleanField(default=False)
    key = models.CharField(max_length=30, default=private_key, unique=True, help_text="Their private link.")
    rank = models.PositiveIntegerField(null=True, blank=True, help_text="Their seeding in the draw, from 1.")
    line = models.PositiveIntegerField(null=True, blank=True, help_text="Their line of a knockout's draw.")
    final_place = models.PositiveIntegerField(null=True, blank=True, help_text="A copy from the standings.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "name"], name="one_entrant_a_name"),
            models.UniqueConstraint(fields=["event", "user"], name="one_entrant_an_account"),
            models.CheckConstraint(condition=Q(user=None) | Q(bot=""), name="person_or_computer"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tourney:entrant", args=[self.pk])

    @property
    def private_url(self) -> str:
        return reverse("tourney:pass", args=[self.key])

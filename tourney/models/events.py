import secrets
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from barpoint.core.models import Scheduled, User
from barpoint.core.timekeeping import now
from games.models import TIMERS

from ..clubs.models import Club, Member, Staff
from ..formats.base import MAX_ENTRANTS, MIN_ENTRANTS
from ..formats.values import Presence
from ..roster import MAX_NAME_LENGTH, MAX_RATING
from .fields import within
from .pacing import Pacing, get_pacing, pacing_choices
from .stages import Stage

MAX_TABLE = 9999
MAX_WEIGHT = 100
MAX_DAYS = 365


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

    class Timer(models.TextChoices):
        NORMAL = "normal", "Normal: 60 seconds a turn"
        RELAXED = "relaxed", "Relaxed: 120 seconds a turn"
        QUICK = "quick", "Quick: 30 seconds a turn"
        CLOCK = "clock", "Match clock"

    class Entry(models.TextChoices):
        OPEN = "open", "Anybody"
        MEMBERS = "members", "The club's members"
        INVITED = "invited", "By invitation"

    UNDER_WAY = (Status.RUNNING, Status.PAUSED)

    name = models.CharField(max_length=100)
    description = models.TextField(max_length=2000, blank=True)
    venue = models.CharField(max_length=10, choices=Venue, default=Venue.ONLINE)
    seeding = models.CharField(max_length=10, choices=Seeding, default=Seeding.RANDOM)
    pacing = models.CharField(max_length=10, choices=pacing_choices, blank=True)
    days_per_round = within(1, MAX_DAYS, default=7)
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
    first_table = within(1, MAX_TABLE, default=1)
    hide_chances = models.BooleanField(default=False, help_text="Show nobody's chance of winning.")

    club = models.ForeignKey(Club, models.PROTECT, null=True, blank=True, related_name="events")
    entry = models.CharField(max_length=10, choices=Entry, default=Entry.OPEN)
    min_rating = within(0, MAX_RATING)
    max_rating = within(0, MAX_RATING)
    min_entrants = within(MIN_ENTRANTS, MAX_ENTRANTS)
    weight = models.FloatField(default=1, validators=[MinValueValidator(0), MaxValueValidator(MAX_WEIGHT)])
    bux_fee = within(0, 100_000, default=0)

    owner = models.ForeignKey(User, models.PROTECT, related_name="owned_events")
    directors = models.ManyToManyField(User, related_name="directed_events")
    status = models.CharField(max_length=12, choices=Status, default=Status.REGISTERING, db_index=True)
    on_ladder = models.BooleanField(default=False, help_text="Pays Bux and is rated. Fixed at the start.")
    draw_seed = models.PositiveIntegerField(null=True, blank=True)
    is_catching_up = models.BooleanField(
        default=False, editable=False, help_text="A change is stored, and what follows from it is not yet."
    )
    ended_early = models.BooleanField(default=False)
    round_opens_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=now)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        # So that the home page costs the same however many events there have been.
        indexes = [
            models.Index(fields=["status", "starts_at"], name="events_to_come"),
            models.Index(fields=["status", "finished_at"], name="events_that_are_over"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tourney:event", args=[self.pk])

    def refresh_from_db(self, *args: Any, **options: Any) -> None:
        super().refresh_from_db(*args, **options)
        self.forget_stages()

    @cached_property
    def stage_list(self) -> list[Stage]:
        """In order. Everything that reads or changes a stage through this event shares these objects."""
        return list(self.stages.all())

    def forget_stages(self) -> None:
        vars(self).pop("stage_list", None)

    @property
    def first_stage(self) -> Stage:
        return self.stage_list[0]

    @property
    def has_stages(self) -> bool:
        return len(self.stage_list) > 1

    def stage(self, stage_id: int) -> Stage:
        return next(stage for stage in self.stage_list if stage.pk == stage_id)

    def get_pacing(self) -> Pacing:
        return get_pacing(self.pacing)

    @property
    def is_online(self) -> bool:
        return self.venue == self.Venue.ONLINE

    @property
    def is_under_way(self) -> bool:
        return self.status in self.UNDER_WAY

    @property
    def pays_bux(self) -> bool:
        """Or will, if it starts as things are."""
        if self.status == self.Status.REGISTERING:
            return self.club.approved if self.club else self.owner.is_approved_director
        return self.on_ladder

    @property
    def terms_of_entry(self) -> list[str]:
        """Sentences, for whoever may want to join."""
        low, high = self.min_rating, self.max_rating
        terms = {
            "It is for the club's members.": self.entry == self.Entry.MEMBERS,
            "It is by invitation.": self.entry == self.Entry.INVITED,
            f"It is for ratings from {low} to {high}.": low is not None and high is not None,
            f"It is for ratings of {low} and above.": low is not None and high is None,
            f"It is for ratings up to {high}.": low is None and high is not None,
            f"Entry costs {self.bux_fee} Bux, which go into the purse.": self.bux_fee and self.pays_bux,
            f"It is cancelled if fewer than {self.min_entrants} have entered at the start time.": (
                self.min_entrants and self.is_online and self.starts_at
            ),
        }
        return [sentence for sentence, applies in terms.items() if applies]

    @property
    def timing_in_words(self) -> str:
        if self.timer == self.Timer.CLOCK:
            return (
                f"The clock gives {self.clock_seconds_per_point} seconds for each match point, "
                f"with a delay of {self.clock_delay_seconds} a turn."
            )
        return f"A turn may take {self.first_stage.get_variant().turn_seconds or TIMERS[self.timer]} seconds."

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
        return isinstance(user, User) and (user.is_site_admin or self.has_director(user))

    def has_director(self, user: User) -> bool:
        if self.club_id is None:
            standing = user.pk == self.owner_id
        else:
            standing = Staff.objects.filter(club=self.club_id, user=user).exists()
        return standing or self.directors.filter(pk=user.pk).exists()

    def all_directors(self) -> models.QuerySet[User]:
        """Its own, and its club's staff."""
        own = Event.directors.through.objects.filter(event=self.pk).values("user")
        staff = Staff.objects.filter(club=self.club_id or 0).values("user")
        return User.objects.filter(Q(pk__in=own) | Q(pk__in=staff)).order_by("pk")

    @staticmethod
    def directed_by(user_id: int) -> Q:
        """A filter for events."""
        own = Event.directors.through.objects.filter(user=user_id, event=OuterRef("pk"))
        return Q(Exists(own)) | Q(club__in=Staff.objects.filter(user=user_id).values("club"))

    def is_overseen_by(self, user: User | None) -> bool:
        """As a site admin. In an event that they direct, an admin is a director like the others."""
        return user is not None and user.is_site_admin and not self.has_director(user)


class Entrant(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        WITHDRAWN = "withdrawn"
        DISQUALIFIED = "disqualified"
        WAITING = "waiting", "On the waiting list"
        ABSENT = "absent", "Did not check in"
        STAND_IN = "stand-in", "Fills the bye"

    IN_STANDINGS = tuple(Presence)

    event = models.ForeignKey(Event, models.CASCADE, related_name="entrants")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="entries")
    member = models.ForeignKey(Member, models.PROTECT, null=True, blank=True, related_name="entries")
    bot = models.CharField(max_length=10, blank=True, help_text="A computer player's level.")
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE)
    rating = models.FloatField(null=True, blank=True, validators=[MaxValueValidator(MAX_RATING)])
    seed = within(1, MAX_ENTRANTS, help_text="The director's seeding, which goes before any other order.")
    checked_in = models.BooleanField(default=False)
    muted = models.BooleanField(default=False)
    key = models.CharField(max_length=30, default=private_key, unique=True, help_text="Their private link.")
    accepted = models.BooleanField(
        default=True, help_text="They joined or agreed to play, so a call may pause their other tables."
    )
    final_place = models.PositiveIntegerField(null=True, blank=True, help_text="A copy from the standings.")

    class Meta:
        indexes = [models.Index(fields=["user", "id", "status", "member"], name="entries_of_an_account")]
        constraints = [
            models.UniqueConstraint(fields=["event", "name"], name="one_entrant_a_name"),
            models.UniqueConstraint(fields=["event", "user"], name="one_entrant_an_account"),
            models.UniqueConstraint(fields=["event", "member"], name="one_entrant_a_member"),
            models.CheckConstraint(condition=Q(user=None) | Q(bot=""), name="person_or_computer"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tourney:entrant", args=[self.pk])

    @cached_property
    def rank(self) -> int | None:
        """Their seeding in the first stage's draw, from 1."""
        return self.stage_entries.filter(stage__source=None).values_list("seed", flat=True).first()

    @property
    def shown_user(self) -> User | None:
        """An anonymous member's Bux and ratings stay with their account, which is never named."""
        return None if self.member and self.member.anonymous else self.user

    @property
    def has_private_link(self) -> bool:
        return self.user_id is None and not self.bot

    @property
    def private_url(self) -> str:
        return reverse("tourney:private-page", args=[self.key])


class Exclusion(models.Model):
    """An account that was put out of an event, and that only a director can enter again."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="exclusions")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    by_admin = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "user"], name="excluded_once")]

    def __str__(self) -> str:
        return f"{self.user} is out of {self.event}"

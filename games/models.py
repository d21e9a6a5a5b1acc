from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from barpoint.core.models import Scheduled, User, WebProcess
from barpoint.core.statements import Statement

from . import engine, seeds
from .policy import Policy

TIMERS = {"normal": 60, "relaxed": 120, "quick": 30}
"""Seconds a turn."""


@dataclass
class Seat:
    """Seat 0 is White and seat 1 is Black. Times are seconds since the epoch."""

    name: str = ""
    bot: str = ""
    ready: bool = False
    dice_value: str = ""
    timed_out: bool = False
    """Their last turn ran out of time; so will the match, if their next does."""
    connected: bool = False
    gone_since: float | None = None
    """Set when their last socket closes. A player who uses only REST is never gone."""
    muted: bool = False
    """Stored seats have it, and nothing reads it: `extensions.chat_checks` say who may chat."""
    reading_until: float | None = None
    """A newcomer to the variant may read its rules at the table until then, with the no-show time stopped."""
    called_away: bool = False
    """The table was last set aside because this player was called elsewhere."""


class Match(Scheduled):
    """`version` is the number of the last action in the log."""

    class Status(models.TextChoices):
        OPEN = "open", "Waiting for an opponent"
        CALLED = "called", "Waiting for both to be ready"
        HELD = "held", "Waiting for START"
        PLAYING = "playing"
        PAUSED = "paused"
        FINISHED = "finished"

    class Outcome(models.TextChoices):
        PLAYED = "played"
        FORFEIT = "forfeit", "Left, ran out of time or lost their connection"
        NO_SHOW = "no-show"
        RULING = "ruling"
        ABANDONED = "abandoned", "Nobody won or lost"

    class Pause(models.TextChoices):
        """Of several that hold at once, the first here is the one shown."""

        ORGANISER = "organiser", "Paused: the director has paused every table"
        DIRECTOR = "director", "Paused by the director"
        DESERTED = "deserted", "Paused: both players are away"
        CALL = "call", "Paused: the director has been called"
        ELSEWHERE = "elsewhere", "Paused: a player was called to an event"

    owner = models.CharField(
        max_length=40, blank=True, help_text="Any label. Matches that have the same one share computer time."
    )
    stored_policy = models.JSONField(default=dict)
    title = models.CharField(max_length=200, blank=True)
    link = models.CharField(max_length=200, blank=True, help_text="The page that the title leads to.")
    invite = models.CharField(max_length=24, blank=True, help_text="Needed for the open seat and the chat.")
    white = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    black = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    seats = models.JSONField()

    variant = models.CharField(max_length=60)
    house = models.JSONField(default=dict)
    length = models.PositiveSmallIntegerField(help_text="0 is a single game.")
    cube = models.BooleanField(default=True)
    crawford = models.BooleanField(default=True)
    transcript = models.BooleanField(default=False, help_text="Played elsewhere and read from a file.")
    head_start = models.JSONField(null=True, blank=True, help_text="The score before the first game.")
    ranked = models.BooleanField(default=False)

    turn_seconds = models.PositiveIntegerField(help_text="The turn timer, or a match clock's delay.")
    reserve_seconds = models.PositiveIntegerField(null=True, help_text="Set for a match clock.")
    grace_seconds = models.PositiveIntegerField(default=60)
    no_show_seconds = models.PositiveIntegerField(default=300)
    timed_seconds = models.PositiveIntegerField(null=True, help_text="From START to STOP.")

    status = models.CharField(max_length=10, choices=Status, db_index=True)
    pause = models.CharField(max_length=10, choices=Pause, blank=True, help_text="The reason that is shown.")
    pauses = models.JSONField(default=dict, help_text="Each reason that holds, to when it ends, or null.")
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    winner = models.PositiveSmallIntegerField(null=True, help_text="A seat.")
    stored_ending = models.JSONField(null=True, help_text="Why it ended, as a statement.")
    stored_original = models.JSONField(null=True, help_text="Its own result, while a ruling replaces that.")
    announced = models.BooleanField(default=False)
    white_score = models.PositiveIntegerField(default=0)
    black_score = models.PositiveIntegerField(default=0)

    state = models.JSONField()
    clock = models.JSONField()
    sealed_seed = models.TextField(help_text="Encrypted. The log has the seed once the match has ended.")
    commitment = models.CharField(max_length=64, default="", help_text="The seed's published fingerprint.")
    seed_exposed = models.BooleanField(default=False, help_text="It was once stored as plain text.")
    rolls = models.PositiveIntegerField(default=0, help_text="Thrown from this seed.")

    created_at = models.DateTimeField()
    waiting_since = models.DateTimeField()
    ready_by = models.DateTimeField(null=True)
    starts_at = models.DateTimeField(null=True, help_text="Not before this; START, in a timed variant.")
    stops_at = models.DateTimeField(null=True)
    time_left = models.FloatField(null=True, help_text="Seconds to STOP, while the table is not running.")
    resumes_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    rematch_offered_by = models.PositiveSmallIntegerField(null=True, help_text="A seat.")
    rematch = models.OneToOneField("self", models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name_plural = "matches"
        # A player's tables, and their latest matches, are found without reading all that they have played.
        indexes = [
            models.Index(fields=["white", "ended_at"], name="matches_of_white"),
            models.Index(fields=["black", "ended_at"], name="matches_of_black"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(winner=None) | models.Q(winner__lte=1, status="finished"),
                name="only_a_finished_match_has_a_winner",
            ),
            models.CheckConstraint(
                condition=~models.Q(white=models.F("black")), name="two_different_players"
            ),
        ]

    def __str__(self) -> str:
        return " v ".join(name or "an open seat" for name in self.names)

    def get_absolute_url(self) -> str:
        return reverse("games:table", args=[self.pk])

    @property
    def rules(self) -> engine.Rules:
        variant = engine.get_variant(self.variant, **self.house)
        white, black = self.head_start or (0, 0)
        return engine.Rules(variant, self.length, self.cube, self.crawford, self.transcript, (white, black))

    @property
    def seed(self) -> str | None:
        """None if the match has no seed, or this machine lacks its key."""
        return seeds.unseal(self.sealed_seed)

    @property
    def players(self) -> list[Seat]:
        return [Seat(**seat) for seat in self.seats]

    @property
    def names(self) -> list[str]:
        return [seat["name"] for seat in self.seats]

    @property
    def user_ids(self) -> tuple[int | None, int | None]:
        return self.white_id, self.black_id

    @property
    def is_finished(self) -> bool:
        return self.status == self.Status.FINISHED

    @property
    def policy(self) -> Policy:
        return Policy.from_json(self.stored_policy)

    @property
    def pause_reasons(self) -> list[Pause]:
        return [why for why in self.Pause if why in self.pauses]

    @property
    def ending(self) -> str:
        """Why the result stands as it does, as a sentence."""
        return str(Statement.from_json(self.stored_ending)) if self.stored_ending else ""

    @property
    def original(self) -> dict[str, Any] | None:
        """The `winner`, `outcome` and `ending` that it had before it was overruled or annulled."""
        if not self.stored_original:
            return None
        return {**self.stored_original, "ending": str(Statement.from_json(self.stored_original["ending"]))}

    @property
    def is_overruled(self) -> bool:
        return bool(self.stored_original) and self.outcome == self.Outcome.RULING

    @property
    def is_annulled(self) -> bool:
        return bool(self.stored_original) and self.outcome == self.Outcome.ABANDONED

    @property
    def terms(self) -> str:
        length = f"match to {self.length}" if self.length else "single game"
        return f"{self.rules.variant.name}, {'session' if self.transcript and not self.length else length}"

    @property
    def timing(self) -> str:
        if self.reserve_seconds is None:
            return f"{self.turn_seconds} s a turn"
        return f"{self.reserve_seconds / 60:g} min each, {self.turn_seconds} s delay"

    def seat_of(self, user: object) -> int | None:
        return self.user_ids.index(user.pk) if isinstance(user, User) and user.pk in self.user_ids else None

    def back_by(self, seat: Seat) -> float | None:
        """When the time runs out for a player who is away."""
        return None if seat.gone_since is None else seat.gone_since + self.grace_seconds

    def is_new_to(self, user_id: int) -> bool:
        """Whether this is a variant that the player is about to play for the first time."""
        if self.is_finished or self.rules.variant.rated:
            return False
        return not seated(user_id).filter(variant=self.variant, rolls__gt=0).exists()


def seated(*user_ids: int, **only: Any) -> models.QuerySet[Match]:
    """`only` is repeated for each seat, so that a condition on `ended_at` narrows that seat's index."""
    return Match.objects.filter(models.Q(white__in=user_ids, **only) | models.Q(black__in=user_ids, **only))


def still_seated(*user_ids: int) -> models.QuerySet[Match]:
    return seated(*user_ids, ended_at=None)


def last_played(user_id: int, most: int) -> list[int]:
    """The ids of a player's finished matches in which dice were thrown, latest first."""
    played = Match.objects.filter(ended_at__isnull=False, rolls__gt=0).order_by("-ended_at")
    rows = [
        row
        for seat in ("white", "black")
        for row in played.filter(**{seat: user_id}).values_list("ended_at", "pk")[:most]
    ]
    return [pk for _, pk in sorted(rows, reverse=True)[:most]]


UNFINISHED = [status for status in Match.Status if status != Match.Status.FINISHED]
CASUAL = models.Q(stored_policy__casual=True)
LISTED_ON_HOME_PAGE = models.Q(stored_policy__listed=True)


class Action(models.Model):
    """An entry in a match's log, which only grows. docs/api/matches.md lists the kinds."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="actions", db_index=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=10)
    seat = models.PositiveSmallIntegerField(null=True)
    data = models.JSONField()
    at = models.DateTimeField()
    client_id = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["match", "number"], name="actions_are_numbered"),
            models.UniqueConstraint(
                fields=["match", "seat", "client_id"], condition=~models.Q(client_id=""), name="acted_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.number}: {self.kind}"


class Remark(models.Model):
    """What happens around a match without changing it: chat, and comings and goings."""

    class Kind(models.TextChoices):
        PLAYERS = "players"
        SPECTATORS = "spectators"
        NOTE = "note"

    match = models.ForeignKey(Match, models.CASCADE, related_name="remarks")
    kind = models.CharField(max_length=10, choices=Kind)
    author = models.CharField(max_length=200, blank=True)
    typed = models.CharField(max_length=400, blank=True)
    statement = models.JSONField(null=True, help_text="A note has this, and nothing typed.")
    fingerprint = models.CharField(max_length=64, default="", help_text="Tells a message that is sent again.")
    after_action = models.PositiveIntegerField()
    at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text

    @property
    def text(self) -> str:
        return str(Statement.from_json(self.statement)) if self.statement else self.typed


class MissedEnding(models.Model):
    """A player lost this match while away, and has not yet been told why."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="missed_endings", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["match", "user"], name="missed_once")]

    def __str__(self) -> str:
        return self.match.ending


class Connection(models.Model):
    """A player's open socket. It outlives a dead process only until `presence.reap` sees it."""

    id = models.UUIDField(primary_key=True)
    match = models.ForeignKey(Match, models.CASCADE, related_name="connections")
    seat = models.PositiveSmallIntegerField()
    process = models.ForeignKey(WebProcess, models.DO_NOTHING, db_constraint=False)

    def __str__(self) -> str:
        return str(self.id)

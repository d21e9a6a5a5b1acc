from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from barpoint.core.models import User
from barpoint.core.timekeeping import now
from games.engine import Variant
from games.engine.variants import variant_classes

from ..clubs.models import Member, Sanction
from ..formats import FORMATS, Node, Side
from ..formats.labels import round_label, round_title
from ..formats.values import Status
from ..roster import MAX_NAME_LENGTH
from .events import Entrant, Event
from .fields import choices_of, variant_with
from .stages import Stage

PLAYING_ORDER: dict[str, int] = {Side.BOTTOM: 1, Side.FINAL: 2, Side.TIE_BREAK: 3}


def is_proposal() -> Q:
    """A filter for the pairings of a round that may yet be paired afresh. A whole draw is none."""
    afresh = [key for key, kind in FORMATS.items() if kind.pairs_afresh]
    unreleased = Q(status=Status.WAITING, round__gt=F("stage__released_rounds"))
    return unreleased & Q(stage__format__in=afresh) & ~Q(bracket=Side.TIE_BREAK)


class PairingQuerySet(models.QuerySet["Pairing"]):
    def not_void(self) -> "PairingQuerySet":
        return self.exclude(status=Pairing.Status.VOID)

    def without_play_offs(self) -> "PairingQuerySet":
        """The format's own. A play-off for a place is added to any format alike."""
        return self.exclude(bracket=Side.TIE_BREAK)

    def of(self, entrant: Entrant) -> "PairingQuerySet":
        return self.filter(Q(first=entrant) | Q(second=entrant))


class Pairing(models.Model):
    Status = Status

    class Outcome(models.TextChoices):
        PLAYED = "played"
        RETIRED = "retired", "Forfeited during play"
        FORFEIT = "forfeit"
        AWARDED = "awarded"

    event = models.ForeignKey(Event, models.CASCADE, related_name="pairings")
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="pairings", db_index=False)
    group = models.PositiveIntegerField(null=True, blank=True)
    bracket = models.CharField(max_length=10, blank=True)
    round = models.PositiveIntegerField()
    slot = models.PositiveIntegerField()
    points = models.PositiveIntegerField()
    variant = models.CharField(max_length=60, blank=True, help_text="Blank until it is announced.")
    house_rules = models.JSONField(default=dict, blank=True)
    first = models.ForeignKey(Entrant, models.RESTRICT, null=True, blank=True, related_name="+")
    second = models.ForeignKey(Entrant, models.RESTRICT, null=True, blank=True, related_name="+")
    rematch = models.BooleanField(default=False)
    status = models.CharField(max_length=8, choices=choices_of(Status), default=Status.WAITING.value)
    void_reason = models.CharField(max_length=20, blank=True, help_text="A kind of statement.")

    table = models.PositiveIntegerField(null=True, blank=True)
    queued_at = models.DateTimeField(null=True, blank=True, help_text="Since when it has waited for a board.")
    called_at = models.DateTimeField(null=True, blank=True)
    play_by = models.DateTimeField(
        null=True, blank=True, help_text="In a league, once it is open: its round's date, or a later one."
    )
    stops_at = models.DateTimeField(null=True, blank=True, help_text="STOP, at a real board.")
    match = models.OneToOneField("games.Match", models.PROTECT, null=True, blank=True, related_name="pairing")
    left_seat = models.PositiveSmallIntegerField(
        default=0, help_text="The seat in its transcript's left column."
    )
    head_start = models.JSONField(null=True, blank=True, help_text="The two scores that penalty points give.")

    winner = models.ForeignKey(Entrant, models.RESTRICT, null=True, blank=True, related_name="+")
    outcome = models.CharField(max_length=8, choices=Outcome, blank=True)
    first_score = models.PositiveIntegerField(null=True, blank=True)
    second_score = models.PositiveIntegerField(null=True, blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    settled = models.BooleanField(default=True, help_text="Bux and ratings agree with the result.")

    reported_by = models.ForeignKey(Entrant, models.RESTRICT, null=True, blank=True, related_name="+")
    reported_winner = models.ForeignKey(Entrant, models.RESTRICT, null=True, blank=True, related_name="+")
    disputed = models.BooleanField(default=False)
    counter_report = models.JSONField(null=True, blank=True, help_text="The winner and scores in dispute.")

    objects = PairingQuerySet.as_manager()

    class Meta:
        indexes = [
            # Without `match`, SQLite looks for those that have none among every event's.
            models.Index(fields=["event", "status", "match"], name="pairings_by_status"),
            # A player's record is counted from these two alone.
            models.Index(fields=["first", "status", "decided_at", "winner"], name="results_of_first"),
            models.Index(fields=["second", "status", "decided_at", "winner"], name="results_of_second"),
            models.Index(fields=["stage", "group"]),
            models.Index(fields=["event"], condition=Q(settled=False), name="unsettled_pairings"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["stage", "bracket", "round", "slot"],
                condition=~Q(status="void"),
                name="one_pairing_a_slot",
            ),
            models.UniqueConstraint(
                fields=["event", "table"], condition=Q(status="ready"), name="one_pairing_a_table"
            ),
            models.CheckConstraint(condition=~Q(first=F("second")), name="two_different_entrants"),
            models.CheckConstraint(
                condition=Q(winner=None) | Q(winner=F("first")) | Q(winner=F("second")),
                name="winner_took_part",
            ),
        ]

    def __str__(self) -> str:
        return " v ".join(entrant.name for entrant in self.entrants) or self.label

    def get_absolute_url(self) -> str:
        return reverse("tourney:pairing", args=[self.pk])

    @property
    def node(self) -> Node:
        return Node(Side(self.bracket), self.round, self.slot)

    @property
    def own_stage(self) -> Stage:
        """`stage`, without a query for each pairing of one event."""
        return self.event.stage(self.stage_id)

    @property
    def label(self) -> str:
        """Its round, within its stage."""
        stage = self.own_stage
        return round_label(stage.get_format(), self.node, stage.lines)

    @property
    def title(self) -> str:
        """Its round, within the event."""
        return round_title(self.label, self.own_stage.name if self.event.has_stages else "", self.shown_group)

    @property
    def is_in_whole_round(self) -> bool:
        return self.own_stage.get_format().pairs_whole_round(self.node)

    @property
    def shown_group(self) -> int | None:
        return self.group if self.own_stage.groups > 1 else None

    @property
    def seats(self) -> tuple[int | None, int | None]:
        return self.first_id, self.second_id

    @property
    def entrants(self) -> list[Entrant]:
        return [entrant for entrant in (self.first, self.second) if entrant]

    @property
    def players(self) -> list["Entrant | Appearance"]:
        """Who played it: its entrants, unless an entry has since been handed on."""
        former = {appearance.entrant_id: appearance for appearance in self.appearances.all()}
        return [former.get(entrant.pk, entrant) for entrant in self.entrants]

    @property
    def scores(self) -> tuple[int, int] | None:
        if self.first_score is None or self.second_score is None:
            return None
        return self.first_score, self.second_score

    @property
    def starting_scores(self) -> tuple[int, int]:
        first, second = self.head_start or (0, 0)
        return first, second

    @property
    def head_start_in_words(self) -> str:
        if not self.head_start:
            return ""
        first, second = self.starting_scores
        return f"Because of penalty points, {self.first} starts on {first} and {self.second} on {second}."

    @property
    def winners_score_first(self) -> list[int]:
        return sorted(self.scores or (), reverse=True)

    @property
    def is_playing(self) -> bool:
        return self.status == self.Status.READY and self.match is not None and self.match.rolls > 0

    @property
    def has_own_table(self) -> bool:
        """Its match is, or was, played on this site."""
        return self.match is not None and not self.match.transcript

    @property
    def takes_reports(self) -> bool:
        """Its players may say how it ended: at a real board or, if the pacing allows, anywhere but here."""
        is_outside = self.event.get_pacing().takes_outside_results and not self.has_own_table
        return is_outside or not self.event.is_online

    @property
    def is_played_elsewhere(self) -> bool:
        """Its result rests on people's word or on a transcript, and not on a table of this site."""
        has_evidence = self.reported_by_id or self.match_id or self.scores
        return not self.event.is_online or (self.takes_reports and bool(has_evidence))

    @property
    def is_overdue(self) -> bool:
        is_unplayed = self.status == self.Status.READY and self.match_id is None
        return is_unplayed and self.play_by is not None and self.play_by <= now()

    @property
    def live_scores(self) -> tuple[int, int] | None:
        """The final score, or that of a match in play. One that is only reported does not count yet."""
        if self.is_playing and self.match:
            return self.match.white_score, self.match.black_score
        return self.scores if self.status == self.Status.FINISHED else None

    def get_variant(self) -> Variant:
        return variant_with(self.variant, self.house_rules)

    @property
    def is_timed(self) -> bool:
        return bool(self.variant) and variant_classes()[self.variant].timed

    @property
    def playing_order(self) -> tuple[int, int, int]:
        """By stage; then top bracket, bottom bracket, finals; by round within each."""
        return self.stage_id, PLAYING_ORDER.get(self.bracket, 0), self.round

    def opponent_of(self, entrant: Entrant) -> Entrant | None:
        return self.second if entrant.pk == self.first_id else self.first


class Appearance(models.Model):
    """Who played a match, where their entry has since been handed to somebody else."""

    pairing = models.ForeignKey(Pairing, models.CASCADE, related_name="appearances", db_index=False)
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="appearances")
    member = models.ForeignKey(Member, models.PROTECT, null=True, blank=True, related_name="appearances")
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pairing", "entrant"], name="one_player_a_seat")]

    def __str__(self) -> str:
        return self.name


class ServedPenalty(models.Model):
    """Penalty points were applied to a match. If that is never played, they are owed again."""

    pairing = models.ForeignKey(Pairing, models.CASCADE, related_name="served_penalties")
    sanction = models.ForeignKey(Sanction, models.CASCADE, related_name="servings")

    def __str__(self) -> str:
        return f"{self.sanction} in {self.pairing}"

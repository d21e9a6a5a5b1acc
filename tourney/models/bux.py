from django.db import models

from barpoint.core.models import User

from ..clubs.models import Club
from ..formats.prizes import STARTING_RATING
from .append_only import AppendOnly
from .events import Entrant, Event
from .pairings import Pairing
from .stages import Stage


class BuxEntry(AppendOnly):
    """Winnings are for a win or, with no pairing, from the purse; negative ones reverse earlier ones.

    A fee, which is negative unless it is refunded, has only an event. A fine or a grant has only a club.
    """

    class Kind(models.TextChoices):
        WINNINGS = "winnings"
        FEE = "fee"
        FINE = "fine"
        GRANT = "grant"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.WINNINGS)
    user = models.ForeignKey(User, models.PROTECT, related_name="bux_entries")
    event = models.ForeignKey(Event, models.PROTECT, null=True, blank=True, related_name="bux_entries")
    stage = models.ForeignKey(Stage, models.PROTECT, null=True, blank=True, related_name="bux_entries")
    entrant = models.ForeignKey(Entrant, models.PROTECT, null=True, blank=True, related_name="bux_entries")
    pairing = models.ForeignKey(Pairing, models.PROTECT, null=True, blank=True, related_name="bux_entries")
    club = models.ForeignKey(Club, models.PROTECT, null=True, blank=True, related_name="bux_entries")
    amount = models.IntegerField()

    class Meta:
        verbose_name_plural = "Bux entries"
        indexes = [
            models.Index(fields=["user", "id"], name="bux_in_order"),
            # Or SQLite looks for one event's prizes among all the entries that have no pairing.
            models.Index(fields=["event", "pairing"], name="bux_of_an_event"),
        ]

    def __str__(self) -> str:
        return f"{self.amount:+} Bux"


class CarriedBux(models.Model):
    """The sum of a player's entries up to one of them. It only saves adding those up again."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="carried_bux")
    last_entry = models.BigIntegerField()
    amount = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.amount} Bux"


class Rating(models.Model):
    """The sum of a player's rating changes, and the row to lock while adding one."""

    user = models.OneToOneField(User, models.PROTECT, primary_key=True, related_name="ladder_rating")
    value = models.FloatField(default=STARTING_RATING, db_index=True)
    experience = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.value:.0f}"


class RatingChange(AppendOnly):
    """From an event's pairing or a ranked table's match. A reversal has the opposite change and length."""

    user = models.ForeignKey(User, models.PROTECT, related_name="rating_changes")
    opponent = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    pairing = models.ForeignKey(Pairing, models.PROTECT, null=True, blank=True, related_name="rating_changes")
    match = models.ForeignKey("games.Match", models.PROTECT, null=True, blank=True, related_name="+")
    winner = models.ForeignKey(Entrant, models.PROTECT, null=True, blank=True, related_name="+")
    change = models.FloatField()
    length = models.IntegerField()
    rating_after = models.FloatField()
    reverses = models.OneToOneField("self", models.PROTECT, null=True, blank=True, related_name="reversal")

    class Meta:
        indexes = [models.Index(fields=["user", "id"], name="rating_changes_in_order")]
        constraints = [models.UniqueConstraint(fields=["match", "user"], name="ranked_match_rated_once")]

    def __str__(self) -> str:
        return f"{self.change:+.2f}"

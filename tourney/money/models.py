from decimal import Decimal

from django.db import models

from ..models import Entrant, Event
from ..models.fields import within


class Pot(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="pots")
    name = models.CharField(max_length=60)
    side = models.BooleanField(default=False, help_text="A side pool, which pays only those who are in it.")
    currency = models.CharField(max_length=3)
    decimals = models.PositiveSmallIntegerField(
        help_text="The currency's, when the pot was made. They can change."
    )
    fee = models.PositiveBigIntegerField(help_text="In the currency's smallest unit.")
    club_share = within(0, 100, default=0, help_text="A percentage of what comes in.")
    split = models.JSONField(help_text="Rows of a stage's id and its percentages by place.")

    class Meta:
        ordering = ["side", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["event"], condition=models.Q(side=False), name="one_entry_fee")
        ]

    def __str__(self) -> str:
        return self.name

    def amount(self, units: int) -> Decimal:
        return Decimal(units).scaleb(-self.decimals)


class Payment(models.Model):
    """A paid tick. It goes with an entry that is struck off before the start."""

    pot = models.ForeignKey(Pot, models.CASCADE, related_name="payments", db_index=False)
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pot", "entrant"], name="paid_once")]

    def __str__(self) -> str:
        return f"{self.entrant} has paid into {self.pot}"

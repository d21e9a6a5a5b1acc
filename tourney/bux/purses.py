"""What a stage pays, as pages tell of it."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Sum

from ..formats.prizes import parse_split
from ..formats.stages import ReconciledStage
from ..models import Stage
from . import payments


@dataclass
class Purse:
    stage: Stage
    reconciled: ReconciledStage

    @property
    def win_pays(self) -> int:
        return payments.pay_for_a_win(self.stage)

    @cached_property
    def amount(self) -> int:
        return payments.purse_of(self.stage, payments.field_of(self.reconciled))

    @property
    def grows(self) -> bool:
        """With each player who enters."""
        is_open = not self.stage.closed or (
            self.stage.takes == Stage.Takes.LOSERS and self.stage.status != "finished"
        )
        return is_open and self.stage.purse is None and self.stage.get_format().purse_per_entrant > 0

    @property
    def takes_fees(self) -> bool:
        return payments.takes_fees(self.stage)

    @property
    def is_open(self) -> bool:
        """To more players' Bux, or their fees."""
        return self.grows or (self.takes_fees and self.stage.event.started_at is None)

    @property
    def shares(self) -> str:
        return "/".join(map(str, parse_split(self.stage.purse_split)))

    @cached_property
    def left_over(self) -> int:
        if self.stage.status != Stage.Status.FINISHED:
            return 0
        prizes = self.stage.event.bux_entries.filter(stage=self.stage, pairing=None)
        return self.amount - int(prizes.aggregate(paid=Sum("amount", default=0))["paid"])

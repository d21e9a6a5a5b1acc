"""An account's results with its Bux and its ratings, for its page and for the API."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet

from barpoint.core.models import User

from ..events import privacy
from ..events.history import Results
from ..models import RatingChange
from .balances import with_balances


class History(Results[User]):
    column = "user"
    shown_if = ~Q(member__anonymous=True)

    @property
    def statement(self) -> QuerySet[Any]:
        return self.player.bux_entries.select_related("event").order_by("-pk")

    @property
    def bux_entries(self) -> list[Any]:
        return self.as_shown(self.statement[self._shown])

    def as_shown(self, lines: Iterable[Any]) -> list[Any]:
        """With balances. A fee would tell who has entered a closed event, so it names only the club."""
        shown = with_balances(list(lines))
        for line in shown:
            if line.event and not privacy.sees_the_field(line.event, self.viewer):
                line.club, line.event, line.stage = line.event.club, None, None
        return shown

    @property
    def rating_changes(self) -> list[RatingChange]:
        return list(self.player.rating_changes.order_by("-pk")[self._shown])

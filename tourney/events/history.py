"""What one account or member has done in events, newest first, for its page and for the API."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Generic, NamedTuple, TypeVar

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from barpoint.core.models import User

from ..clubs.models import Member
from ..models import Appearance, Entrant, Pairing
from . import privacy

Subject = TypeVar("Subject", User, Member)


class PastMatch(NamedTuple):
    pairing: Pairing
    won: bool
    opponent: str
    scores: tuple[int, int] | None


@dataclass
class Results(Generic[Subject]):
    """A match is whoever played it's, also after their entry has been handed on."""

    player: Subject
    page: int
    size: int
    viewer: object = None

    #: The column of an entry, and of an appearance, that names the player.
    column: ClassVar[str]
    #: Those of their entries and appearances that are shown.
    shown_if: ClassVar[Q] = Q()

    @property
    def _shown(self) -> slice:
        return slice((self.page - 1) * self.size, self.page * self.size)

    @cached_property
    def _entries(self) -> QuerySet[Entrant]:
        return self.player.entries.filter(self.shown_if, status__in=Entrant.IN_STANDINGS)

    @cached_property
    def _finished(self) -> Sequence[tuple[QuerySet[Pairing], Q]]:
        """Their finished pairings in three lots, each of which has an index, and which of each they won."""
        finished = Pairing.objects.filter(status=Pairing.Status.FINISHED)
        own = Appearance.objects.filter(self.shown_if, **{self.column: self.player})
        won = own.filter(entrant=F("pairing__winner"))
        lots = [(finished.filter(pk__in=own.values("pairing")), Q(pk__in=won.values("pairing")))]
        for seat in ("first", "second"):
            inherited = Appearance.objects.filter(pairing=OuterRef("pk"), entrant=OuterRef(seat))
            seated = finished.filter(~Exists(inherited), **{f"{seat}__in": self._entries})
            lots.append((seated, Q(winner=F(seat))))
        return lots

    @cached_property
    def _totals(self) -> list[dict[str, int]]:
        return [lot.aggregate(all=Count("pk"), won=Count("pk", filter=won)) for lot, won in self._finished]

    @property
    def matches(self) -> int:
        return sum(total["all"] for total in self._totals)

    @property
    def wins(self) -> int:
        return sum(total["won"] for total in self._totals)

    @property
    def all_entries(self) -> QuerySet[Entrant]:
        return self._entries.select_related("event").order_by("-pk")

    @cached_property
    def entries(self) -> list[Entrant]:
        return [entry for entry in self.all_entries[self._shown] if privacy.sees_entrant(entry, self.viewer)]

    @cached_property
    def results(self) -> list[PastMatch]:
        first, *others = (lot.values_list("pk", "decided_at") for lot, _ in self._finished)
        ids = [pk for pk, _ in first.union(*others, all=True).order_by("-decided_at", "-pk")[self._shown]]
        pairings = Pairing.objects.select_related("event", "first", "second")
        found = pairings.prefetch_related("appearances", "event__stages").in_bulk(ids)
        return [self._result(found[pk]) for pk in ids if pk in found]

    def _result(self, pairing: Pairing) -> PastMatch:
        players = pairing.players
        seat = [getattr(player, f"{self.column}_id") for player in players].index(self.player.pk)
        scores = pairing.scores and (pairing.scores[seat], pairing.scores[1 - seat])
        return PastMatch(pairing, pairing.winner_id == pairing.seats[seat], players[1 - seat].name, scores)


class MemberHistory(Results[Member]):
    column = "member"

"""Fixtures as their players, and the director, read them."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Prefetch, Q, QuerySet

from barpoint.core.models import User

from ..events.results import reports
from ..models import Entrant, Event, Pairing
from ..pages.cards import Card, lone_card
from .models import Fixture, Step
from .pacing import League


def with_details(fixtures: QuerySet[Fixture]) -> QuerySet[Fixture]:
    """Soonest date first."""
    rows = fixtures.exclude(pairing__status=Pairing.Status.VOID).select_related(
        "pairing__first", "pairing__second"
    )
    return rows.prefetch_related(
        "pairing__event__stages", "pairing__match", Prefetch("steps", Step.objects.select_related("entrant"))
    ).order_by("pairing__play_by", "pk")


def fixtures_of(entrant: Entrant) -> QuerySet[Fixture]:
    return with_details(Fixture.objects.filter(Q(pairing__first=entrant) | Q(pairing__second=entrant)))


def pairings_of(user: User) -> QuerySet[Pairing]:
    """In leagues."""
    entries = Entrant.objects.filter(user=user, event__in=Event.objects.filter(pacing=League.key))
    return Pairing.objects.filter(Q(first__in=entries) | Q(second__in=entries))


def entries_of(user: User) -> QuerySet[Entrant]:
    """In leagues, newest first."""
    entries = Entrant.objects.filter(user=user, event__pacing=League.key)
    return entries.exclude(event__status=Event.Status.CANCELLED).select_related("event").order_by("-event")


@dataclass
class OwnFixture:
    fixture: Fixture
    entrant: Entrant

    @property
    def pairing(self) -> Pairing:
        return self.fixture.pairing

    @property
    def opponent(self) -> Entrant:
        opponent = self.pairing.opponent_of(self.entrant)
        assert opponent is not None
        return opponent

    @property
    def card(self) -> Card:
        return lone_card(self.pairing)

    @property
    def reports(self) -> list[str]:
        return reports.reports_on(self.pairing)

    @property
    def ready_until(self) -> datetime | None:
        return self.fixture.ready_until(self.entrant)

    @property
    def opponent_ready_until(self) -> datetime | None:
        return self.fixture.ready_until(self.opponent)

    @property
    def must_answer(self) -> bool:
        return bool(self.fixture.offered_times) and self.fixture.offered_by_id != self.entrant.pk

    @property
    def note(self) -> Step | None:
        """The latest proposal, if it came with words."""
        proposals = [step for step in self.fixture.steps.all() if step.kind == Step.Kind.PROPOSED]
        return proposals[-1] if proposals and proposals[-1].note else None

    @property
    def needs_them(self) -> bool:
        must_confirm = self.pairing.reported_by_id == self.opponent.pk and not self.pairing.disputed
        return bool(self.pairing.match_id or self.opponent_ready_until or must_confirm or self.must_answer)

    @property
    def is_due(self) -> bool:
        """Playing is what they are likely to do next."""
        has_time = self.fixture.time_to_play and not self.pairing.reported_by_id
        return bool(self.opponent_ready_until or self.opponent.bot or has_time)

    @property
    def may_be_played(self) -> bool:
        """Online, playing here overtakes a report that is not yet confirmed."""
        return not self.pairing.disputed and (self.pairing.event.is_online or not self.pairing.reported_by_id)

    @property
    def takes_transcript(self) -> bool:
        return self.pairing.outcome == Pairing.Outcome.PLAYED and self.pairing.match_id is None

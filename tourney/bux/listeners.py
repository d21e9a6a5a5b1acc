"""Events know nothing of Bux and ratings, which follow them by these signals."""

from typing import Any

from games.models import Match
from games.signals import match_ended

from .. import signals
from ..models import Event
from . import audit, fees, services


def connect() -> None:
    signals.entering.connect(fees.charge)
    signals.event_edited.connect(_refund_before_the_start)
    signals.settling_new_results.connect(services.settle_new_results)
    signals.settling_pairings.connect(services.settle_pairings)
    signals.stages_followed.connect(services.settle_purses)
    signals.previewing.connect(services.Reversals)
    signals.auditing.connect(audit.faults)
    match_ended.connect(_match_ended)


def _refund_before_the_start(event: Event, **signal: Any) -> None:
    if event.started_at is None:
        fees.refund(event)


def _match_ended(match_id: int, ranked: bool, **signal: Any) -> None:
    if ranked:
        services.rate_ranked_table(Match.objects.get(pk=match_id))

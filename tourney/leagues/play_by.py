"""Gives a league's rounds their dates, and each fixture its own as it opens. Callers hold the lock."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db.models import F

from barpoint.core.timekeeping import now

from .. import signals
from ..events.batches import Batches
from ..events.broadcasts import show_entries
from ..events.loading import as_it_stands
from ..formats.play_by import RoundKey, round_dates, with_time_to_play
from ..models import Event, Pairing, Round, Stage


def date_fixtures(batches: Batches, **signal: Any) -> None:
    event, period = batches.event, timedelta(days=batches.event.days_per_round)
    undated = event.pairings.filter(status=Pairing.Status.READY, play_by=None)
    opening = list(undated.select_related("first", "second").order_by("stage", "round", "pk"))
    dates = {
        stage: _dates(batches, event.stage(stage), {p.node[:2] for p in opening if p.stage_id == stage})
        for stage in {pairing.stage_id for pairing in opening}
    }
    for pairings in batches.of(opening):
        alike = defaultdict(list)
        moment = now()
        for pairing in pairings:
            pairing.play_by = with_time_to_play(dates[pairing.stage_id][pairing.node[:2]], moment, period)
            alike[pairing.play_by].append(pairing.pk)
        with batches.one():
            for date, ids in alike.items():
                event.pairings.filter(pk__in=ids).update(play_by=date, queued_at=moment)
            announce(event, pairings, moved=False)


def give_back_lost_time(event: Event, cancelled_at: datetime, lost: timedelta, **signal: Any) -> None:
    ready = event.pairings.filter(status=Pairing.Status.READY).exclude(play_by=None)
    for dated in (ready, Round.objects.filter(stage__event=event)):
        dated.filter(play_by__gt=cancelled_at).update(play_by=F("play_by") + lost)
    if fixtures := list(ready.select_related("first", "second")):
        announce(event, fixtures, moved=False)


def announce(event: Event, pairings: Collection[Pairing], *, moved: bool) -> None:
    show_entries({seat for pairing in pairings for seat in pairing.seats})
    signals.fixtures_dated.send(Event, event=event, pairings=pairings, moved=moved)


def _dates(batches: Batches, stage: Stage, wanted: set[RoundKey]) -> dict[RoundKey, datetime]:
    """A knockout or a round robin is dated to its end at once, and a Swiss round by round."""
    rounds = {(row.bracket, row.number): row for row in stage.round_set.all()}
    dates = {key: row.play_by for key, row in rounds.items() if row.play_by}
    if wanted <= dates.keys():
        return dates
    meetings = as_it_stands(stage.event)[stage.pk].plan.meetings
    drawn = {node[:2] for node in meetings if stage.get_format().is_released(node, stage.released_rounds)}
    known = {key: dates.get(key) for key in (drawn & rounds.keys()) | wanted}
    dates = round_dates(known, meetings, now(), timedelta(days=stage.event.days_per_round))
    for key, date in dates.items():
        rounds[key].play_by = date
    with batches.one():
        Round.objects.bulk_update([rounds[key] for key in dates], ["play_by"])
    return dates

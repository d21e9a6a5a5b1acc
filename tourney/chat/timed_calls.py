"""START and STOP, as the tables of a timed game heard them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Min, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from barpoint.core.timekeeping import now
from games.engine import Kind
from games.engine.variants import variant_classes
from games.models import Action

from ..models import Event, Pairing

ONE_CALL = timedelta(seconds=15)
"""Tables that start, or stop, this close together heard the same call."""
MOST_NAMED = 8

Heard = tuple[datetime, int]
"""When, and by which pairing."""


class TimedCall(NamedTuple):
    kind: str
    at: datetime
    text: str


def calls_of(event: Event) -> Iterator[TimedCall]:
    if not event.get_pacing().calls_matches:
        return
    games = [key for key, game in variant_classes().items() if game.timed]
    timed = event.pairings.filter(variant__in=games, status__in=("ready", "finished"))
    if not (pairings := timed.in_bulk()):
        return
    starts, stops = _online(timed) if event.is_online else _in_person(event, pairings.values())
    for kind, heard in (("start", starts), ("stop", stops)):
        calls = _together(each for each in heard if each[1] in pairings and each[0] <= now())
        hearers = {pk for _at, ids in calls for pk in ids}
        for at, ids in calls:
            yield TimedCall(kind, at, _worded(kind, _tables_to_name(at, ids, hearers, pairings)))


def _online(timed: QuerySet[Pairing]) -> tuple[Iterable[Heard], Iterable[Heard]]:
    """A table starts when its players have sat down, however long ago START was allowed."""
    actions = Action.objects.filter(match__pairing__in=timed).order_by()
    starts = actions.filter(kind="start").values("match__pairing").annotate(first=Min("at"))
    stops = actions.filter(kind=Kind.STOP.value)
    return starts.values_list("first", "match__pairing"), stops.values_list("at", "match__pairing")


def _in_person(event: Event, pairings: Iterable[Pairing]) -> tuple[Iterable[Heard], Iterable[Heard]]:
    """A director's START that does not list its pairings counts for all that had been called."""
    by_director = list(event.rulings.filter(kind="call-start").order_by("pk"))
    starts, stops = [], []
    for pairing in pairings:
        if pairing.called_at is None or pairing.stops_at is None:
            continue
        calls = (
            entry.created_at
            for entry in by_director
            if entry.created_at >= pairing.called_at
            and pairing.pk in entry.parameters.get("pairings", [pairing.pk])
        )
        starts.append((next(calls, pairing.called_at), pairing.pk))
        if _is_in_play(pairing, pairing.stops_at):
            stops.append((pairing.stops_at, pairing.pk))
    return starts, stops


def _is_in_play(pairing: Pairing, at: datetime) -> bool:
    return pairing.decided_at is None or pairing.decided_at >= at


def _together(heard: Iterable[Heard]) -> list[tuple[datetime, set[int]]]:
    calls: list[tuple[datetime, set[int]]] = []
    for at, pk in sorted(heard):
        if not calls or at - calls[-1][0] > ONE_CALL:
            calls.append((at, set()))
        calls[-1][1].add(pk)
    return calls


def _tables_to_name(
    at: datetime, ids: set[int], hearers: set[int], pairings: Mapping[int, Pairing]
) -> list[int]:
    """None, if no other table of its round has had that call, or still waits for it."""
    rounds = {pairings[pk].playing_order for pk in ids}
    concerned = {
        pk
        for pk, each in pairings.items()
        if each.playing_order in rounds and (pk in hearers or _is_in_play(each, at))
    }
    return [] if concerned <= ids else sorted(filter(None, (pairings[pk].table for pk in ids)))


def _worded(kind: str, tables: Sequence[int]) -> str:
    if not tables:
        return _("START") if kind == "start" else _("STOP")
    if len(tables) > MOST_NAMED:
        sentence = _("START at {count} tables") if kind == "start" else _("STOP at {count} tables")
    elif kind == "start":
        sentence = ngettext("START at table {tables}", "START at tables {tables}", len(tables))
    else:
        sentence = ngettext("STOP at table {tables}", "STOP at tables {tables}", len(tables))
    return sentence.format(count=len(tables), tables=", ".join(map(str, tables)))

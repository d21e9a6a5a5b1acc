"""Comparing entrants' facts with those that they were last told, after a change and off the event's lock.

Each gets at most one notice from a look, and a second look finds nothing. So asking for one is always safe.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from django.db import transaction

from barpoint.core.timekeeping import now

from ...models import Entrant, Event, Ruling
from ..event_kinds import EXPECTED, naming
from ..models import Look, Notice, Situation
from ..people import columns_of
from ..store import store
from . import kinds
from .changes import Change, Piece, is_same_start, pieces_of
from .situations import OPEN, Facts, Reading

ENTRANTS_A_BATCH = 100
MOST_PIECES = 5


def look_at(event: Event, entrant_ids: Iterable[int | None] | None = None) -> None:
    """By default, at everybody. It costs the change one query."""
    chosen = None if entrant_ids is None else sorted(set(filter(None, entrant_ids)))
    if chosen != [] and not event.is_catching_up:  # Catching up ends with a look at everybody.
        look = Look(event=event, entrants=chosen)
        look.due(now())
        look.save()


@transaction.atomic
def run_deadline(look_id: int, version: int) -> None:
    look = Look.objects.select_for_update().filter(pk=look_id, due_at__lte=now()).first()
    if look is None:
        return
    entrants = Entrant.objects.filter(event=look.event_id, pk__gt=look.done_up_to)
    if look.entrants is not None:
        entrants = entrants.filter(pk__in=look.entrants)
    elif not look.done_up_to:
        _take_over_others(look)
        store(list(_struck_off(look.event)))
    batch = list(entrants.order_by("pk").values_list("pk", flat=True)[:ENTRANTS_A_BATCH])
    if batch and _tell(look.event_id, batch) and len(batch) == ENTRANTS_A_BATCH:
        look.done_up_to = batch[-1]
        look.due(now())
        look.save()
    else:
        look.delete()


def _take_over_others(look: Look) -> None:
    """A look at everybody that is only now beginning will see all that the waiting ones were for."""
    others = Look.objects.filter(event=look.event_id).exclude(pk=look.pk).select_for_update(skip_locked=True)
    if ids := list(others.values_list("pk", flat=True)):
        Look.objects.filter(pk__in=ids).delete()


def _struck_off(event: Event) -> Iterator[Notice]:
    for row in Situation.objects.filter(event=event, entrant=None).select_for_update().order_by("pk"):
        yield from _goodbye(event, row, is_replaced=False)
        row.delete()


def _goodbye(event: Event, row: Situation, *, is_replaced: bool) -> Iterator[Notice]:
    """Only a director's act leaves an exclusion, so whoever left by their own hand is not told."""
    if row.user_id and event.exclusions.filter(user=row.user_id).exists():
        data = naming(event) | {"is_replaced": is_replaced, "unasked": not row.accepted}
        yield Notice(user_id=row.user_id, kind=kinds.GONE.key, data=data, link=event.get_absolute_url())


def _locked_rows(event_id: int, entrant_ids: Sequence[int]) -> list[Situation]:
    """So two looks at one entrant take turns, and the second sees what the first has told."""
    rows = Situation.objects.filter(entrant__in=entrant_ids)
    if new := sorted(set(entrant_ids).difference(rows.values_list("entrant", flat=True))):
        blanks = [Situation(event_id=event_id, entrant_id=pk) for pk in new]
        Situation.objects.bulk_create(blanks, ignore_conflicts=True)
    return list(rows.select_for_update().order_by("entrant"))


def _tell(event_id: int, entrant_ids: Sequence[int]) -> bool:
    """False if the event is in the middle of a change."""
    rows = _locked_rows(event_id, entrant_ids)
    reading = Reading(event_id, entrant_ids)
    event = reading.event
    if event.is_catching_up:
        return False
    notices: list[Notice] = []
    changed, outdated = [], []
    for row in rows:
        if (entrant := reading.entrants.get(row.entrant_id)) is None:
            continue
        told, after = Facts.from_json(row.facts) if row.facts else None, reading.facts_of(entrant)
        if told and is_same_start(told.starts_at, event.starts_at):
            after = after._replace(starts_at=told.starts_at)  # Small moves add up.
        if (told, row.user_id, row.accepted) == (after, entrant.user_id, entrant.accepted):
            continue
        if told and told.handovers != after.handovers:
            notices += _goodbye(event, row, is_replaced=True)
        if not entrant.bot:
            changed.append((entrant, _known_to(entrant, told, after), after))
        row.facts, row.user_id, row.accepted = after.to_json(), entrant.user_id, entrant.accepted
        outdated.append(row)
    Situation.objects.bulk_create(
        outdated, update_conflicts=True, unique_fields=["id"], update_fields=["facts", "user", "accepted"]
    )
    store([*notices, *_notices(event, changed)])
    return True


def _known_to(entrant: Entrant, told: Facts | None, facts: Facts) -> Facts:
    """A newcomer knows the start time, and that they are entered if they agreed to it."""
    if told and told.handovers == facts.handovers:
        return told
    knows_status = entrant.accepted and entrant.status in EXPECTED
    earlier = {pk: each for pk, each in facts.meetings.items() if told and not each.is_on}
    return facts._replace(phase=OPEN, status=facts.status if knows_status else "", meetings=earlier)


def _latest_ruling(event: Event, of_kinds: tuple[str, ...], entrant_id: int | None) -> Ruling | None:
    return event.rulings.filter(kind__in=of_kinds, entrant=entrant_id).order_by("pk").last()


def _notices(event: Event, changed: Sequence[tuple[Entrant, Facts, Facts]]) -> Iterator[Notice]:
    met = {
        meeting.opponent
        for _, before, after in changed
        for _, meeting in before.meetings.items() ^ after.meetings.items()
    }
    opponents = Entrant.objects.only("name", "status").in_bulk(met - {None})
    latest_ruling = cache(partial(_latest_ruling, event))
    for entrant, before, after in changed:
        if pieces := pieces_of(Change(event, entrant, before, after, opponents, latest_ruling)):
            yield _notice(event, entrant, pieces)


def _notice(event: Event, entrant: Entrant, pieces: Sequence[Piece]) -> Notice:
    first, *rest = pieces[:MOST_PIECES]
    data = naming(event) | first.data
    if rest:
        data["also"] = [{"kind": piece.kind.key, "data": piece.data} for piece in rest]
    if more := len(pieces[MOST_PIECES:]):
        data["more"] = more
    link, about = first.link or event.get_absolute_url(), first.about or f"event:{event.pk}"
    return Notice(**columns_of(entrant), kind=first.kind.key, data=data, link=link, about=about)

"""Where an entrant stands: all that they would want to hear of, if it changed. It holds no names."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q

from ...models import Entrant, Event, Pairing, Ruling

Status = Pairing.Status
OPEN = "open"
"""The phase of an event that is not over, and in no pause that is news. Any other is its status."""
NO_PLACE = "no-place"
"""The status of somebody who was still on the waiting list at the start."""


class Meeting(NamedTuple):
    """One of their pairings. It is stored as a list, so a change to these fields needs a migration."""

    status: str
    opponent: int | None
    opponent_handovers: int
    table: int | None
    match: int | None
    play_by: str | None
    winner: int | None
    outcome: str

    @property
    def is_on(self) -> bool:
        """They have a table or a date for it. Nobody is told of a match that still waits for a board."""
        return self.status == Status.READY and bool(self.table or self.play_by)

    @property
    def is_decided(self) -> bool:
        return self.status == Status.FINISHED

    def is_against_same(self, other: "Meeting") -> bool:
        return (self.opponent, self.opponent_handovers) == (other.opponent, other.opponent_handovers)


class Facts(NamedTuple):
    phase: str
    starts_at: str | None
    status: str
    place: int | None
    handovers: int
    """How often the entry has gone to somebody else."""
    meetings: Mapping[int, Meeting]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"meetings": {str(pk): list(each) for pk, each in self.meetings.items()}}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Facts":
        meetings = {int(pk): Meeting(*each) for pk, each in stored["meetings"].items()}
        return cls(**{**stored, "meetings": meetings})


class Reading:
    """The facts of some entrants, in four queries."""

    def __init__(self, event_id: int, entrant_ids: Collection[int]) -> None:
        self.entrants = Entrant.objects.in_bulk(entrant_ids)
        replaced = Ruling.objects.filter(event=event_id, kind="replace")
        theirs = Pairing.objects.filter(Q(first__in=entrant_ids) | Q(second__in=entrant_ids))
        columns = "pk", "first", "second", "status", "table", "match", "play_by", "winner", "outcome"
        rows = list(theirs.exclude(status__in=(Status.WAITING, Status.VOID)).values_list(*columns))
        seated = {*entrant_ids, *(seat for row in rows for seat in row[1:3] if seat)}
        self._handovers = Counter(replaced.filter(entrant__in=seated).values_list("entrant", flat=True))
        self._meetings = self._by_entrant(rows)
        # Last, so that a change that commits meanwhile is never seen without its cause.
        self.event = Event.objects.get(pk=event_id)

    def _by_entrant(self, rows: Iterable[tuple[Any, ...]]) -> dict[int, dict[int, Meeting]]:
        meetings: dict[int, dict[int, Meeting]] = {pk: {} for pk in self.entrants}
        for pk, first, second, status, table, match, play_by, winner, outcome in sorted(rows):
            for own, other in ((first, second), (second, first)):
                if own in meetings:
                    meetings[own][pk] = Meeting(
                        status, other, self._handovers[other], table, match, _text(play_by), winner, outcome
                    )
        return meetings

    def facts_of(self, entrant: Entrant) -> Facts:
        event = self.event
        is_passed_over = entrant.status == Entrant.Status.WAITING and event.started_at is not None
        return Facts(
            phase=phase_of(event),
            starts_at=_text(event.starts_at),
            status=NO_PLACE if is_passed_over else entrant.status,
            place=entrant.final_place,
            handovers=self._handovers[entrant.pk],
            meetings=self._meetings[entrant.pk],
        )


def phase_of(event: Event) -> str:
    """In one sitting a pause is no news: everybody is in the room, or sees it at their table."""
    is_over = event.status in (Event.Status.FINISHED, Event.Status.CANCELLED)
    is_news = event.status == Event.Status.PAUSED and not event.get_pacing().is_one_sitting
    return event.status if is_over or is_news else OPEN


def _text(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None

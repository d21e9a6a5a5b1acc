"""What there is to say about the difference between an entrant's earlier facts and their present ones."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from barpoint.core.timekeeping import now
from games.models import Match

from ...models import Entrant, Event, Pairing, Ruling
from ..event_kinds import BOARD_READY, EXPECTED, MATCH_READY, SAME_START
from ..kinds import Kind
from . import kinds
from .situations import OPEN, Facts, Meeting

Outcome = Pairing.Outcome
LEFT = (Entrant.Status.WITHDRAWN, Entrant.Status.DISQUALIFIED)


class Piece(NamedTuple):
    """One thing to say. A notice takes its title, its link and its topic from the first that it holds."""

    kind: Kind
    data: dict[str, Any]
    link: str = ""
    """By default, the event's page."""
    about: str = ""


@dataclass(frozen=True)
class Change:
    event: Event
    entrant: Entrant
    before: Facts
    after: Facts
    opponents: Mapping[int | None, Entrant]
    latest_ruling: Callable[[tuple[str, ...], int | None], Ruling | None]
    """Of these kinds, on this entrant or else on the event."""

    def meetings(self) -> Iterator[tuple[int, Meeting | None, Meeting]]:
        """Those that are new or different, each with what it was."""
        for pk, meeting in self.after.meetings.items():
            if (was := self.before.meetings.get(pk)) != meeting:
                yield pk, was, meeting

    def against(self, meeting: Meeting) -> dict[str, Any]:
        return {"opponent": self.opponents[meeting.opponent].name}

    def has_left(self, meeting: Meeting) -> bool:
        return self.opponents[meeting.opponent].status in LEFT

    def reason_of(self, ruling: Ruling | None) -> dict[str, str]:
        """Anybody can enter any account in an event, which must not let them write to it."""
        return {"reason": ruling.reason} if ruling and ruling.reason and self.entrant.accepted else {}


readers: list[Callable[[Change], Iterator[Piece]]] = []
"""A package above this one adds what it has to say of somebody's matches."""


def pieces_of(change: Change) -> list[Piece]:
    """The weightiest first. What merely follows from it is left out, as are a cancelled event's matches."""
    status = change.after.status
    if status != change.before.status and status != Entrant.Status.ACTIVE:
        return list(_left_out(change))
    pieces = [*_event(change), *_tables(change), *_let_in(change), *_rulings(change), *_set_aside(change)]
    if change.after.phase not in (Event.Status.FINISHED, Event.Status.CANCELLED):
        pieces += _called_off(change)
        pieces += (piece for read in readers for piece in read(change))
    return pieces or [*_byes(change), *_played(change)]


def _left_out(change: Change) -> Iterator[Piece]:
    status = change.after.status
    kinds_of_leaving = ("withdrew", "withdraw", "no-show", "disqualify")
    ruling = change.latest_ruling(kinds_of_leaving, change.entrant.pk) if status in LEFT else None
    if ruling is None or ruling.kind != "withdrew":  # That was their own doing.
        yield Piece(kinds.OUT, {"status": status} | change.reason_of(ruling))


def _let_in(change: Change) -> Iterator[Piece]:
    if change.after.status != change.before.status:
        yield Piece(kinds.IN, {"status": change.after.status, "is_new": not change.before.status})


def _event(change: Change) -> Iterator[Piece]:
    event, before, after = change.event, change.before, change.after
    if after.status not in EXPECTED:
        return
    if after.phase == before.phase:
        if after.place not in (before.place, None):
            yield Piece(kinds.PLACE_CHANGED, {"place": after.place})
    elif after.phase == Event.Status.CANCELLED:
        ruling = change.latest_ruling(("cancel", "below-minimum"), None)
        too_few = ruling is not None and ruling.kind == "below-minimum"
        yield Piece(kinds.CANCELLED, {"too_few": too_few} | change.reason_of(ruling))
    elif after.phase == Event.Status.FINISHED:
        reason = change.reason_of(change.latest_ruling(("end",), None)) if event.ended_early else {}
        yield Piece(kinds.FINISHED, {"place": after.place, "ended_early": event.ended_early} | reason)
    elif after.phase == OPEN:
        yield Piece(kinds.GOES_ON, {"was": before.phase})
    else:
        yield Piece(kinds.PAUSED, change.reason_of(change.latest_ruling(("pause",), None)))
    if event.status == Event.Status.REGISTERING and _is_new_start(before.starts_at, event.starts_at):
        yield Piece(kinds.START_MOVED, {"at": after.starts_at})


def is_same_start(told: str | None, start: datetime | None) -> bool:
    return bool(told and start and abs(datetime.fromisoformat(told) - start) < SAME_START)


def _is_new_start(told: str | None, start: datetime | None) -> bool:
    if start is None:  # One that came, and could not be kept, has an announcement of its own.
        return told is not None and datetime.fromisoformat(told) > now()
    return not is_same_start(told, start)


def _tables(change: Change) -> Iterator[Piece]:
    for pk, was, meeting in change.meetings():
        if not (meeting.is_on and meeting.table):
            continue
        is_at_it = was and was.is_on and (was.table, was.match) == (meeting.table, meeting.match)
        if was and is_at_it and was.is_against_same(meeting):
            continue
        data = change.against(meeting) | {"pairing_id": pk, "table": meeting.table, "match_id": meeting.match}
        if change.event.is_online:
            yield Piece(MATCH_READY, data, Match(pk=meeting.match).get_absolute_url(), f"pairing:{pk}")
        else:
            yield Piece(BOARD_READY, data, about=f"pairing:{pk}")


def _new_results(change: Change) -> Iterator[tuple[Kind, int, Meeting]]:
    for pk, was, meeting in change.meetings():
        if not meeting.is_decided:
            continue
        if not (was and was.is_decided):
            yield kinds.RESULT if meeting.outcome == Outcome.PLAYED else kinds.DECIDED, pk, meeting
        elif (was.winner, was.outcome) != (meeting.winner, meeting.outcome):
            yield kinds.CORRECTED, pk, meeting


def _result(change: Change, kind: Kind, pk: int, meeting: Meeting) -> Piece:
    side = "won" if meeting.winner == change.entrant.pk else "lost"
    if meeting.winner is None:
        how = "forfeit-both"
    elif meeting.outcome == Outcome.PLAYED:
        how = side
    elif meeting.outcome == Outcome.AWARDED:
        how = f"awarded-{side}"
    else:
        how = "opponent-left" if side == "won" and change.has_left(meeting) else f"forfeit-{side}"
    data = change.against(meeting) | {"pairing_id": pk, "winner_id": meeting.winner, "outcome": how}
    # Whoever is still at the table has seen it end, and is then sent nothing.
    is_at_table = change.event.is_online and meeting.match and meeting.table and kind is not kinds.CORRECTED
    link = Match(pk=meeting.match).get_absolute_url() if is_at_table else ""
    return Piece(kind, data, link, f"pairing:{pk}")


def _rulings(change: Change) -> Iterator[Piece]:
    return (_result(change, *new) for new in _new_results(change) if new[0] is not kinds.RESULT)


def _played(change: Change) -> Iterator[Piece]:
    return (_result(change, *new) for new in _new_results(change) if new[0] is kinds.RESULT)


def _undone(change: Change) -> Iterator[tuple[int, Meeting]]:
    """As they were: the meetings that are different or gone, and have no result now."""
    for pk, was in change.before.meetings.items():
        meeting = change.after.meetings.get(pk)
        if meeting != was and was.opponent in change.opponents and not (meeting and meeting.is_decided):
            yield pk, was


def _set_aside(change: Change) -> Iterator[Piece]:
    for pk, was in _undone(change):
        if was.is_decided:
            data = change.against(was) | {"pairing_id": pk, "winner_id": was.winner}
            yield Piece(kinds.SET_ASIDE, data, about=f"pairing:{pk}")


def _called_off(change: Change) -> Iterator[Piece]:
    """A match is not off if they have been paired with the same opponent again."""
    still_to_meet = {each.opponent for each in change.after.meetings.values() if each.is_on}
    for pk, was in _undone(change):
        if was.is_on and was.opponent not in still_to_meet:
            data = change.against(was) | {"pairing_id": pk, "opponent_left": change.has_left(was)}
            yield Piece(kinds.OFF, data, about=f"pairing:{pk}")


def _byes(change: Change) -> Iterator[Piece]:
    byes = [
        pk
        for pk, was, meeting in change.meetings()
        if meeting.status == Pairing.Status.BYE and meeting.winner == change.entrant.pk and was is None
    ]
    if byes and change.after.phase == OPEN and change.after.status == Entrant.Status.ACTIVE:
        yield Piece(kinds.BYE, {"count": len(byes)})

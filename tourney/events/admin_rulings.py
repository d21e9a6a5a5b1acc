"""Keeps a director from undoing what a site admin has ruled, by whatever action.

Before a change, each ruling that is in force gives the conditions that it brought about. A director's change
is refused unless they all still hold after it. Nothing here asks what the change was.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import cached_property

from django.db.models import Q

from barpoint.core.errors import Forbidden
from barpoint.core.timekeeping import now
from games.codec import REWIND
from games.models import Match

from ..formats.stages import ReconciledStages, reconcile_event
from ..formats.values import State, Status, StoredPairing
from ..models import Entrant, Event, Pairing, Ruling
from . import log
from .loading import load_event
from .stages.stage_settings import holder_of

PLAYED_OUT = (Pairing.Outcome.PLAYED, Pairing.Outcome.RETIRED)
#: A player may give up what a ruling gave them, even one who is also a director.
OWN_CHOICES = ("withdrew", "leave")


class After:
    """The event once the change in hand, and all that follows from it, is stored."""

    def __init__(self, event: Event) -> None:
        self.event = event

    @cached_property
    def stages(self) -> ReconciledStages:
        return reconcile_event(load_event(self.event))

    @cached_property
    def pairings(self) -> dict[int, StoredPairing]:
        """Of the pairings that are not void."""
        return {
            pairing.id: pairing for stage in self.stages.values() for pairing in stage.record.state.pairings
        }


Condition = Callable[[After], bool]
Effects = Callable[[Event, Ruling], Iterator[Condition]]


def _stays(read: Callable[[], object]) -> Condition:
    before = read()
    return lambda after: read() == before


def _columns(row: Pairing | Entrant, *names: str) -> Condition:
    return _stays(lambda: type(row).objects.filter(pk=row.pk).values_list(*names).first())


def _keeps_entry(entrant: Entrant) -> Iterator[Condition]:
    """The same person, with the same status. Outside a club, a new holder of an entry gets a new key."""
    yield _columns(entrant, "status", "member" if entrant.member_id else "key")


def _is_left_to_be_played(pairing: Pairing) -> Iterator[Condition]:
    def holds(after: After) -> bool:
        stored_pairing = after.pairings.get(pairing.pk)
        return stored_pairing is not None and (
            stored_pairing.status is Status.READY or stored_pairing.outcome == Pairing.Outcome.PLAYED
        )

    if pairing.status == Pairing.Status.READY and not pairing.disputed:
        yield holds
        if pairing.match and pairing.has_own_table:
            yield _columns(pairing, "match")
            yield _stays(pairing.match.actions.filter(kind=REWIND).count)


# What each kind of ruling has brought about.


def _result(event: Event, ruling: Ruling) -> Iterator[Condition]:
    pairing = ruling.pairing
    if pairing is None or pairing.status != Pairing.Status.FINISHED:
        return
    yield _columns(pairing, "status", "winner", "outcome", "first_score", "second_score")
    yield lambda after: pairing.pk in after.pairings
    if event.status != Event.Status.CANCELLED:
        yield lambda after: after.event.status != Event.Status.CANCELLED
    if winner := pairing.winner:
        yield from _has_the_win(winner, ruling)
        if (loser := pairing.opponent_of(winner)) and loser.status == Entrant.Status.ACTIVE:
            yield _win_counts(pairing, loser)


def _has_the_win(winner: Entrant, ruling: Ruling) -> Iterator[Condition]:
    """Once they have played on, they may leave like anybody else. A disqualification takes back the win."""
    since = winner.event.pairings.of(winner).filter(decided_at__gt=ruling.created_at)
    played_on = since.exclude(pk=ruling.pairing_id or 0).filter(
        status=Status.FINISHED, outcome__in=PLAYED_OUT
    )
    if winner.status == Entrant.Status.ACTIVE and not played_on.exists():
        yield from _keeps_entry(winner)
    elif winner.status != Entrant.Status.DISQUALIFIED:
        disqualified = Entrant.objects.filter(pk=winner.pk, status=Entrant.Status.DISQUALIFIED)
        yield lambda after: not disqualified.exists()


def _win_counts(pairing: Pairing, loser: Entrant) -> Condition:
    """A round robin strikes out the wins over a player who leaves early."""

    def holds(after: After) -> bool:
        stage, winner = after.stages[pairing.stage_id], pairing.winner_id
        if any(player.id == loser.pk and player.active for player in stage.record.state.players):
            return True
        won = sum(m.state is State.DECIDED and m.winner == winner for m in stage.plan.meetings.values())
        return all(row.wins >= won for row in stage.plan.standings if row.entrant == winner)

    return holds


def _replay(event: Event, ruling: Ruling) -> Iterator[Condition]:
    """Once the match has had a result again, that is the director's to look after."""
    pairing = ruling.pairing
    if pairing and not pairing.rulings.filter(pk__gt=ruling.pk, parameters__has_key="before").exists():
        yield from _is_left_to_be_played(pairing)


def _paused_match(event: Event, ruling: Ruling) -> Iterator[Condition]:
    pairing = ruling.pairing
    if pairing and pairing.match and Match.Pause.DIRECTOR in pairing.match.pauses:
        yield from _is_left_to_be_played(pairing)
        paused = Match.objects.filter(pk=pairing.match.pk, pauses__has_key=Match.Pause.DIRECTOR.value)
        yield lambda after: paused.exists()


def _added_time(event: Event, ruling: Ruling) -> Iterator[Condition]:
    if ruling.pairing and now() < ruling.created_at + timedelta(seconds=ruling.parameters["seconds"]):
        yield from _is_left_to_be_played(ruling.pairing)


def _extension(event: Event, ruling: Ruling) -> Iterator[Condition]:
    if ruling.pairing and ruling.pairing.play_by and now() < ruling.pairing.play_by:
        yield from _is_left_to_be_played(ruling.pairing)


def _postponement(event: Event, ruling: Ruling) -> Iterator[Condition]:
    """For the matches that would be overdue without it."""
    given = timedelta(days=ruling.parameters["days"])
    put_back = event.pairings.filter(status=Status.READY, queued_at__lte=ruling.created_at)
    for pairing in put_back.filter(play_by__gt=now(), play_by__lte=now() + given).select_related("match"):
        yield from _is_left_to_be_played(pairing)


def _transcript(event: Event, ruling: Ruling) -> Iterator[Condition]:
    if ruling.pairing and ruling.pairing.status == Pairing.Status.FINISHED:
        yield _columns(ruling.pairing, "match")


def _entry(event: Event, ruling: Ruling) -> Iterator[Condition]:
    if entrant := event.entrants.filter(pk=ruling.entrant_id or 0).first():
        yield from _keeps_entry(entrant)


def _muting(event: Event, ruling: Ruling) -> Iterator[Condition]:
    yield _columns(Entrant(pk=ruling.entrant_id), "muted")


def _details(event: Event, ruling: Ruling) -> Iterator[Condition]:
    """An entry that is struck off has no details left to keep."""
    entry = event.entrants.filter(pk=ruling.entrant_id or 0)
    unchanged = _columns(Entrant(pk=ruling.entrant_id), *ruling.parameters["changes"])
    yield lambda after: unchanged(after) or not entry.exists()


def _settings(event: Event, ruling: Ruling) -> Iterator[Condition]:
    yield _stays(lambda: [getattr(holder_of(name, event), name) for name in ruling.parameters["changes"]])


def _director(event: Event, ruling: Ruling) -> Iterator[Condition]:
    yield _stays(event.directors.filter(username=ruling.parameters["username"]).exists)


def _paused_event(event: Event, ruling: Ruling) -> Iterator[Condition]:
    if event.status == Event.Status.PAUSED:
        yield _stays(lambda: (event.status, event.ended_early))


def _ending(event: Event, ruling: Ruling) -> Iterator[Condition]:
    yield _stays(lambda: event.ended_early)


def _cancelling(event: Event, ruling: Ruling) -> Iterator[Condition]:
    yield _stays(lambda: event.status == Event.Status.CANCELLED)


def _nothing(event: Event, ruling: Ruling) -> Iterator[Condition]:
    """Things go on as usual after it."""
    yield from ()


#: Of an admin's rulings of one group on one subject, only the latest is in force.
SUCCESSIVE: tuple[dict[str, Effects], ...] = (
    {"result": _result, "correct": _result} | dict.fromkeys(log.REPLAYS, _replay),
    {"pause-match": _paused_match, "resume-match": _nothing},
    {"transcript": _transcript, "detach": _transcript},
    dict.fromkeys(("withdraw", "disqualify", "admit", "replace"), _entry),
    {"mute": _muting},
    {"pause": _paused_event, "resume": _nothing},
    {"end": _ending, "take-back": _nothing},
    {"cancel": _cancelling, "reopen": _cancelling},
)
#: Each of these is in force by itself.
CUMULATIVE: dict[str, Effects] = {
    "add-time": _added_time,
    "extend": _extension,
    "postpone": _postponement,
    "edit": _details,
    "settings": _settings,
    "add-director": _director,
    "remove-director": _director,
}


def _in_force(event: Event) -> Iterator[tuple[Ruling, Effects]]:
    """An admin who has become one of its directors can still put an end to a ruling, but makes none."""
    by_admins = event.rulings.filter(Q(by_admin=True) | Q(by__is_superuser=True), routine=False)
    rulings = list(by_admins.select_related("pairing__match").order_by("pk"))
    for group in SUCCESSIVE:
        latest = {(each.pairing_id, each.entrant_id): each for each in rulings if each.kind in group}
        yield from ((ruling, group[ruling.kind]) for ruling in latest.values())
    yield from ((ruling, CUMULATIVE[ruling.kind]) for ruling in rulings if ruling.kind in CUMULATIVE)


class AdminRulings:
    """Made under the event's lock, before the change."""

    def __init__(self, event: Event) -> None:
        self.event = event
        rulings = _in_force(event) if event.rulings.filter(by_admin=True).exists() else ()
        self.conditions = [
            (ruling, holds)
            for ruling, effects in rulings
            if ruling.by_admin
            for holds in effects(event, ruling)
        ]

    def uphold(self, entries: Sequence[Ruling]) -> None:
        """`entries` are what the change has written in the log."""
        if self.conditions and any(map(self._is_a_directors, entries)):
            after = After(self.event)
            for ruling, holds in self.conditions:
                if not holds(after):
                    raise Forbidden(
                        f"Only a site admin can undo a site admin's ruling. It was: {ruling.text}",
                        code="admin_ruling",
                    )

    def _is_a_directors(self, entry: Ruling) -> bool:
        if entry.by is None or entry.by.is_site_admin or entry.routine or entry.kind in OWN_CHOICES:
            return False
        return self.event.has_director(entry.by)

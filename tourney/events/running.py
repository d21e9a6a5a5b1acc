"""A director's ordinary work: starting the event, entering results and running the tables."""

from collections.abc import Iterable, Sequence

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User
from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now
from games.models import Match

from .. import signals
from ..formats import FormatError
from ..formats.base import MIN_ENTRANTS, check_field_size
from ..formats.outline import fields
from ..models import Entrant, Event, Pairing
from ..models.events import MAX_TABLE
from ..models.stages import new_seed
from . import log, wording
from .advancing import fill_from_waiting_list
from .editing import directing, directing_pairing, require_status
from .entries import services as entries
from .loading import outline_of
from .results.outcomes import Scores, check_result, decide, decide_by_ruling, require_in_play
from .rooms import tables


def start(*, event: Event, by: User, roster: str = "", members: Sequence[int] = ()) -> None:
    """`members`, and the names of `roster`, are entered first."""
    with directing(event, by) as event:
        require_status(event, Event.Status.REGISTERING)
        if members or roster.strip():
            entries.add_members(event=event, by=by, members=members, roster=roster)
        _begin(event, by)


def start_on_schedule(event: Event) -> None:
    """A field that will not do is an announced outcome: entries stay open until the director decides."""
    entered = event.entrants.filter(status__in=(Entrant.Status.ACTIVE, Entrant.Status.WAITING))
    here = (entered.filter(checked_in=True) if event.check_in_minutes else entered).count()
    if event.min_entrants and here < event.min_entrants:
        log.record(event, None, "below-minimum", here=here, needed=event.min_entrants)
        event.announcements.create(kind="event.below-minimum")
        event.status, event.finished_at = Event.Status.CANCELLED, now()
        return
    try:
        _check_field(event, min(here, event.entry_cap or here))
    except FormatError:
        event.starts_at, event.check_in_minutes, event.start_when_full = (
            None,
            None,
            event.start_when_full and here < MIN_ENTRANTS,
        )
        event.announcements.create(kind="event.too-few" if here < MIN_ENTRANTS else "event.cannot-start")
    else:
        _begin(event, None)


def _check_field(event: Event, size: int) -> None:
    check_field_size(size)
    fields(outline_of(event.stage_list), size)


def _begin(event: Event, by: User | None) -> None:
    """The draw follows from this, as everything does."""
    active = event.entrants.filter(status=Entrant.Status.ACTIVE)
    if event.check_in_is_open:
        active.filter(checked_in=False).update(status=Entrant.Status.ABSENT)
        fill_from_waiting_list(event, checked_in_only=True)
        if active.count() < MIN_ENTRANTS:
            raise Conflict(f"At least {MIN_ENTRANTS} entrants must have checked in.")
    _check_field(event, size := active.count())
    log.record(event, by, "start", players=size)
    event.on_ladder = event.pays_bux
    event.status, event.started_at = Event.Status.RUNNING, now()
    event.draw_seed = new_seed() if event.seeding == Event.Seeding.RANDOM else None
    event.first_stage.closed = True
    event.first_stage.save()


def enter_result(
    *,
    pairing: Pairing,
    by: User,
    winner: int | None,
    scores: Scores | None = None,
    forfeit: bool = False,
    reason: str = "",
) -> Pairing:
    """No winner is a double forfeit. Anything but a plain result from a real board is logged as a ruling."""
    with directing_pairing(pairing, by, only_results=True) as pairing:
        if pairing.status in (Pairing.Status.FINISHED, Pairing.Status.BYE) and pairing.winner_id == winner:
            return pairing
        if pairing.status not in (Pairing.Status.WAITING, Pairing.Status.VOID):
            check_result(pairing, winner, scores)
        require_in_play(pairing)
        if scores is None and winner == pairing.reported_winner_id and not pairing.disputed:
            scores = pairing.scores  # Naming the reported winner accepts the reported score.
        if forfeit or winner is None:
            outcome = Pairing.Outcome.FORFEIT
        elif pairing.is_played_elsewhere or (scores and pairing.takes_reports):
            outcome = Pairing.Outcome.PLAYED
        else:
            outcome = Pairing.Outcome.AWARDED
        plain = outcome == Pairing.Outcome.PLAYED
        result = wording.result_data(pairing, winner, outcome, scores if plain else None)
        is_ruling = reason or pairing.disputed or not plain or pairing.event.is_overseen_by(by)
        log.record_match(pairing, by, "result" if is_ruling else "played", reason, result=result)
        if plain:
            decide(pairing, winner, outcome, scores)
        elif reason := log.message_text(reason):
            decide_by_ruling(pairing, winner, outcome, Statement("table.decided", {"reason": reason}))
        else:
            decide_by_ruling(pairing, winner, outcome, Statement("table.awarded"))
    return pairing


def move_to_table(*, pairing: Pairing, by: User, table: int) -> None:
    with directing_pairing(pairing, by) as pairing:
        event = pairing.event
        if event.is_online:
            raise Conflict("Only a match at a real board can be moved.")
        if why_not := event.get_pacing().why_no_table_numbers:
            raise Conflict(str(why_not))
        require_in_play(pairing)
        if table == pairing.table:
            return
        last = event.first_table + event.boards - 1 if event.boards else MAX_TABLE
        if not event.first_table <= table <= last:
            raise Refusal(f"This event's tables are {event.first_table} to {last}.")
        if other := event.pairings.filter(status=Pairing.Status.READY, table=table).first():
            raise Conflict(f"Table {table} is taken by {other}.")
        log.record_match(pairing, by, "move", old=pairing.table, new=table)
        pairing.table, pairing.called_at = table, pairing.called_at or now()
        pairing.save()
        signals.tables_called.send(Event, event=event, pairings=[pairing])


def call_start(*, event: Event, by: User, pairing: Pairing | None = None) -> None:
    """START for one held table, or for all. Where tables begin one by one, for those that are ready."""
    with directing(event, by) as event:
        require_status(event, Event.Status.RUNNING)
        held = [
            p
            for p in filter(tables.awaits_start, _at_tables(event, pairing))
            if pairing
            or p.own_stage.get_format().starts_together
            or p.match is None
            or p.match.status == Match.Status.HELD
        ]
        if not held:
            raise Conflict("No table is ready and waiting for START.")
        log.record(event, by, "call-start", tables=len(held), pairings=[p.pk for p in held])
        tables.start(event, held)


def call_stop(*, event: Event, by: User, pairing: Pairing | None = None) -> None:
    with directing(event, by) as event:
        require_status(event, Event.Status.RUNNING)
        running = list(filter(tables.stop_time, _at_tables(event, pairing)))
        if not running:
            raise Conflict("No timed table is running, so there is nothing to STOP.")
        log.record(event, by, "call-stop", tables=len(running))
        tables.stop(event, running)


def start_table(*, pairing: Pairing, by: User) -> None:
    call_start(event=pairing.event, by=by, pairing=pairing)


def stop_table(*, pairing: Pairing, by: User) -> None:
    call_stop(event=pairing.event, by=by, pairing=pairing)


def _at_tables(event: Event, only: Pairing | None) -> Iterable[Pairing]:
    seated = event.pairings.filter(status=Pairing.Status.READY).select_related("match")
    return seated.filter(pk=only.pk) if only else seated

"""Rulings on results, entrants and whole events. Each needs a reason, and is logged."""

from barpoint.core.errors import Conflict
from barpoint.core.models import User
from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now
from games.services import rulings

from .. import signals
from ..models import Appearance, Entrant, Event, Pairing
from ..models.events import private_key
from . import log, wording
from .editing import (
    OPEN,
    STARTED,
    directing,
    directing_entrant,
    directing_pairing,
    require_status,
)
from .entries.services import exclude, identify, prepare_newcomers
from .loading import as_it_stands
from .results import transcripts
from .results.outcomes import Scores, check_result, close_calls, decide, drop_proposal, take_out
from .rooms import tables
from .stages import stage_running
from .stages.rounds import void_unplayed_round

Status = Pairing.Status


def correct(
    *,
    pairing: Pairing,
    by: User,
    winner: int | None,
    reason: str,
    scores: Scores | None = None,
    forfeit: bool | None = None,
    redraw: bool = False,
    clear_scores: bool = False,
) -> None:
    """`forfeit` says whether the match went unplayed; by default, that is as it was.

    Without `scores`, the same winner keeps their score, unless `clear_scores`. A forfeit has none.
    With `redraw`, a later stage that others would now have qualified for is drawn again, results and all.
    """
    with directing_pairing(pairing, by) as pairing:
        event = pairing.event
        require_status(event, *STARTED)
        if pairing.status != Status.FINISHED:
            raise Conflict(f"Only a result can be corrected, and that pairing is {pairing.status}.")
        check_result(pairing, winner, scores)
        same_winner = winner == pairing.winner_id
        outcome = _corrected_outcome(pairing, winner, forfeit)
        if outcome == Pairing.Outcome.FORFEIT:
            scores, clear_scores = None, True
        same_scores = scores == pairing.scores or (scores is None and not clear_scores)
        if same_winner and (winner is None or outcome == pairing.outcome) and same_scores:
            return
        if scores is None and outcome == Pairing.Outcome.PLAYED and pairing.match and pairing.has_own_table:
            scores = pairing.match.white_score, pairing.match.black_score
        result = wording.result_data(pairing, winner, outcome, scores)
        log.rule_match(pairing, by, "correct", reason, result=result, before=wording.stored_result(pairing))
        decide(pairing, winner, outcome, scores)
        tables.overrule(pairing, Statement("table.corrected", {"reason": log.message_text(reason)}))
        transcripts.detach_if_contradicted(pairing, by, reason)
        drop_proposal(pairing)
        for stage_id, stage in as_it_stands(event).items() if redraw else ():
            if stage.would_qualify is not None:
                stage_running.redraw(stage=event.stage(stage_id), by=by, reason=reason)


def _corrected_outcome(pairing: Pairing, winner: int | None, forfeit: bool | None) -> str:
    was_forfeit = pairing.winner_id is not None and pairing.outcome == Pairing.Outcome.FORFEIT
    if winner is None or forfeit or (forfeit is None and was_forfeit):
        return Pairing.Outcome.FORFEIT
    if winner == pairing.winner_id and not was_forfeit:
        return pairing.outcome
    # The record of an online match shows who really won it, so any other result is an award.
    if not pairing.is_played_elsewhere and winner != tables.winner_on_the_board(pairing):
        return Pairing.Outcome.AWARDED
    return Pairing.Outcome.PLAYED


def disqualify(*, entrant: Entrant, by: User, reason: str) -> None:
    with directing_entrant(entrant, by) as entrant:
        if entrant.status != Entrant.Status.DISQUALIFIED:
            require_status(entrant.event, Event.Status.FINISHED, *OPEN)
            log.rule(entrant, by, "disqualify", reason, name=entrant.name)
            exclude(entrant, by)
            take_out(
                entrant, Entrant.Status.DISQUALIFIED, Statement("table.disqualified", {"name": entrant.name})
            )


def replace(
    *, entrant: Entrant, by: User, reason: str, name: str = "", bot: str = "", username: str = ""
) -> None:
    """The newcomer takes over the entry and its place in the draw. A match in progress starts again."""
    with directing_entrant(entrant, by) as entrant:
        event, leaver = entrant.event, entrant.name
        require_status(event, *OPEN)
        own = event.pairings.of(entrant)
        appearances = [
            Appearance(
                pairing_id=pk,
                entrant=entrant,
                user_id=entrant.user_id,
                member_id=entrant.member_id,
                name=leaver,
            )
            for pk in own.filter(status=Status.FINISHED).values_list("pk", flat=True)
        ]
        Appearance.objects.bulk_create(appearances, ignore_conflicts=True)
        exclude(entrant, by)
        identify(event, entrant, by, name=name, bot=bot, username=username)
        prepare_newcomers(event, [entrant], by)
        log.rule(entrant, by, "replace", reason, name=leaver, newcomer=entrant.name)
        entrant.key = private_key()
        entrant.save()
        signals.entry_replaced.send(Entrant, entrant=entrant)
        own.filter(status=Status.FINISHED).update(settled=False)
        for pairing in own.filter(status=Status.READY, match=None, reported_by__isnull=False):
            _forget_reports(pairing)
        for pairing in own.filter(status=Status.READY, match__isnull=False):
            rulings.abandon(
                match_id=pairing.match_id or 0, text=Statement("table.replaced", {"name": leaver})
            )
            pairing.match = pairing.table = None
            pairing.save()


def _forget_reports(pairing: Pairing) -> None:
    """They were of a match that somebody else played."""
    close_calls(pairing.event, pairing.calls.filter(is_dispute=True))
    pairing.reported_by = pairing.reported_winner = pairing.first_score = pairing.second_score = None
    pairing.disputed, pairing.counter_report = False, None
    pairing.save()


def pause_event(*, event: Event, by: User, reason: str) -> None:
    with directing(event, by) as event:
        require_status(event, Event.Status.RUNNING)
        log.rule(event, by, "pause", reason)
        event.status = Event.Status.PAUSED


def resume_event(*, event: Event, by: User, reason: str) -> None:
    with directing(event, by) as event:
        require_status(event, Event.Status.PAUSED)
        log.rule(event, by, "resume", reason)
        event.status = Event.Status.RUNNING
        tables.put_off_stops(event, now() - event.rulings.filter(kind="pause").latest("pk").created_at)


def end_event(*, event: Event, by: User, reason: str) -> None:
    with directing(event, by) as event:
        require_status(event, *Event.UNDER_WAY)
        log.rule(event, by, "end", reason)
        event.ended_early = True
        for stage in event.stage_list:
            void_unplayed_round(stage)


def cancel_event(*, event: Event, by: User, reason: str) -> None:
    with directing(event, by) as event:
        require_status(event, *OPEN)
        log.rule(event, by, "cancel", reason, was=event.status)
        event.status, event.finished_at = Event.Status.CANCELLED, now()

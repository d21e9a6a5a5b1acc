"""A director's powers. Each needs a reason, and is logged."""

from collections.abc import Callable
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, Sum

from barpoint.core.errors import Conflict
from barpoint.core.models import User
from barpoint.core.timekeeping import now

from ..models import Entrant, Event, Pairing, RatingChange
from ..models.events import private_key
from . import tables
from .editing import check_director, directing, directing_entrant, directing_pairing, require_status, rule
from .entries import OPEN, check_newcomers, identify
from .outcomes import Scores, check_result, decide, drop_proposal, take_out, void
from .running import verdict

Status = Pairing.Status
STARTED = (Event.Status.FINISHED, *Event.UNDER_WAY)


def correct(
    *,
    pairing: Pairing,
    by: User,
    winner: int | None,
    reason: str,
    scores: Scores | None = None,
    forfeit: bool | None = None,
) -> None:
    """`forfeit` says whether the match went unplayed; by default, that is as it was."""
    with directing_pairing(pairing, by) as pairing:
        require_status(pairing.event, *STARTED)
        if pairing.status != Status.FINISHED:
            raise Conflict(f"Only a result can be corrected, and that pairing is {pairing.status}.")
        check_result(pairing, winner, scores)
        same_winner = winner == pairing.winner_id
        outcome = _corrected_outcome(pairing, same_winner, forfeit)
        if (
            same_winner
            and (winner is None or outcome == pairing.outcome)
            and scores in (None, pairing.scores)
        ):
            return
        before = verdict(pairing)
        decide(pairing, winner, outcome, scores)
        if not same_winner:
            drop_proposal(pairing)
        score = f" ({scores[0]}–{scores[1]})" if scores else ""
        text = f"Corrected {pairing.label}, {pairing}: {verdict(pairing)}{score}. It had been: {before}."
        rule(pairing, by, "correct", text, reason)


def _corrected_outcome(pairing: Pairing, same_winner: bool, forfeit: bool | None) -> str:
    was_forfeit = pairing.winner_id is not None and pairing.outcome == Pairing.Outcome.FORFEIT
    if forfeit or (forfeit is None and was_forfeit):
        return Pairing.Outcome.FORFEIT
    if same_winner and not was_forfeit:
        return pairing.outcome
    if not pairing.event.is_online:
        return Pairing.Outcome.PLAYED
    # The record of an online match shows who really won it, so any other result is an award.
    return Pairing.Outcome.AWARDED


def disqualify(*, entrant: Entrant, by: User, reason: str) -> None:
    with directing_entrant(entrant, by) as entrant:
        if entrant.status != Entrant.Status.DISQUALIFIED:
            require_status(entrant.event, Event.Status.FINISHED, *OPEN)
            rule(entrant, by, "disqualify", f"Disqualified {entrant.name}.", reason)
            take_out(entrant, Entrant.Status.DISQUALIFIED, f"{entrant.name} was disqualified.")


def replace(
    *, entrant: Entrant, by: User, reason: str, name: str = "", bot: str = "", username: str = ""
) -> None:
    """The newcomer takes over the entry with its results. A match in progress starts again."""
    with directing_entrant(entrant, by) as entrant:
        event, leaver = entrant.event, entrant.name
        require_status(event, *OPEN)
        identify(event, entrant, name=name, bot=bot, username=username)
        check_newcomers(event, [entrant])
        rule(entrant, by, "replace", f"Replaced {leaver} with {entrant.name}.", reason)
        entrant.key = private_key()
        entrant.save()
        for pairing in event.pairings.of(entrant).filter(status=Status.READY, match__isnull=False):
            tables.abandon(event.pairings.filter(pk=pairing.pk), f"{leaver} was replaced.")
            pairing.match = pairing.table = None
            pairing.save()


def pause_event(*, event: Event, by: User, reason: str) -> None:
    with directing(event, by) as event:
        require_status(event, Event.Status.RUNNING)
        rule(event, by, "pause", "Paused the event.", reason)
        event.status = Event.Status.PAUSED
        tables.pause_all(event)


def resume_event(*, event: Event, by: User, reason: str) -> None:
    with directing(event, by) as event:
        require_status(event, Event.Status.PAUSED)
        rule(event, by, "resume", "Resumed the event.", reason)
        event.status = Event.Status.RUNNING
        tables.resume_all(event, now() - event.rulings.filter(kind="pause").latest("pk").created_at)


def end_event(*, event: Event, by: User, reason: str) -> None:
    with directing(event, by) as event:
        require_status(event, *Event.UNDER_WAY)
        rule(event, by, "end", "Ended the event early.", reason)
        event.ended_early = True
        void(event.pairings.filter(status__in=(Status.WAITING, Status.READY)), "The event was ended.")
        latest = event.pairings.filter(round=event.released_rounds)
        if not event.is_knockout and not latest.filter(status=Status.FINISHED).exists():
            void(latest, "The event was ended.")  # A round that nobody played gives no win for its bye.


def cancel_event(*, event: Event, by: User, reason: str) -> None:
    with directing(event, by) as event:
        require_status(event, *OPEN)
        rule(event, by, "cancel", "Cancelled the event.", reason)
        event.status, event.finished_at = Event.Status.CANCELLED, now()
        void(event.pairings.filter(status__in=(Status.WAITING, Status.READY)), "The event was cancelled.")


def take_back_round(*, event: Event, by: User, reason: str) -> None:
    """Void the latest round. A Swiss round, or a knockout's draw, is then proposed again."""
    with directing(event, by) as event:
        require_status(event, *STARTED)
        if not event.released_rounds:
            raise Conflict("No round has been released, so there is none to take back.")
        event.ended_early = False
        if not event.is_knockout:
            label, taken = f"Round {event.released_rounds}", Q(round__gte=event.released_rounds)
        else:
            latest = event.pairings.filter(status=Status.FINISHED).order_by("decided_at", "pk").last()
            if latest and not (latest.round == 1 and latest.bracket != "bottom"):
                label, taken = latest.label, Q(bracket=latest.bracket, round=latest.round)
                rule(event, by, "take-back", f"Took back: {label}.", reason)
                void(event.pairings.filter(taken).exclude(status=Status.BYE), "The round was taken back.")
                return
            label, taken = "Round 1", Q()
        rule(event, by, "take-back", f"Took back: {label}.", reason)
        void(event.pairings.filter(taken), "The round was taken back.")
        event.released_rounds -= 1
        event.held = True


class Consequences(NamedTuple):
    rulings: list[str]
    voided: list[Pairing]
    called: list[Pairing]
    reopens: bool
    finishes: bool
    champions: list[str]
    bux_reversed: int
    ratings_reversed: int


def preview(*, event: Event, by: User, ruling: Callable[[], object]) -> Consequences:
    """Make the ruling, see what it does, and roll it back. So a preview cannot differ from the real thing."""
    check_director(event, by)
    with transaction.atomic():
        before = Event.objects.select_for_update(no_key=True).get(pk=event.pk)
        pairings = before.pairings.select_related("first", "second", "winner").order_by("round", "pk")
        released = list(pairings.filter(status__in=(Status.READY, Status.FINISHED)))

        def reversals() -> tuple[int, int]:
            bux = before.bux_entries.filter(amount__lt=0).aggregate(sum=Sum("amount"))["sum"] or 0
            return -bux, RatingChange.objects.filter(
                pairing__event=event, reverses__isnull=False
            ).count() // 2

        old_bux, old_ratings = reversals()
        logged = before.rulings.count()
        ruling()
        bux, ratings = reversals()
        was_over, is_over = (
            e.status == Event.Status.FINISHED for e in (before, Event.objects.get(pk=event.pk))
        )
        standing, known = set(pairings.standing().values_list("pk", flat=True)), set(released)
        consequences = Consequences(
            rulings=list(before.rulings.order_by("pk").values_list("text", flat=True)[logged:]),
            voided=[pairing for pairing in released if pairing.pk not in standing],
            called=[pairing for pairing in pairings.filter(status=Status.READY) if pairing not in known],
            reopens=was_over and not is_over,
            finishes=is_over and not was_over,
            champions=list(before.entrants.filter(final_place=1).values_list("name", flat=True)),
            bux_reversed=bux - old_bux,
            ratings_reversed=ratings - old_ratings,
        )
        transaction.set_rollback(True)
    return consequences

"""A director's ordinary work: starting, adjusting and releasing rounds, and entering results."""

import random
import secrets
from collections.abc import Iterable, Mapping

from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User
from barpoint.core.timekeeping import now
from games.models import Match

from ..formats.base import MIN_ENTRANTS, check_field_size
from ..formats.knockout import seed_lines
from ..formats.prizes import STARTING_RATING
from ..models import Entrant, Event, Pairing, Rating
from ..standings import load_facts, load_field, scoreboard_of
from . import tables
from .editing import directing, directing_pairing, message_text, reloaded_entrant, require_status, rule
from .outcomes import Scores, check_result, decide, decide_by_ruling
from .progress import fill_from_waiting_list, release_round


def start(*, event: Event, by: User) -> None:
    with directing(event, by) as event:
        require_status(event, Event.Status.REGISTERING)
        begin(event)


def start_on_schedule(event: Event) -> None:
    """Too few players is an announced outcome: entries stay open until the director decides."""
    entered = event.entrants.filter(status__in=(Entrant.Status.ACTIVE, Entrant.Status.WAITING))
    if (entered.filter(checked_in=True) if event.check_in_minutes else entered).count() >= MIN_ENTRANTS:
        begin(event)
    else:
        event.starts_at = event.check_in_minutes = None
        text = (
            "Too few players were here at the start time. The director will start it when there are enough."
        )
        event.announcements.create(text=text)
        tables.tell_entrants(event, text)


def begin(event: Event) -> None:
    active = event.entrants.filter(status=Entrant.Status.ACTIVE)
    if event.check_in_is_open:
        active.filter(checked_in=False).update(status=Entrant.Status.ABSENT)
        fill_from_waiting_list(event, checked_in_only=True)
        if active.count() < MIN_ENTRANTS:
            raise Conflict(f"At least {MIN_ENTRANTS} entrants must have checked in.")
    entrants = _seeded(event, list(active.order_by("pk")))
    check_field_size(len(entrants))
    for rank, entrant in enumerate(entrants, start=1):
        entrant.rank = rank
    if event.is_knockout:
        lines = seed_lines(len(entrants))
        event.lines = len(lines)
        for line, seed in enumerate(lines):
            if seed is not None:
                entrants[seed].line = line
    Entrant.objects.bulk_update(entrants, ["rank", "line"], batch_size=200)
    event.status, event.started_at = Event.Status.RUNNING, now()
    event.on_ladder = event.owner.is_approved_director


def _seeded(event: Event, entrants: list[Entrant]) -> list[Entrant]:
    if event.seeding == Event.Seeding.RANDOM:
        event.draw_seed = secrets.randbelow(2**31)
        random.Random(event.draw_seed).shuffle(entrants)
        return entrants
    if event.seeding == Event.Seeding.RATING:
        ladder = dict(Rating.objects.filter(user__entries__event=event).values_list("user", "value"))
        entrants.sort(
            key=lambda e: -(ladder.get(e.user_id or 0, STARTING_RATING) if e.rating is None else e.rating)
        )
    return sorted(entrants, key=lambda entrant: (entrant.seed is None, entrant.seed))


def has_proposal(event: Event) -> bool:
    if event.is_knockout:
        return event.is_under_way and not event.released_rounds
    return event.pairings.filter(status=Pairing.Status.WAITING).exists()


def _require_proposal(event: Event) -> None:
    if not has_proposal(event):
        raise Conflict("No round is waiting to be released.")


def release(
    *, event: Event, by: User, variant: str | None = None, house_rules: Mapping[str, str] | None = None
) -> None:
    with directing(event, by) as event:
        require_status(event, Event.Status.RUNNING)
        _require_proposal(event)
        if not event.rules.changes_variant and (house_rules or variant not in (None, "", event.variant)):
            raise Refusal(f"Every round of this event is {event.game.name}, so it takes no other variant.")
        release_round(event, variant, house_rules)


def swap(*, event: Event, by: User, first: int, second: int) -> None:
    """Two entrants change places in the proposed round."""
    with directing(event, by) as event:
        require_status(event, *Event.UNDER_WAY)
        _require_proposal(event)
        one, other = reloaded_entrant(event, first), reloaded_entrant(event, second)
        if one == other or any(entrant.status != Entrant.Status.ACTIVE for entrant in (one, other)):
            raise Refusal("Choose two different players who are in the proposed round.")
        if event.is_knockout:
            one.line, other.line = other.line, one.line
            Entrant.objects.bulk_update([one, other], ["line"])
            return
        cards = scoreboard_of(load_field(event), load_facts(event)).cards
        proposed = event.pairings.filter(status=Pairing.Status.WAITING)
        trade: dict[int | None, int] = {one.pk: other.pk, other.pk: one.pk}
        for pairing in proposed.of(one) | proposed.of(other):
            pairing.first_id, pairing.second_id = (trade.get(seat, seat) for seat in pairing.seats)
            pairing.rematch = pairing.second_id in cards[pairing.first_id or 0].met
            pairing.save()


def require_in_play(pairing: Pairing) -> None:
    why_not: dict[str, str] = {
        Pairing.Status.WAITING: "is waiting for a player, or for its round to be released",
        Pairing.Status.FINISHED: "already has a result. Correct it instead",
        Pairing.Status.BYE: "is a bye",
        Pairing.Status.VOID: "is void",
    }
    if pairing.status in why_not:
        raise Conflict(f"That pairing {why_not[pairing.status]}.")


def enter_result(
    *,
    pairing: Pairing,
    by: User,
    winner: int | None,
    scores: Scores | None = None,
    forfeit: bool = False,
    reason: str = "",
) -> None:
    """No winner is a double forfeit. Anything but a plain result from a real board is logged as a ruling."""
    with directing_pairing(pairing, by, only_results=True) as pairing:
        if pairing.status in (Pairing.Status.FINISHED, Pairing.Status.BYE) and pairing.winner_id == winner:
            return
        if pairing.status not in (Pairing.Status.WAITING, Pairing.Status.VOID):
            check_result(pairing, winner, scores)
        require_in_play(pairing)
        if forfeit or winner is None:
            outcome = Pairing.Outcome.FORFEIT
        else:
            outcome = Pairing.Outcome.AWARDED if pairing.event.is_online else Pairing.Outcome.PLAYED
        is_ruling = bool(reason) or pairing.disputed or outcome != Pairing.Outcome.PLAYED
        reason = reason or "Entered by the director."
        if outcome == Pairing.Outcome.PLAYED:
            decide(pairing, winner, outcome, scores)
        else:
            decide_by_ruling(pairing, winner, outcome, f"Decided by the director: {message_text(reason)}")
        if is_ruling:
            rule(pairing, by, "result", f"{pairing.label}, {pairing}: {verdict(pairing)}.", reason)


def verdict(pairing: Pairing) -> str:
    if pairing.winner is None:
        return "both forfeit"
    return f"{pairing.winner.name} wins" + (
        " by forfeit" if pairing.outcome == Pairing.Outcome.FORFEIT else ""
    )


def call_start(*, event: Event, by: User, pairing: Pairing | None = None) -> None:
    """START for one held table, or for all: in a knockout, all whose players are ready."""
    with directing(event, by) as event:
        require_status(event, Event.Status.RUNNING)
        held = list(filter(tables.awaits_start, _at_tables(event, pairing)))
        if event.is_knockout and pairing is None:
            held = [p for p in held if p.match is None or p.match.status == Match.Status.HELD]
        if not held:
            raise Conflict("No table is ready and waiting for START.")
        tables.start(event, held)


def call_stop(*, event: Event, by: User, pairing: Pairing | None = None) -> None:
    with directing(event, by) as event:
        require_status(event, Event.Status.RUNNING)
        running = list(filter(tables.stop_time, _at_tables(event, pairing)))
        if not running:
            raise Conflict("No timed table is running, so there is nothing to STOP.")
        tables.stop(event, running)


def start_table(*, pairing: Pairing, by: User) -> None:
    call_start(event=pairing.event, by=by, pairing=pairing)


def stop_table(*, pairing: Pairing, by: User) -> None:
    call_stop(event=pairing.event, by=by, pairing=pairing)


def _at_tables(event: Event, only: Pairing | None) -> Iterable[Pairing]:
    seated = event.pairings.filter(status=Pairing.Status.READY).select_related("match")
    return seated.filter(pk=only.pk) if only else seated

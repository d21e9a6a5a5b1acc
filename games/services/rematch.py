"""Another match between the same two, on the same terms, once both have asked for it."""

from barpoint.core.errors import Conflict, Forbidden, TooMany
from barpoint.core.models import User

from ..live.store import create, locked_table
from ..models import Match
from . import tables


def offer(*, match_id: int, user: User | None) -> Match:
    """Offer a rematch, or accept the opponent's offer. A computer accepts at once. A repeat does nothing."""
    with locked_table(match_id) as table:
        match = table.match
        seat = _seat_for_rematch(match, user)
        if match.rematch_id is not None:
            return match
        if match.rematch_offered_by == 1 - seat or match.players[1 - seat].bot:
            tables.NEW_TABLES.spend(match.user_ids[seat])
            match.rematch, match.rematch_offered_by = _call_again(match, accepted_by=seat), None
        else:
            match.rematch_offered_by = seat
    return match


def decline(*, match_id: int, user: User | None) -> Match:
    """Decline the opponent's offer, or withdraw one's own."""
    with locked_table(match_id) as table:
        _seat_for_rematch(table.match, user)
        if table.match.rematch_id is not None:
            raise Conflict("The rematch has already been agreed. Leave its table to close it.")
        table.match.rematch_offered_by = None
    return table.match


def _seat_for_rematch(match: Match, user: User | None) -> int:
    seat = match.seat_of(user)
    if seat is None:
        raise Forbidden("Only the two players can arrange a rematch.")
    if not match.policy.casual:
        raise Conflict("Only a match at the players' own table can have a rematch.")
    if not match.is_finished:
        raise Conflict("The match is not over yet.")
    if not all(match.names):
        raise Conflict("Nobody took the other seat, so there is nobody to play again.")
    return seat


def _call_again(match: Match, *, accepted_by: int) -> Match:
    _check_room_for_both(match, accepted_by)
    white, black = (
        tables.Occupant(seat.name, user_id, seat.bot)
        for seat, user_id in zip(match.players, match.user_ids, strict=True)
    )
    table = tables.build_match(
        match.rules,
        (white, black),
        policy=match.policy,
        ranked=match.ranked,
        invite=match.invite,
        turn_seconds=match.turn_seconds,
        reserve_seconds=match.reserve_seconds,
        timed_seconds=match.timed_seconds,
    )
    table.commit_to_seed()
    table.call_players()
    create([table])
    return table.match


def _check_room_for_both(match: Match, accepted_by: int) -> None:
    """Their rows are locked by id, as everywhere."""
    for player in User.objects.filter(pk__in=[pk for pk in match.user_ids if pk]).order_by("pk"):
        try:
            tables.check_room(player, against_computer=None in match.user_ids)
        except TooMany:
            if match.seat_of(player) == accepted_by:
                raise
            raise TooMany(f"{player.username} is at too many tables to begin another.") from None

"""What a player does at a table, whether it arrives over a socket or over REST."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.db import IntegrityError

from barpoint.core.errors import Conflict, Forbidden, Refusal
from barpoint.core.models import User
from barpoint.runtime.backlog import waiting_since

from .. import codec, engine
from ..engine import Kind, Reason
from ..engine.turn import why_refused
from ..live.schedule import come_back
from ..live.store import get_match, locked_table
from ..live.table import Outcome, Status, Table
from ..models import Action, Match
from ..wording import say

MOVES = ("roll", "play", "double", "take", "drop", "resign", "accept", "reject")
COMMANDS = (*MOVES, "ready", "leave")


class Command(NamedTuple):
    type: str
    id: str = ""
    version: int | None = None
    steps: tuple[tuple[int, int], ...] = ()
    level: int = 1
    value: str = ""


def parse_command(message: Mapping[str, Any]) -> Command:
    kind, version, steps = message.get("type"), message.get("version"), message.get("steps", [])
    if kind not in COMMANDS:
        raise _malformed(f"type is one of: {', '.join(COMMANDS)}.")
    if kind in MOVES and type(version) is not int:
        raise _malformed("version is needed: the whole number from the state that you are answering.")
    if not (isinstance(steps, list) and len(steps) <= 4 and all(map(_is_hop, steps))):
        raise _malformed("steps is a list of up to four [from, to] pairs; the bar is 25 and off is 0.")
    level = message.get("level", 1)
    if type(level) is not int:
        raise _malformed("level is 1, 2 or 3.")
    hops = tuple((source, target) for source, target in steps)
    return Command(kind, _word(message, "id"), version, hops, level, _word(message, "value"))


def _is_hop(hop: object) -> bool:
    return isinstance(hop, list) and len(hop) == 2 and all(type(p) is int and 0 <= p <= 25 for p in hop)


def _word(message: Mapping[str, Any], field: str) -> str:
    word = message.get(field, "")
    if not (isinstance(word, str) and len(word) <= 64 and word.isascii() and word.isprintable()):
        raise _malformed(f"{field} is text of up to 64 printable ASCII characters.")
    return word


def _malformed(message: str) -> Refusal:
    return Refusal(message, code="malformed")


def act(*, match_id: int, user: User | None, command: Command) -> int:
    """Carry out a command and return its number in the log. A repeated id gets the first answer."""
    seat = None
    try:
        with locked_table(match_id) as table:
            seat = table.match.seat_of(user)
            if seat is None:
                raise Forbidden("You are watching this match, not playing in it.")
            first = len(table.logged)
            come_back(table, seat)
            _carry_out(table, seat, command)
            if len(table.logged) == first:
                return table.match.version
            entry = next(entry for entry in table.logged[first:] if entry.seat == seat)
            entry.client_id = command.id
        return entry.number
    except (Refusal, IntegrityError):
        earlier = None
        if command.id and seat is not None:
            earlier = Action.objects.filter(match=match_id, seat=seat, client_id=command.id).first()
        if earlier is None:
            raise
        return earlier.number


def _carry_out(table: Table, seat: int, command: Command) -> None:
    match = table.match
    if match.is_finished:
        raise Conflict("The match is over.", code="over")
    if command.type == "ready":
        _ready(table, seat, command.value)
    elif command.type == "leave":
        _leave(table, seat)
    elif match.status != Status.PLAYING:
        raise Conflict(f"{match.get_pause_display() or match.get_status_display()}.", code="not_playing")
    elif command.version != match.version:
        raise Conflict(f"The match has moved on: it is at version {match.version}.", code="stale")
    elif table.game.actor != seat:
        raise Conflict("It is not your turn.", code="out_of_turn")
    else:
        _move(table, engine.Action(Kind(command.type), seat, steps=command.steps, level=command.level))


def _move(table: Table, action: engine.Action) -> None:
    assert action.seat is not None
    completes_turn = action.kind in (Kind.PLAY, Kind.TAKE, Kind.DROP) and not table.automatic
    arrived = min(table.now, waiting_since()).timestamp()
    table.clock = table.clock.pause(arrived).resume(table.seconds)  # The server's delay is not the player's.
    try:
        engine.check_offered(table.game, action)
        table.perform(action)
    except engine.EngineError as error:
        raise Refusal(str(error), code="illegal") from None
    if completes_turn:
        table.seats[action.seat].timed_out = False


def _ready(table: Table, seat: int, value: str) -> None:
    match, player = table.match, table.seats[seat]
    if match.status == Status.OPEN:
        raise Conflict("Nobody has taken the other seat yet.", code="not_playing")
    if player.ready:
        return
    with table.allowing_for_readers():
        player.ready = True
    if match.rolls == 0:
        player.dice_value = value
    table.log("ready", seat, value=player.dice_value)
    if match.status == Status.CALLED and all(other.ready for other in table.seats):
        table.proceed()


def _leave(table: Table, seat: int) -> None:
    if table.leaving_forfeits:
        table.forfeit(seat, Reason("left"))
    else:
        table.log("leave", seat)
        table.finish(Outcome.ABANDONED, None, say("closed", player=table.seats[seat].name))


def game_of(match: Match) -> engine.Match:
    return codec.state_from_json(match.rules, match.state)


def explain(*, match_id: int, node: object, source: object, target: object) -> str:
    """Why the board offers no such step."""
    if type(node) is not int or type(source) is not int or not (target is None or type(target) is int):
        raise _malformed("node and source are whole numbers, and so is target if it is given.")
    try:
        return why_refused(game_of(get_match(match_id)), node, source, target)
    except engine.EngineError as error:
        raise Conflict(str(error)) from None

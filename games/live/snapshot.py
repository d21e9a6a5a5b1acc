"""What clients are told. Everyone is told the same, so nothing here may be secret."""

from datetime import datetime

from barpoint.core.statements import Statement

from .. import codec, engine
from ..codec import Json
from ..engine import Phase
from ..engine.turn import turn_graph
from ..models import Action, Match, Remark
from ..wording import reason_from_json
from .table import Status, Table

RECENT_ACTIONS = 60


def table_group(match_id: int) -> str:
    return f"match.{match_id}"


def chat_group(match: Match) -> str:
    """Anybody may watch a table that was kept for a friend, but not everybody hears its chat."""
    return f"match.{match.pk}.invited" if match.invite else table_group(match.pk)


def spectators_group(match_id: int) -> str:
    return f"match.{match_id}.spectators"


def position(game: engine.Match) -> Json:
    """All that the board draws. Pairs are by seat; a side's index 0 counts its checkers borne off."""
    variant = game.rules.variant
    boards = [game.board_for(seat) for seat in (0, 1)]
    badge = variant.badge(game.state, game.cube)
    has_cube = variant.forces_cube or game.rules.doubling
    return {
        "board": [[variant.checker_count - sum(board.mine), *board.mine[1:]] for board in boards],
        "pips": boards[0].pips,
        "phase": game.phase,
        "turn": game.turn,
        "dice": game.dice,
        "score": game.score,
        "cube": {"value": game.cube, "owner": game.cube_owner} if has_cube else None,
        "crawford": game.crawford,
        "badge": badge and badge._asdict(),
        "progress": [made._asdict() for board in boards if (made := variant.progress(board))],
    }


def _turn_steps(game: engine.Match) -> list[Json]:
    assert game.dice
    variant = game.rules.variant
    nodes = []
    for node in turn_graph(variant, game.board, game.dice, game.state):
        steps = [(source, target, die, int(hit), to) for (source, target, die, hit), to in node.steps.items()]
        shown: Json = {"steps": steps}
        if node.verdict:
            shown |= node.verdict._asdict()
        if node.runner:
            shown["runner"] = node.runner
        nodes.append(shown)
    return nodes


def _seconds(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None


def state(table: Table) -> Json:
    match, game = table.match, table.game
    deciding = match.status == Status.PLAYING and not table.automatic
    person_plays = deciding and game.phase is Phase.PLAY and not game.offer and game.turn in table.people
    return position(game) | {
        "id": match.pk,
        "version": match.version,
        "now": table.seconds,
        "status": match.status,
        "pause": Match.Pause.DIRECTOR if match.pause == Match.Pause.ORGANISER else match.pause,
        "pauses": match.pause_reasons,
        "pause_text": match.get_pause_display(),
        "variant": match.variant,
        "house": match.house,
        "length": match.length,
        "seats": [
            {
                "name": seat.name,
                "bot": seat.bot or None,
                "ready": seat.ready,
                "connected": seat.connected,
                "timed_out": seat.timed_out,
                "back_by": match.back_by(seat),
                "reading_until": seat.reading_until if table.is_reading(seat) else None,
            }
            for seat in table.seats
        ],
        "position_id": game.board.position_id,
        "actor": game.actor if deciding else None,
        "choices": game.choices if deciding else (),
        "resign_levels": game.resign_levels if deciding else (),
        "leaving_forfeits": table.leaving_forfeits,
        "offer": game.offer and game.offer._asdict(),
        "steps": _turn_steps(game) if person_plays else None,
        "clock": codec.clock_to_json(table.clock),
        "ready_by": _seconds(match.ready_by),
        "starts_at": _seconds(match.starts_at),
        "resumes_at": _seconds(match.resumes_at),
        "timed": {
            "stops_at": _seconds(match.stops_at),
            "time_left": match.time_left,
            "stopped": game.stopped,
        }
        if game.rules.variant.timed
        else None,
        "commitment": match.commitment or None,
        "rematch": {"offered_by": match.rematch_offered_by, "match": match.rematch_id},
        **result(match),
    }


def result(match: Match) -> Json:
    """The result that stands, and the match's own if a ruling has replaced it."""
    return {
        "winner": match.winner,
        "outcome": match.outcome or None,
        "ending": match.ending,
        "overruled": match.is_overruled,
        "annulled": match.is_annulled,
        "original": match.original,
    }


def action(entry: Action) -> Json:
    """A log entry, with what is stored as a kind put into words."""
    shown = {"number": entry.number, "kind": entry.kind, "seat": entry.seat, **entry.data}
    if "statement" in shown:
        shown["text"] = str(Statement.from_json(shown.pop("statement")))
    if "reason" in shown:
        shown["reason"] = reason_from_json(shown["reason"])
    return shown


def update_message(table: Table) -> Json:
    return {"type": "update", "actions": [action(entry) for entry in table.logged], "state": state(table)}


def state_message(match: Match) -> Json:
    """Everything that a client needs after connecting, or after missing something."""
    recent = match.actions.filter(number__gt=match.version - RECENT_ACTIONS, number__lte=match.version)
    return {"type": "state", "actions": [action(entry) for entry in recent], "state": state(Table(match))}


def chat_message(remark: Remark) -> Json:
    return {
        "type": "chat",
        "id": remark.pk,
        "kind": remark.kind,
        "author": remark.author,
        "text": remark.text,
    }

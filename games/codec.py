"""Engine values as the JSON that is stored. Changing these shapes needs a data migration."""

from collections.abc import Iterable
from typing import Any

from . import engine
from .engine.clock import Clock
from .engine.match import Ending, GameResult, Offer
from .engine.plays import notation
from .engine.turn import steps_of
from .models import Action
from .wording import reason_from_json, reason_to_json

Json = dict[str, Any]

ENGINE_KINDS = frozenset(engine.Kind)
REWIND = "rewind"


def state_to_json(game: engine.Match) -> Json:
    return {
        "board": [list(game.board.mine), list(game.board.theirs)],
        "phase": game.phase.value,
        "turn": game.turn,
        "dice": game.dice and list(game.dice),
        "cube": game.cube,
        "cube_owner": game.cube_owner,
        "state": game.state,
        "crawford": game.crawford,
        "offer": game.offer and list(game.offer),
        "refused_level": game.refused_level,
        "stopped": game.stopped,
        "games": [[*result[:3], *_ending_to_json(result.ending)] for result in game.games],
        "winner": game.winner,
        "ending": game.ending and _ending_to_json(game.ending),
    }


def state_from_json(rules: engine.Rules, stored: Json) -> engine.Match:
    rebuilt: Json = {
        "board": engine.Board(*map(tuple, stored["board"])),
        "phase": engine.Phase(stored["phase"]),
        "dice": stored["dice"] and tuple(stored["dice"]),
        "offer": stored["offer"] and Offer(*stored["offer"]),
        "games": tuple(
            GameResult._make([*game[:3], _ending_from_json(game[3:])]) for game in stored["games"]
        ),
        "ending": stored["ending"] and _ending_from_json(stored["ending"]),
    }
    return engine.Match(rules, **(stored | rebuilt))


def _ending_to_json(ending: Ending) -> list[Any]:
    return [ending.seat, reason_to_json(ending.reason)]


def _ending_from_json(stored: list[Any]) -> Ending:
    return Ending(stored[0], reason_from_json(stored[1]))


def is_stored_as(game: engine.Match, stored: Json) -> bool:
    """Whether `stored` is this state. A reason that was stored as words is not compared: they may change."""
    ours = state_to_json(game)
    for our, their in zip(
        [ours["ending"], *ours["games"]], [stored["ending"], *stored["games"]], strict=False
    ):
        if our and their and isinstance(their[-1], str):
            our[-1] = their[-1]
    return ours == stored


def clock_to_json(clock: Clock) -> Json:
    return {
        "allowance": clock.allowance,
        "reserves": clock.reserves and list(clock.reserves),
        "seat": clock.seat,
        "free": clock.free,
        "since": clock.since,
        "interrupted": clock.interrupted and list(clock.interrupted),
    }


def clock_from_json(stored: Json) -> Clock:
    rebuilt: Json = {name: tuple(stored[name]) for name in ("reserves", "interrupted") if stored.get(name)}
    return Clock(**(stored | rebuilt))


def action_data(before: engine.Match, action: engine.Action) -> Json:
    """What the log keeps of an action, beside its kind and seat."""
    match action.kind:
        case engine.Kind.ROLL:
            return {"dice": list(action.dice or ())}
        case engine.Kind.PLAY:
            steps = steps_of(before.board, action.steps)
            return {
                "steps": [[step.source, step.target, int(step.hit)] for step in steps],
                "dice": list(before.dice or ()),
                "text": notation(steps),
            }
        case engine.Kind.DOUBLE | engine.Kind.TAKE:
            return {"cube": before.cube * 2}
        case engine.Kind.PLACE if action.board:
            return {"position_id": action.board.position_id, "dice": list(before.dice or ())}
        case engine.Kind.RESIGN:
            return {"level": action.level}
        case engine.Kind.FORFEIT:
            return {"reason": reason_to_json(action.reason)}
    return {}


def engine_action(entry: Action) -> engine.Action:
    data = entry.data
    return engine.Action(
        engine.Kind(entry.kind),
        entry.seat,
        dice=tuple(data["dice"]) if entry.kind == engine.Kind.ROLL else None,
        steps=tuple((source, target) for source, target, _ in data.get("steps", ())),
        level=data.get("level", 1),
        reason=reason_from_json(data.get("reason", "")),
        board=engine.Board.from_position_id(data["position_id"]) if "position_id" in data else None,
    )


def actions_in_force(log: Iterable[Action]) -> list[Action]:
    """The engine's actions in a log, less those that a ruling took back."""
    kept: list[Action] = []
    for entry in log:
        if entry.kind == REWIND:
            kept = [earlier for earlier in kept if earlier.number <= entry.data["to"]]
        elif entry.kind in ENGINE_KINDS:
            kept.append(entry)
    return kept


def replay_log(rules: engine.Rules, log: Iterable[Action]) -> engine.Match:
    return engine.replay(rules, map(engine_action, actions_in_force(log)))

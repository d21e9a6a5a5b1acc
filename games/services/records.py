"""A match's record: files in and out, the frames of its replay, and the proof of its dice."""

import json
from dataclasses import replace
from typing import NamedTuple

from django.db import transaction
from django.utils.text import slugify

from barpoint.core.errors import Conflict, Refusal, TooLarge

from .. import codec, engine, matfile, wording
from ..codec import Json
from ..engine import Phase, ids
from ..live import snapshot
from ..live.store import create
from ..live.table import Outcome
from ..models import Action, Match, Remark
from .tables import Occupant, build_match

RECORD_FORMAT = 1


class File(NamedTuple):
    name: str
    content: bytes
    content_type: str


def log_of(match: Match) -> list[Action]:
    """The log as far as this copy of the row has seen it."""
    return list(match.actions.filter(number__lte=match.version))


def record(match: Match) -> Json:
    """The whole match. The log holds each dice seed from the moment that it is revealed."""
    return {
        "format": RECORD_FORMAT,
        "id": match.pk,
        "title": match.title,
        "players": match.names,
        "variant": match.variant,
        "house": match.house,
        "length": match.length,
        "cube": match.cube,
        "head_start": list(match.rules.head_start),
        "status": match.status,
        "score": [match.white_score, match.black_score],
        **snapshot.result(match),
        "actions": [snapshot.action(entry) | {"at": entry.at.isoformat()} for entry in log_of(match)],
    }


def export(match: Match, extension: str | None = None) -> File:
    """`mat` or `json`. By default .mat, where that can express the variant."""
    extension = extension or ("mat" if matfile.can_write(match.rules) else "json")
    name = f"match-{match.pk}-{slugify(str(match))[:80]}.{extension}"
    if extension == "json":
        return File(name, json.dumps(record(match)).encode(), "application/json")
    if not matfile.can_write(match.rules):
        raise Conflict(f"A .mat file cannot express {match.rules.variant.name}. Export it as JSON.")
    tags = {"Site": "Barpoint", "Event": match.title, "EventDate": f"{match.created_at:%Y.%m.%d}"}
    actions = map(codec.engine_action, codec.actions_in_force(log_of(match)))
    tags = {tag: text for tag, text in tags.items() if text}
    by_play = not match.is_finished or match.outcome == Outcome.PLAYED
    result = None if by_play else matfile.StatedResult(match.winner, match.ending)
    content = matfile.write_mat(match.rules, match.names, actions, tags, result=result)
    return File(name, content, "text/plain; charset=utf-8")


def read_transcript(data: bytes) -> matfile.MatchRecord:
    try:
        return matfile.read_mat(data)
    except matfile.MatError as error:
        raise (TooLarge if len(data) > matfile.MAX_BYTES else Refusal)(str(error)) from None


@transaction.atomic
def store_transcript(
    *,
    transcript: matfile.MatchRecord,
    title: str,
    link: str,
    names: tuple[str, str] | None = None,
    owner: str = "",
) -> Match:
    """Keep a transcript as a finished match, for replay and review. Its end is not announced.

    `names` replaces the names of the file's left and right columns.
    """
    left, right = names or transcript.names
    players = Occupant(left), Occupant(right)
    table = build_match(transcript.rules, players, owner=owner, title=title, link=link, turn_seconds=0)
    for action in transcript.actions:
        table.record(action)
    game = table.game
    ending = wording.ending([left, right], game.ending) if game.ending else wording.say("transcript-ends")
    table.finish(Outcome.FORFEIT if transcript.conceded else Outcome.PLAYED, game.winner, ending)
    if transcript.overruled:
        table.replace_result(Outcome.RULING, transcript.winner, wording.say("transcript-overruled"))
    table.match.announced = True
    create([table])
    return table.match


def frames(match: Match) -> list[Json]:
    """Every entry of the log with the position after it, and comings and goings where they happened."""
    log = log_of(match)
    in_force = {entry.number for entry in codec.actions_in_force(log)}
    notes: dict[int, list[str]] = {}
    for remark in match.remarks.filter(kind=Remark.Kind.NOTE):
        notes.setdefault(remark.after_action, []).append(remark.text)
    game = shown = engine.Match.new(match.rules)
    after, game_number = {0: game}, 1
    made: list[Json] = []
    for entry in log:
        if entry.kind == codec.REWIND:
            game = after[entry.data["to"]]
            shown, game_number = _as_shown(game, game), len(game.games) + 1
        elif entry.kind in codec.ENGINE_KINDS:
            before, game = game, engine.apply(game, codec.engine_action(entry))
            after[entry.number] = game
            shown, game_number = _as_shown(before, game), len(before.games) + 1
        made.append(
            {
                "action": snapshot.action(entry),
                "game": game_number,
                "position": snapshot.position(shown),
                "gnubg_id": ids.gnubg_id(shown),
                "xgid": ids.xgid(shown),
                "taken_back": entry.kind in codec.ENGINE_KINDS and entry.number not in in_force,
                "notes": notes.get(entry.number, []),
            }
        )
    return made


def _as_shown(before: engine.Match, after: engine.Match) -> engine.Match:
    """Between games the engine holds one game's board and the next one's cube. A frame shows one game."""
    if len(after.games) > len(before.games):
        return replace(
            after,
            cube=before.cube,
            cube_owner=before.cube_owner,
            crawford=before.crawford,
            state=before.state,
        )
    return (
        replace(after, board=after.rules.variant.start)
        if before.phase is after.phase is Phase.OPENING
        else after
    )

"""A match's record: files in and out, the frames of its replay, and the proof of its dice."""

import json
from typing import NamedTuple

from django.db import transaction
from django.utils.text import slugify

from barpoint.core.errors import Conflict, Refusal, TooLarge

from .. import codec, engine, matfile
from ..codec import Json
from ..engine import ids
from ..live import snapshot
from ..live.store import save
from ..live.table import Outcome, Status, sentence
from ..models import Action, Match, Remark
from .tables import Player, build_match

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
        "status": match.status,
        "score": [match.white_score, match.black_score],
        "winner": match.winner,
        "ending": match.ending,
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
    actions = map(codec.engine_action, codec.standing(log_of(match)))
    content = matfile.write_mat(match.rules, match.names, actions, {k: v for k, v in tags.items() if v})
    return File(name, content, "text/plain; charset=utf-8")


def read_transcript(data: bytes) -> matfile.MatchRecord:
    try:
        return matfile.read_mat(data)
    except matfile.MatError as error:
        raise (TooLarge if len(data) > matfile.MAX_BYTES else Refusal)(str(error)) from None


@transaction.atomic
def store_transcript(*, transcript: matfile.MatchRecord, owner: str, title: str, link: str) -> Match:
    """Keep a transcript as a finished match, for replay and review. Its end is not announced."""
    left, right = transcript.names
    table = build_match(
        transcript.rules,
        (Player(left), Player(right)),
        owner=owner,
        title=title[:200],
        link=link,
        turn_seconds=0,
    )
    for action in transcript.actions:
        table.record(action)
    match, game = table.match, table.game
    match.status, match.outcome, match.winner = Status.FINISHED, Outcome.PLAYED, game.winner
    match.ending = sentence(match.names, game.ending) if game.ending else "The transcript ends here."
    match.ended_at, match.announced = table.now, True
    table.log("end", game.winner, outcome=Outcome.PLAYED.value, text=match.ending)
    save(table)
    return match


def frames(match: Match) -> list[Json]:
    """Every entry of the log with the position after it, and comings and goings where they happened."""
    log = log_of(match)
    standing = {entry.number for entry in codec.standing(log)}
    notes: dict[int, list[str]] = {}
    for number, text in match.remarks.filter(kind=Remark.Kind.NOTE).values_list("after_action", "text"):
        notes.setdefault(number, []).append(text)
    game = engine.Match.new(match.rules)
    after = {0: game}
    shown: list[Json] = []
    for entry in log:
        game_number = len(game.games) + (entry.kind not in ("game", "end", "reveal") or not game.games)
        if entry.kind == codec.REWIND:
            game = after[entry.data["to"]]
        elif entry.kind in codec.ENGINE_KINDS:
            game = after[entry.number] = engine.apply(game, codec.engine_action(entry))
        shown.append(
            {
                "action": snapshot.action(entry),
                "game": game_number,
                "position": snapshot.position(game),
                "gnubg_id": ids.gnubg_id(game),
                "xgid": ids.xgid(game),
                "taken_back": entry.kind in codec.ENGINE_KINDS and entry.number not in standing,
                "notes": notes.get(entry.number, []),
            }
        )
    return shown

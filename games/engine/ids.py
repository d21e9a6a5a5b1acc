"""Positions in the notations that analysis programs paste."""

import base64

from .board import BAR
from .match import Match, Phase


def gnubg_id(match: Match) -> str:
    """Position ID and Match ID. Seat 0 is GNU Backgammon's player 0."""
    dice = sorted(match.dice or (0, 0), reverse=True)
    fields = (
        (match.cube.bit_length() - 1, 4),
        (3 if match.cube_owner is None else match.cube_owner, 2),
        (match.turn, 1),
        (match.crawford, 1),
        (2 if match.actor is None else 1, 3),
        (match.turn if match.actor is None else match.actor, 1),
        (match.phase is Phase.DOUBLED, 1),
        (match.offer.level if match.offer else 0, 2),
        (dice[0], 3),
        (dice[1], 3),
        (match.rules.length, 15),
        (match.score[0], 15),
        (match.score[1], 15),
        (1, 1),  # No Jacoby rule.
    )
    key = 0
    for value, width in reversed(fields):
        key = key << width | value
    return f"{match.board.position_id}:{base64.b64encode(key.to_bytes(9, 'little')).decode()}"


def xgid(match: Match) -> str:
    """eXtreme Gammon's ID, with the player on roll at the bottom."""
    mine, theirs = match.board

    def letter(point: int) -> str:
        if mine[point]:
            return chr(ord("A") + mine[point] - 1)
        return chr(ord("a") + theirs[BAR - point] - 1) if theirs[BAR - point] else "-"

    owner = 0 if match.cube_owner is None else 1 if match.cube_owner == match.turn else -1
    dice = "".join(map(str, sorted(match.dice or (0, 0), reverse=True)))
    fields = (
        "".join(map(letter, range(BAR + 1))),
        match.cube.bit_length() - 1,
        owner,
        1,
        "D" if match.phase is Phase.DOUBLED else dice,
        match.score[match.turn],
        match.score[1 - match.turn],
        int(match.crawford),
        match.rules.length,
        10,
    )
    return "XGID=" + ":".join(map(str, fields))

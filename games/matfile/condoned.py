"""`Illegal play (…)`: a misplay at a real board that stood, given as the position after it.

The brackets hold Snowie's text form, seen by the player who rolls next: twelve fields about the match,
the mover's bar, 24 points with the mover's checkers negative, the other bar, and two dice.
"""

import re

from ..engine import BAR, Board, Illegal, Match

_POSITION = re.compile(r"illegal play\s*\((?:[^;]*;){12}((?:\s*-?\d{1,2};){26})[^()]*\)", re.I)


def read_condoned(match: Match, text: str) -> Board:
    found = _POSITION.fullmatch(text)
    if not found:
        raise Illegal("The transcript marks this play as illegal, and does not give the position after it.")
    counts = [int(count) for count in found[1].split(";")[:-1]]
    mine = {BAR - point: -counts[point] for point in range(1, BAR) if counts[point] < 0}
    theirs = {point: counts[point] for point in range(1, BAR) if counts[point] > 0}
    board = Board.of(mine | {BAR: abs(counts[0])}, theirs | {BAR: abs(counts[BAR])})
    if max(map(sum, board)) > match.rules.variant.checker_count or not any(board.theirs):
        raise Illegal("The position after this illegal play has the wrong number of checkers.")
    return board


def write_condoned(match: Match, board: Board) -> str:
    following = 1 - match.turn
    owner = 0 if match.cube_owner is None else 1 if match.cube_owner == following else -1
    scores = match.score[following], match.score[match.turn]
    about = [
        match.rules.length,
        0,
        1,
        0,
        following,
        "A",
        "B",
        int(match.crawford),
        *scores,
        match.cube,
        owner,
    ]
    points = [board.theirs[point] - board.mine[BAR - point] for point in range(BAR + 1)]
    return f"Illegal play ({';'.join(map(str, [*about, *points, 0, 0]))};)"

"""Writes a match in the layout that GNU Backgammon reads."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..engine import Action, Kind, Match, Phase, Rules, apply
from ..engine.turn import find_play
from .cells import AWARDED, VARIATIONS
from .condoned import write_condoned

MAX_NOTE = 200
"""GNU Backgammon reads lines of up to 1,023 bytes."""

_WIDTH = 34
_WINS = " Wins"
_ANSWERS = {Kind.TAKE: " Takes", Kind.DROP: " Drops"}


def can_write(rules: Rules) -> bool:
    return rules.variant.key in VARIATIONS


class StatedResult(NamedTuple):
    """How a finished match stands, whatever was played."""

    winner: int | None
    note: str = ""


def write_mat(
    rules: Rules,
    names: Sequence[str],
    actions: Iterable[Action],
    tags: Mapping[str, str] | None = None,
    *,
    result: StatedResult | None = None,
) -> bytes:
    left, right = (name_as_written(name) or f"Player {seat}" for seat, name in enumerate(names, 1))
    header = {
        **{tag: _plain(text) for tag, text in (tags or {}).items()},
        "Player 1": left,
        "Player 2": right,
        "Variation": VARIATIONS[rules.variant.key],
        "Crawford": "On" if rules.crawford else "Off",
        **({} if rules.length else {"Jacoby": "Off"}),
        **({"Head start": "{}-{}".format(*rules.head_start)} if any(rules.head_start) else {}),
    }
    lines = ["", f" {rules.length} point match"]
    match = Match.new(rules)
    cells: list[tuple[int, str]] = []

    def close_game(before: Match) -> None:
        scores = f" {f'{left} : {before.score[0]}':<{_WIDTH + 3}} {right} : {before.score[1]}"
        lines.extend(["", f" Game {len(before.games) + 1}", scores, *_rows(cells)])
        cells.clear()

    for action in actions:
        before, match = match, apply(match, action)
        if action.kind is Kind.FORFEIT:
            result, match = result or StatedResult(match.winner), before
        elif action.seat is not None and (cell := _cell(before, action)):
            cells.append((action.seat, cell))
        if len(match.games) > len(before.games):
            if not cells and before.dice:  # Resigned before the first play.
                cells.append((before.turn, _roll(before)))
            winner, points, level, _ = match.games[-1]
            is_over = match.phase is Phase.OVER
            if is_over and not rules.length and level > 1 and action.kind is Kind.PLAY:
                # GNU Backgammon ignores the Jacoby tag: it counts this gammon only if it is resigned.
                header["Last play"] = cells.pop()[1]
            stands = result is None or result.winner == winner
            cells.append((winner, _wins(points, match=is_over and stands and rules.length > 0)))
            close_game(before)
    if result and result.winner is not None and match.phase is not Phase.OVER:
        needed = max(1, rules.length - match.score[result.winner])
        cells.append((result.winner, _wins(needed, match=rules.length > 0)))
    if cells:
        close_game(match)
    if result and (result.winner != match.winner or result.winner is None):
        header["Awarded"] = AWARDED[result.winner]
    if result and result.note:
        header["Result"] = " ".join(re.sub(r'["\[\]]', " ", result.note).split())[:MAX_NOTE]
    return "\n".join([*(f'; [{tag} "{text}"]' for tag, text in header.items()), *lines, ""]).encode()


def name_as_written(name: str) -> str:
    return _plain(name)[:30].strip()


def _wins(points: int, *, match: bool) -> str:
    return f"{_WINS} {points} point{'s' * (points > 1)}{' and the match' * match}"


def _plain(text: str) -> str:
    """Without the marks that the format gives a meaning to."""
    return " ".join(re.sub(r'[:;#,"\[\]()]', " ", text).split())


def _roll(match: Match) -> str:
    assert match.dice
    return f"{max(match.dice)}{min(match.dice)}:"


def _cell(match: Match, action: Action) -> str | None:
    if action.board:
        return f"{_roll(match)} {write_condoned(match, action.board)}"
    if action.kind is Kind.PLAY:
        play = find_play(match, action.steps)
        moves = [f"{step.source}/{step.target}{'*' * step.hit}" for step in (play.steps if play else ())]
        return " ".join([_roll(match), *moves])
    return f" Doubles => {match.cube * 2}" if action.kind is Kind.DOUBLE else _ANSWERS.get(action.kind)


def _rows(cells: list[tuple[int, str]]) -> list[str]:
    rows: list[list[str]] = []
    for seat, text in cells:
        if seat == 0 or not rows or rows[-1][1]:
            rows.append(["", ""])
        rows[-1][seat] = text
    lines = []
    for number, (left, right) in enumerate(rows, 1):
        label = "" if (left or right).startswith(_WINS) else f"{number})"
        # The padding stays: GNU Backgammon misreads a line that ends at "Drops".
        lines.append(f"{label:>4} {left:<{_WIDTH}} {right}")
    return lines

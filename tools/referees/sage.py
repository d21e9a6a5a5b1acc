"""Open Sage (PyPI's bgsage) as a third engine, to referee between our players and GNU Backgammon's."""

import json
from collections.abc import Iterable
from pathlib import Path

from games.engine import BAR, Board, Dice, Play, Result
from games.engine.referee import win_level

from .figures import MeasuringError

LEVEL = "3ply"  # It counts from 1, so this is two rolls ahead.


class Sage:
    """Its cubeless verdicts on ordinary backgammon. They are slow to get, so they are kept in `folder`."""

    def __init__(self, folder: Path) -> None:
        try:
            import bgsage
        except ImportError:
            raise MeasuringError("This needs Open Sage: pip install bgsage") from None
        self._analyzer = bgsage.BgBotAnalyzer(eval_level=LEVEL, cubeful=False, parallel_threads=1)
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"sage-{LEVEL}.jsonl"
        self._path.touch()
        self._verdicts = dict(map(json.loads, self._path.read_text(encoding="utf-8").splitlines()))

    def losses(self, board: Board, dice: Dice, plays: Iterable[Play]) -> dict[Play, float]:
        """The points by which each play falls short of the best, among them and its own choice."""
        equities = {play: self._equity(play) for play in plays}
        best = max(self._best_equity(board, dice), *equities.values())
        return {play: best - equity for play, equity in equities.items()}

    def _best_equity(self, board: Board, dice: Dice) -> float:
        key = f"{board.position_id} {max(dice)}{min(dice)}"
        if key not in self._verdicts:
            best = self._analyzer.checker_play(_points(board), *dice).moves[0].board
            # Judged again by itself, exactly as the players' choices are.
            after = _board(best)
            self._keep(key, self._after(after) if any(after.mine) else win_level(after, 15))
        return float(self._verdicts[key])

    def _equity(self, play: Play) -> float:
        return win_level(play.board, 15) if play.result is Result.WIN else self._after(play.board)

    def _after(self, board: Board) -> float:
        if board.position_id not in self._verdicts:
            self._keep(board.position_id, self._analyzer.post_move_analytics(_points(board)).cubeless_equity)
        return float(self._verdicts[board.position_id])

    def _keep(self, key: str, equity: float) -> None:
        self._verdicts[key] = equity
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps([key, equity]) + "\n")


def _points(board: Board) -> list[int]:
    """Their bar, the mover's points with the opponent's checkers negative, and the mover's bar."""
    mine, theirs = board
    return [theirs[BAR], *(mine[point] - theirs[BAR - point] for point in range(1, BAR)), mine[BAR]]


def _board(points: list[int]) -> Board:
    mine = (0, *(max(count, 0) for count in points[1:]))
    return Board(mine, (0, *(max(-points[BAR - point], 0) for point in range(1, BAR)), points[0]))

"""GNU Backgammon as an opponent and a referee: PyPI's gnubg-nn for plays, the program for the cube."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from bots.stakes import CubeValues
from games.engine import Board, Dice, Match, Play, Result, State, Variant, get_variant
from games.engine.ids import gnubg_id
from games.engine.referee import win_level

from .figures import MeasuringError

_NUMBER = r"([-+]?\d+\.\d+)"


@cache
def _library() -> Any:
    try:
        import gnubg_nn
    except ImportError:
        raise MeasuringError("This needs GNU Backgammon's networks: pip install gnubg-nn==1.1.0a11") from None
    return gnubg_nn


def _sides(board: Board) -> list[list[int]]:
    """As the library reads it, the second side is on roll."""
    return [list(side[1:]) for side in board]


def equity(play: Play, plies: int) -> float:
    """The mover's cubeless points a game after an ordinary play."""
    if play.result is Result.WIN:
        return win_level(play.board, 15)
    win, gammon, backgammon, gammoned, backgammoned = _library().probabilities(_sides(play.board), plies)
    return float(1 - 2 * win - gammon - backgammon + gammoned + backgammoned)


class GnubgPlayer:
    """By default its 0-ply: the best of all legal plays at a glance."""

    def __init__(self, variant: Variant, plies: int = 0) -> None:
        if variant not in map(get_variant, ("standard", "nackgammon", "longgammon")):
            raise MeasuringError(f"GNU Backgammon cannot play {variant.name} here.")
        _library()
        self.variant, self.plies = variant, plies

    def choose_play(self, board: Board, dice: Dice, state: State = None) -> Play | None:
        plays = {play.board: play for play in self.variant.legal_plays(board, dice)}
        if len(plays) < 2:
            return next(iter(plays.values()), None)
        _, key = _library().best_move(_sides(board.flipped()), *dice, n=self.plies, b=1)
        return plays[Board(*((0, *side) for side in _library().board_from_position_key(key)))]


def _run(commands: Iterable[str]) -> str:
    program = shutil.which("gnubg") or shutil.which("gnubg", path="/usr/games")
    if not program:
        raise MeasuringError("This needs the program GNU Backgammon: install the package gnubg.")
    return subprocess.run(
        [program, "--tty", "--quiet", "--no-rc"],
        input="\n".join(["set threads 1", "set display off", *commands, ""]),
        env=os.environ | {"LC_ALL": "C", "LANGUAGE": "en"},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    ).stdout


def cube_values(matches: Sequence[Match]) -> list[CubeValues]:
    """Its 2-ply view, in points, of matches in which the player on roll may double."""
    commands = ["set evaluation sameasanalysis off", "set evaluation cubedecision evaluation plies 2"]
    commands += ["set output mwc off", "set output digits 4"]
    commands += [f"set player {player} human" for player in (0, 1)]
    for match in matches:
        position, situation = gnubg_id(match).split(":")
        commands += [f"set matchid {situation}", f"set board {position}", "hint"]
    cubes = _cubes_in(_run(commands))
    if len(cubes) != len(matches):
        raise MeasuringError(f"GNU Backgammon judged {len(cubes)} of {len(matches)} cube decisions.")
    return cubes


def _cubes_in(output: str) -> list[CubeValues]:
    columns = [
        [float(value) for value in re.findall(rf"^\d\. {label}\s+{_NUMBER}", output, re.MULTILINE)]
        for label in ("No (?:re)?double", "(?:Red|D)ouble, take", "(?:Red|D)ouble, pass")
    ]
    return [CubeValues(*values) for values in zip(*columns, strict=True)]


class Analysis(NamedTuple):
    """Its 2-ply view of a transcript. Games count from 0, and positions are IDs with the mover on roll."""

    error_rates: tuple[float, float]
    """For the left and right columns, in thousandths of a point a decision."""
    play_errors: dict[tuple[int, str], float]
    cubes: dict[tuple[int, str], CubeValues]


def analyse(transcript: Path, cache: Path) -> Analysis:
    """This is slow, so its report is kept in the folder `cache`."""
    kept = cache / f"gnubg-2ply-{sha256(transcript.read_bytes()).hexdigest()[:16]}.txt"
    report = kept.read_text(encoding="utf-8") if kept.exists() else _report(transcript)
    summary, *games = re.split(r"^The score \(after", report, flags=re.MULTILINE)
    rates = re.findall(rf"^Error rate mEMG \(MWC\)\s+{_NUMBER}\s+\(.*?\)\s+{_NUMBER}", summary, re.MULTILINE)
    if not rates:
        raise MeasuringError(f"GNU Backgammon gave no error rates for {transcript}.")
    cache.mkdir(parents=True, exist_ok=True)
    kept.write_text(report, encoding="utf-8")
    # Checker play, cube and overall come in that order.
    analysis = Analysis((abs(float(rates[-1][0])), abs(float(rates[-1][1]))), {}, {})
    for game, text in enumerate(games):
        for turn in text.split("Position ID: ")[1:]:
            key = game, turn.split()[0]
            if played := re.search(
                rf"^\* +\d+\. .*Eq\.: +{_NUMBER}(?: \( *{_NUMBER}\))?", turn, re.MULTILINE
            ):
                analysis.play_errors[key] = abs(float(played[2] or 0))
            for cube in _cubes_in(turn):
                analysis.cubes.setdefault(key, cube)
    return analysis


def _report(transcript: Path) -> str:
    """The match's statistics, then each game turn by turn."""
    with TemporaryDirectory() as folder:
        summary = _run(
            [
                "set analysis chequerplay evaluation plies 2",
                "set analysis cubedecision evaluation plies 2",
                "set analysis luck off",
                "set output mwc off",
                f'import mat "{transcript}"',
                "analyse match",
                "show statistics match",
                f'export match text "{folder}/game.txt"',
            ]
        )
        games = (
            path.read_text(encoding="utf-8", errors="replace") for path in sorted(Path(folder).iterdir())
        )
        return "\n".join([summary, *games])

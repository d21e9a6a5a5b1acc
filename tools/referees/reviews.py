"""Our reviews of real transcripts, before and after Expert's check, beside GNU Backgammon's 2-ply."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from time import process_time
from typing import NamedTuple

from bots.grades import grade
from bots.review import Review, check_review, quick_review
from games.engine import Action, EngineError, Kind, Match, Rules, apply
from games.matfile import read_mat

from . import gnubg
from .figures import MeasuringError


class Pass(NamedTuple):
    """The quick review of one transcript, or the checked one."""

    error_rates: list[float]
    errors: list[tuple[float, float]]
    """Ours and GNU Backgammon's, for each decision that it judged."""
    seconds: float
    """Of processor time, for this pass alone."""


class Comparison(NamedTuple):
    name: str
    length: int
    quick: Pass
    checked: Pass
    their_error_rates: tuple[float, float]


def disputed_blunders(errors: Sequence[tuple[float, float]]) -> tuple[int, int]:
    """How many blunders the first judge marks, and how many of those the second leaves with no mark."""
    second_opinions = [grade(second) for first, second in errors if grade(first) == "blunder"]
    return len(second_opinions), second_opinions.count(None)


def compare_reviews(folder: Path, transcripts: int, cache: Path) -> Iterator[Comparison]:
    paths = sorted(folder.glob("*.mat"))[:transcripts]
    if not paths:
        raise MeasuringError(f"There are no .mat files in {folder}.")
    for path in paths:
        try:
            record = read_mat(path.read_bytes())
        except (EngineError, ValueError) as error:
            raise MeasuringError(f"{path}: {error}") from error
        analysis = gnubg.analyse(path, cache)
        theirs = dict(_their_errors(record.rules, record.actions, analysis))
        started = process_time()
        quick = quick_review(record.rules, record.actions)
        halfway = process_time()
        checked = check_review(record.rules, record.actions, quick)
        passes = _pass(quick, theirs, halfway - started), _pass(checked, theirs, process_time() - halfway)
        yield Comparison(path.name, record.rules.length, *passes, analysis.error_rates)


def _pass(review: Review, theirs: dict[int, float], seconds: float) -> Pass:
    ours = {decision["index"]: decision["error"] for decision in review["decisions"]}
    errors = [(ours.get(index, 0), error) for index, error in theirs.items()]
    return Pass([seat["error_rate"] for seat in review["seats"]], errors, seconds)


def _their_errors(
    rules: Rules, actions: Sequence[Action], analysis: gnubg.Analysis
) -> Iterator[tuple[int, float]]:
    """By the index of the action."""
    match = Match.new(rules)
    for index, action in enumerate(actions):
        key = len(match.games), match.board.position_id
        if action.kind is Kind.PLAY and key in analysis.play_errors and len(match.legal_plays()) > 1:
            yield index, analysis.play_errors[key]
        elif (
            action.kind in (Kind.ROLL, Kind.DOUBLE, Kind.TAKE, Kind.DROP)
            and len(match.choices) > 1
            and key in analysis.cubes
        ):
            yield index, analysis.cubes[key].error(action.kind)
        match = apply(match, action)

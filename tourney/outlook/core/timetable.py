"""When a trial's matches are played. Each waits for its players, for its round or stage, and for a board."""

import heapq
import math
import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from statistics import harmonic_mean
from typing import NamedTuple

from ...formats.values import STAND_IN, Side
from .pace import EVENING_SPREAD, SAVED_BY_A_COMPUTER
from .trial import Imagined, Played, Rehearsal
from .values import Game, InPlay, Situation


@dataclass(slots=True, eq=False)
class Step:
    """A match, or with no players the pause after a round."""

    minutes: float
    players: tuple[int, ...] = ()
    has_table: bool = False
    waits_for: int = 0
    ready_at: float = 0
    followers: list["Step"] = field(default_factory=list)

    def follow(self, steps: Iterable["Step | None"]) -> "Step":
        for step in steps:
            if step:
                step.followers.append(self)
                self.waits_for += 1
        return self


class Timetable(NamedTuple):
    end: float
    #: When each player's next match starts, unless they are at a table.
    next_match: dict[int, float]


def timetable(rehearsal: Rehearsal, trial: dict[int, Played], dice: random.Random) -> Timetable:
    steps, boards = _steps(rehearsal, trial, dice), rehearsal.situation.boards
    at_tables = sum(step.has_table for step in steps)
    free_boards = [0.0] * max(boards, at_tables) if boards else None
    # Those at a table go first; then whoever has waited longest, as at the desk.
    queue = [(-1.0 if s.has_table else 0.0, number, s) for number, s in enumerate(steps) if not s.waits_for]
    heapq.heapify(queue)
    end, number = 0.0, len(steps)
    starts: dict[int, float] = {}
    while queue:
        step = heapq.heappop(queue)[2]
        start = step.ready_at
        if free_boards and step.players:
            start = max(start, free_boards[0])
            heapq.heapreplace(free_boards, start + step.minutes)
        over = start + step.minutes
        for player in step.players:
            end = max(end, over)
            starts.setdefault(player, start)
        for follower in step.followers:
            follower.ready_at = max(follower.ready_at, over)
            follower.waits_for -= 1
            if not follower.waits_for:
                number += 1
                heapq.heappush(queue, (follower.ready_at, number, follower))
    playing = {player for step in steps if step.has_table for player in step.players}
    return Timetable(end, {player: start for player, start in starts.items() if player not in playing})


def _steps(rehearsal: Rehearsal, trial: dict[int, Played], dice: random.Random) -> list[Step]:
    situation = rehearsal.situation
    evening = math.exp(dice.gauss(0, EVENING_SPREAD))
    steps: list[Step] = []
    latest: dict[int, Step] = {}

    def step_for(stage: int, match: Imagined) -> Step:
        in_play = situation.in_play.get((stage, match.node))
        minutes = _minutes(situation, stage, match, in_play, dice.random()) * evening
        players = (match.first,) if match.second == STAND_IN else (match.first, match.second)
        step = Step(minutes, players, in_play is not None).follow(map(latest.get, players))
        latest.update(dict.fromkeys(players, step))
        steps.append(step)
        return step

    # A match that has a table is its players' next, whatever its stage or round.
    seated = {
        (stage, match.node): step_for(stage, match)
        for stage, played in trial.items()
        for match in played.referee.matches
        if (stage, match.node) in situation.in_play
    }
    last_pause: dict[int | None, Step | None] = {}
    for record in rehearsal.records:
        pause = last_pause.get(record.source) if record.places else None
        for matches in _rounds(trial[record.id], together=record.format.waits_for_rounds(record.state)):
            played = [
                seated.get((record.id, m.node)) or step_for(record.id, m).follow([pause]) for m in matches
            ]
            pause = Step(situation.pace.minutes_between_rounds).follow([pause, *played])
            steps.append(pause)
        last_pause[record.id] = pause
    return steps


def _rounds(played: Played, *, together: bool) -> list[list[Imagined]]:
    """The batches that wait for each other. Play-offs for a place come after the rest."""
    matches = played.referee.matches
    if together:
        matches = sorted(matches, key=lambda match: (match.node.side is Side.TIE_BREAK, match.node.round))
    batches = groupby(
        matches, key=lambda match: (match.node.side is Side.TIE_BREAK, together and match.node.round)
    )
    return [list(batch) for _, batch in batches]


def _minutes(situation: Situation, stage: int, match: Imagined, in_play: InPlay | None, luck: float) -> float:
    share = 1.0
    if situation.computers:
        share -= SAVED_BY_A_COMPUTER * len(situation.computers.intersection(match[1:3]))
    so_far = in_play.minutes if in_play else 0
    if in_play and any(in_play.scores):
        # The score says more than the clock, and the match ends with the leader's last point.
        needs = [max(match.points - score, 1) for score in in_play.scores]
        minutes = share * situation.pace.minutes(harmonic_mean(needs), luck)
    else:
        minutes = share * situation.pace.minutes(match.points, luck, after=so_far / share)
    most = situation.games.get(stage, _UNTIMED).most_minutes
    return minutes if most is None else min(minutes, max(most - so_far, 0))


_UNTIMED = Game()

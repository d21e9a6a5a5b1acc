"""How long an event would take before anybody has entered it, and which match lengths fit a closing time."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ...formats import FormatError, Player
from ...formats.stages import EventRecord, StageRecord
from ...formats.values import Presence
from .simulation import forecast
from .values import Range, Situation

CPU_SECONDS_EACH = 0.15
OFFERED = 3
LONGEST = 25


class Option(NamedTuple):
    match_points: str
    minutes: Range


def unentered(stages: Sequence[StageRecord], field: int) -> EventRecord:
    players = [Player(number) for number in range(1, field + 1)]
    first = replace(stages[0], state=replace(stages[0].state, players=players), closed=True)
    return EventRecord([first, *stages[1:]], {player.id: Presence.ACTIVE for player in players})


def plan(situation: Situation, minutes: float | None) -> tuple[Range, list[Option]]:
    """The time that it takes, and the first stage's longest matches that fit `minutes` nine times in ten."""
    first, *later = situation.event.stages

    @cache
    def time_with(points: tuple[int, ...]) -> Range:
        changed = replace(
            first, state=replace(first.state, settings=replace(first.state.settings, points=points))
        )
        event = replace(situation.event, stages=[changed, *later])
        return forecast(
            replace(situation, event=event), seconds=CPU_SECONDS_EACH, time_only=True
        ).minutes_left

    lengths = _usual_lengths(first) if minutes else []
    fitting = bisect_right(lengths, minutes or 0, key=lambda length: time_with(length[1]).p90)
    longest = reversed(lengths[max(fitting - OFFERED, 0) : fitting])
    options = [Option(text, time_with(points)) for text, points in longest]
    return time_with(first.state.settings.points), [o for o in options if o.minutes.p90 <= (minutes or 0)]


def _usual_lengths(stage: StageRecord) -> list[tuple[str, tuple[int, ...]]]:
    """Odd lengths, shortest first, with and without a longer final, as far as the format takes them."""
    found = []
    for length in range(1, LONGEST + 1, 2):
        for text in (str(length), f"{length}-{length + 2}"):
            try:
                found.append((text, stage.format.parse_points(text)))
            except FormatError:
                continue
    return found

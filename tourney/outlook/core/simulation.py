"""Plays the rest of an event many times."""

import random
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from statistics import median, quantiles

from ...formats.event_places import event_standings
from ...formats.stages import Progress, ReconciledStages, reconcile_event
from ...formats.values import Presence
from .exact import exact_chances
from .proofs import verdicts
from .timetable import timetable
from .trial import Rehearsal
from .values import Forecast, Range, Situation, Verdict

CPU_SECONDS = 0.9
#: With these, a chance is within 1.3 points 19 times in 20.
MOST_TRIALS = 6000
#: Trials that also work out a timetable, which is dearer. They get 30% of the time if chances need trials.
MOST_TIMED_TRIALS = 300
FEWEST_TRIALS = 3
#: So small a field gets twice the time: its chances are large, and so are their errors.
SMALL_FIELD = 8


def forecast(situation: Situation, *, seconds: float = CPU_SECONDS, time_only: bool = False) -> Forecast:
    """Each trial has the same dice every time, so that chances hardly move while the event stands still."""
    started = time.thread_time()
    reconciled = reconcile_event(replace(situation.event, auto=False))
    nobody = dict.fromkeys(situation.event.presences, 0.0)
    if situation.cancelled:
        return Forecast(nobody, Range(0, 0, 0))
    if all(stage.record.progress is Progress.FINISHED for stage in reconciled.values()):
        return Forecast(nobody | _final_shares(reconciled, situation), Range(0, 0, 0))
    dice = random.Random()
    rehearsal = Rehearsal(situation, reconciled, dice)
    known, proved = {} if time_only else _known_chances(rehearsal), verdicts(rehearsal)
    wins: defaultdict[int, float] = defaultdict(float)
    ends: list[float] = []
    waits: defaultdict[int, list[float]] = defaultdict(list)
    trials = 0
    seconds *= 2 if len(nobody) <= SMALL_FIELD and not time_only else 1
    while trials < MOST_TRIALS:
        spent = (time.thread_time() - started) / seconds
        has_time = trials < FEWEST_TRIALS or spent < (1 if known is not None else 0.3)
        is_timed = has_time and trials < MOST_TIMED_TRIALS
        if not is_timed and (known is not None or spent >= 1):
            break
        dice.seed(trials)
        trial = rehearsal.play(whole=is_timed)
        trials += 1
        if known is None:
            champions = rehearsal.champions(trial)
            for champion in champions:
                wins[champion] += 1 / len(champions)
        if is_timed:
            end, next_match = timetable(rehearsal, trial, dice)
            ends.append(end)
            for entrant, minutes in next_match.items():
                waits[entrant].append(minutes)
    deciles = quantiles(ends, n=10, method="inclusive")
    return Forecast(
        nobody | ({entrant: won / trials for entrant, won in wins.items()} if known is None else known),
        Range(deciles[0], deciles[4], deciles[8]),
        trials,
        exact=known is not None,
        verdicts=proved,
        next_match={entrant: median(times) for entrant, times in waits.items() if 2 * len(times) > len(ends)},
        long_shots=sorted(_contenders(rehearsal, proved) - wins.keys()) if known is None else [],
    )


def _contenders(rehearsal: Rehearsal, proved: Mapping[int, Verdict]) -> set[int]:
    playing = {
        entrant for record in rehearsal.title_path for entrant in rehearsal.reconciled[record.id].still_in
    }
    through = {entrant for entrant, verdict in proved.items() if verdict.qualified}
    return (playing - proved.keys()) | through


def _known_chances(rehearsal: Rehearsal) -> dict[int, float] | None:
    situation, last = rehearsal.situation, rehearsal.reconciled[rehearsal.title_path[-1].id]
    if last.record.progress is Progress.FINISHED:
        return _final_shares(rehearsal.reconciled, situation)
    active = [
        entrant for entrant, presence in situation.event.presences.items() if presence is Presence.ACTIVE
    ]
    if situation.shuffled and not situation.ratings:
        return dict.fromkeys(active, 1 / max(len(active), 1))
    return exact_chances(last, rehearsal.odds[last.record.id])


def _final_shares(reconciled: ReconciledStages, situation: Situation) -> dict[int, float]:
    first = [row.entrant for row in event_standings(reconciled) if row.place == 1]
    first = [entrant for entrant in first if situation.event.presences[entrant] is not Presence.DISQUALIFIED]
    return {entrant: 1 / len(first) for entrant in first}

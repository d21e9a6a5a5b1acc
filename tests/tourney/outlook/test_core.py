"""Chances, times and proofs, from plain values."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from tests.tourney.outlook.imagined import event_of, is_over, played, ready, stage, with_result, without
from tourney.formats import Format
from tourney.formats.event_places import event_standings
from tourney.formats.prizes import chance_to_win
from tourney.formats.stages import reconcile_event
from tourney.formats.values import Status
from tourney.outlook.core import simulation
from tourney.outlook.core.odds import Odds, chance_at_score
from tourney.outlook.core.pace import REAL_BOARDS
from tourney.outlook.core.proofs import verdicts
from tourney.outlook.core.simulation import forecast
from tourney.outlook.core.trial import DiceReferee, Rehearsal
from tourney.outlook.core.values import Game, InPlay, Situation

RATINGS = dict(enumerate((1900, 1750, 1700, 1600, 1500, 1450, 1300, 1100), start=1))
BRACKETS = {
    "knockout": (11, stage(1, third_place=True)),
    "double": (7, stage(1, "double-elimination")),
    "consolation": (11, stage(1), stage(2, takes="losers", losers="first-match")),
    "progressive": (13, stage(1, points="3-5"), stage(2, takes="losers")),
    "groups": (9, stage(1, "round-robin", groups=2, meetings=2)),
}
SWISSES = {
    "swiss": (11, stage(1, "swiss")),
    "true": (9, stage(1, "true-swiss", rounds=4, tie_breaks=True)),
    "lives": (10, stage(1, "elimination-swiss", lives=2)),
    "playoff": (10, stage(1, "true-swiss", rounds=3), stage(2, takes="places", places="1-4")),
    "survivors": (10, stage(1, "elimination-swiss", lives=2), stage(2, takes="places", places="1-4")),
}


def rehearsal_of(event, seed=0, **known):
    return Rehearsal(Situation(event, REAL_BOARDS, **known), reconcile_event(event), random.Random(seed))


def champions(event):
    return {row.entrant for row in event_standings(reconcile_event(event)) if row.place == 1}


def by_arithmetic(event, ratings):
    """Every way in which the event can go, through `reconcile_event`."""
    if is_over(event):
        return Counter({entrant: 1 / len(champions(event)) for entrant in champions(event)})
    key, pairing = ready(event)[0]
    first_wins = chance_to_win(ratings[pairing.first], ratings[pairing.second], pairing.points)
    chances = Counter()
    for winner, share in zip(pairing.seats, (first_wins, 1 - first_wins), strict=True):
        for entrant, chance in by_arithmetic(with_result(event, key, pairing, winner), ratings).items():
            chances[entrant] += share * chance
    return chances


def replayed(event, trial):
    """Enter a trial's results as the event calls its matches. It must call just those."""
    results = {(key, match.node): match for key, stage in trial.items() for match in stage.referee.matches}
    scores = {
        (key, pairing.node): pairing.scores
        for key, stage in trial.items()
        for pairing in stage.ending.pairings
    }
    while due := ready(event):
        key, pairing = due[0]
        match = results.pop((key, pairing.node))
        assert (match.first, match.second, match.points) == (*pairing.seats, pairing.points)
        event = with_result(event, key, pairing, match.winner, scores.get((key, pairing.node)))
    assert is_over(event) and not results
    return event


@pytest.mark.parametrize(("shape", "so_far"), list(product(BRACKETS, (0, 4, 9))))
def test_a_trial_plays_just_the_matches_that_the_event_would(shape, so_far):
    event = played(event_of(*BRACKETS[shape]), so_far)
    event = without(event, 2) if so_far == 4 else event
    rehearsal = rehearsal_of(event, so_far)
    trial = rehearsal.play(whole=True)
    assert set(rehearsal.champions(trial)) == champions(replayed(event, trial))


def test_a_trial_sends_on_whom_the_groups_would():
    event = event_of(
        12, stage(1, "round-robin", groups=3, points="25"), stage(2, takes="places", places="1-2")
    )
    for seed in range(3):  # Long matches with scores, so that no tie is left to lots.
        rehearsal = rehearsal_of(event, seed)
        trial = rehearsal.play(whole=True)
        assert set(rehearsal.champions(trial)) == champions(replayed(event, trial))


@pytest.mark.parametrize("shape", SWISSES)
def test_a_swiss_trial_is_about_as_long_as_the_real_thing(shape):
    event = played(event_of(*SWISSES[shape]), 3)
    endings = [played(event, seed=seed) for seed in range(8)]
    real = [
        sum(f.status is Status.FINISHED for s in end.stages for f in s.state.pairings) - 3 for end in endings
    ]
    rehearsal = rehearsal_of(event)
    imagined = [sum(len(s.referee.matches) for s in rehearsal.play(whole=True).values()) for _ in range(100)]
    assert sum(imagined) / 100 == pytest.approx(sum(real) / 8, rel=0.15)


@pytest.mark.parametrize("shape", ["double", "groups", "true"])
def test_a_format_without_a_quick_way_is_played_through_its_plans(shape):
    event = played(event_of(*(BRACKETS | SWISSES)[shape]), 2)
    (record,) = event.stages
    referee = DiceReferee(Odds(Situation(event, REAL_BOARDS), record), random.Random(1), scored=False)
    ending = Format.play_on(record.format, record.state, referee)
    fewest, most = record.format.match_count(len(event.presences), record.state.settings)
    assert ending.plan.finished and fewest <= len(referee.matches) + 2 <= most


@pytest.mark.parametrize(("field", "so_far"), [(8, 0), (8, 3), (6, 1)])
def test_a_knockouts_chances_are_exact(field, so_far):
    event = played(event_of(field, stage(1, points="5-7-9")), so_far)
    event = without(event, 1) if field == 6 else event
    found, expected = forecast(Situation(event, REAL_BOARDS, RATINGS)), by_arithmetic(event, RATINGS)
    assert found.exact and found.chances == pytest.approx({e: expected[e] for e in event.presences})


def test_trials_come_within_two_points_of_arithmetic_in_a_knockout_of_eight(monkeypatch):
    monkeypatch.setattr(simulation, "exact_chances", lambda stage, odds: None)
    event = event_of(8, stage(1, points="7"))
    found = forecast(Situation(event, REAL_BOARDS, RATINGS), seconds=60)
    assert not found.exact and found.chances == pytest.approx(by_arithmetic(event, RATINGS), abs=0.02)


@pytest.mark.parametrize(("format", "field"), [("double-elimination", 4), ("round-robin", 3), ("swiss", 4)])
def test_other_formats_come_within_two_points_too(format, field):
    event = played(event_of(field, stage(1, format)), 1)
    found, expected = (
        forecast(Situation(event, REAL_BOARDS, RATINGS), seconds=60),
        by_arithmetic(event, RATINGS),
    )
    assert found.chances == pytest.approx({e: expected[e] for e in event.presences}, abs=0.02)


def test_a_score_counts_as_the_published_match_equities_do():
    def leader(mine, theirs, **more):
        return chance_at_score(1500, 1500, 7, InPlay(0, (7 - mine, 7 - theirs), **more), Game())

    assert [leader(1, 2), leader(2, 4), leader(3, 5)] == pytest.approx([0.677, 0.669, 0.648], abs=0.02)
    assert leader(1, 2, after_crawford=True) == pytest.approx(0.5, abs=0.02)
    assert chance_at_score(1700, 1500, 7, InPlay(), Game()) == chance_to_win(1700, 1500, 7)


def test_a_large_field_uses_fewer_trials():
    found = forecast(Situation(event_of(128, stage(1, "double-elimination")), REAL_BOARDS), seconds=0.05)
    assert found.trials < simulation.MOST_TRIALS / 10 and sum(found.chances.values()) == pytest.approx(1)


def test_whoever_is_still_in_has_won_a_trial_or_is_a_long_shot():
    event = played(event_of(32, stage(1, "double-elimination")), 30)
    found = forecast(Situation(event, REAL_BOARDS), seconds=0.001)
    winners = {entrant for entrant, chance in found.chances.items() if chance}
    assert found.long_shots and not winners.intersection(found.long_shots)
    assert winners.union(found.long_shots) == reconcile_event(event)[1].still_in < set(event.presences)


def test_chances_do_not_depend_on_how_many_trials_there_was_time_to_timetable(monkeypatch):
    situation = Situation(event_of(8, stage(1, "double-elimination")), REAL_BOARDS, RATINGS)
    monkeypatch.setattr(simulation, "MOST_TRIALS", 60)
    all_timed = forecast(situation, seconds=60).chances
    monkeypatch.setattr(simulation, "MOST_TIMED_TRIALS", 5)
    assert forecast(situation, seconds=60).chances == all_timed


# Time.


def minutes(event, **known):
    return forecast(Situation(event, REAL_BOARDS, **known), seconds=60, time_only=True).minutes_left


def test_times_agree_with_what_directors_know():
    times = [REAL_BOARDS.minutes(7, (n + 0.5) / 1000) for n in range(1000)]
    assert sum(times) / 1000 == pytest.approx(77, abs=0.5) and times[980] == pytest.approx(105, abs=1)
    quick, usual, slow = minutes(event_of(16, stage(1, points="7")))
    assert 4 * 60 < quick < 4 * 77 < usual < 6 * 60 and usual < slow


def test_few_boards_later_stages_and_waiting_for_rounds_each_take_longer():
    knockout = event_of(16, stage(1))
    assert minutes(knockout, boards=1).p50 == pytest.approx(15 * 55, rel=0.03)
    assert minutes(event_of(16, stage(1), stage(2, takes="losers"))).p50 > minutes(knockout).p50 + 55
    assert minutes(event_of(16, stage(1, "swiss"))).p50 > minutes(knockout).p50 + 15
    groups = stage(1, "round-robin", groups=4)
    both = minutes(event_of(16, groups, stage(2, takes="places", places="1-2"))).p50
    assert both == pytest.approx(
        minutes(event_of(16, groups)).p50 + minutes(event_of(8, stage(1))).p50, rel=0.05
    )


def test_time_spent_at_a_table_counts_and_a_waiting_player_is_told_when():
    event = event_of(3, stage(1))
    ((key, pairing),) = ready(event)
    fresh, late, overdue = (
        forecast(Situation(event, REAL_BOARDS, in_play={(key, pairing.node): InPlay(so_far)}))
        for so_far in (0, 40, 900)
    )
    assert fresh.next_match.keys() == {1} and fresh.next_match[1] == pytest.approx(55, abs=4)
    assert late.next_match[1] == pytest.approx(15, abs=4) and 0 < overdue.next_match[1] < 15


def test_the_pace_moves_towards_a_clubs_own_and_ignores_results_typed_in_at_once():
    assert REAL_BOARDS.taught_by([(5, 0.1)] * 50) == REAL_BOARDS
    assert REAL_BOARDS.taught_by([(5, 35)] * 10).minutes_a_point == pytest.approx(9)
    assert REAL_BOARDS.taught_by([(5, 35)] * 190).minutes_a_point == pytest.approx(7.2)


# Proofs.


@pytest.mark.parametrize(
    "first",
    [
        stage(1, "round-robin", groups=2),
        stage(1, "true-swiss", rounds=4),
        stage(1, "swiss"),
        stage(1, "elimination-swiss", lives=2),
    ],
    ids=lambda record: record.format.key,
)
def test_no_verdict_is_ever_overturned(first):
    given = Counter()
    for seed in range(8):
        event, said = event_of(10, first, stage(2, takes="places", places="1-3")), set()
        event = replace(event, stages=[replace(record, seed=seed) for record in event.stages])
        while not event.stages[1].closed:
            said |= {
                (entrant, verdict.qualified) for entrant, verdict in verdicts(rehearsal_of(event)).items()
            }
            event = played(event, 1, seed)
        through = {player.id for player in event.stages[1].state.players}
        assert all((entrant in through) == qualified for entrant, qualified in said)
        given.update(qualified for _, qualified in said)
    assert given[False]


def test_a_verdict_waits_until_it_is_proved():
    event = event_of(4, stage(1, "round-robin"), stage(2, takes="places", places="1"))
    for winners in ((1, 2), (1, 4)):  # 1 beats 4 and 3; 2 beats 3, and loses to 4.
        assert verdicts(rehearsal_of(event)).get(1) is None
        for key, pairing in ready(event):
            event = with_result(event, key, pairing, next(seat for seat in winners if seat in pairing.seats))
    assert {e: v.qualified for e, v in verdicts(rehearsal_of(event)).items()} == {3: False}
    key, last = next(due for due in ready(event) if 1 in due[1].seats)
    assert verdicts(rehearsal_of(with_result(event, key, last, 1)))[1].qualified

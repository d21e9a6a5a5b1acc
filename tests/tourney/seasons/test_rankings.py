import copy

from hypothesis import given
from hypothesis import strategies as st

from tourney.seasons.rankings import MatchResult, Rankings


def rungs_after(size, winner, loser):
    rankings = Rankings(rungs=list(range(1, size + 1)))
    rankings.apply(MatchResult(winner, loser, 5))
    return rankings.rungs


def test_the_winner_climbs_halfway_and_those_passed_drop_one():
    assert rungs_after(50, 50, 1) == [*range(1, 25), 50, *range(25, 50)]
    assert rungs_after(3, 2, 1) == [2, 1, 3]
    assert rungs_after(3, 1, 3) == [1, 2, 3]


def test_a_first_win_gives_the_bottom_rung_before_it_is_applied():
    assert rungs_after(4, 9, 1) == [1, 2, 9, 3, 4]
    assert rungs_after(2, 9, 8) == [1, 2, 9]


results = st.builds(MatchResult, st.integers(1, 6), st.integers(1, 6), st.integers(1, 11), st.booleans())


@given(st.lists(results.filter(lambda result: result.winner != result.loser), max_size=20))
def test_undoing_results_retraces_every_state_exactly(played):
    rankings = Rankings()
    steps = [(copy.deepcopy(rankings), result, rankings.apply(result)) for result in played]
    for state, result, before in reversed(steps):
        rankings.undo(result, before)
        assert rankings == state

"""Pacing, boards and results in a room."""

import pytest

from barpoint.core.errors import Conflict, Forbidden, Refusal
from tourney.events import adjudication, running
from tourney.events.results import reports
from tourney.events.stages import rounds


def report(night, by, result, **options):
    winner = night[result.split(">")[0]].pk
    reports.report(pairing=night.pairing(result), entrant=night[by], winner=winner, **options)


@pytest.mark.parametrize(("format", "opponent"), [("swiss", "C"), ("single-elimination", "D")])
def test_a_director_adjusts_the_first_round_before_anyone_is_called(club, format, opponent):
    night = club.start(format, "ABCD", pacing="director")
    assert night.listed() == []
    with pytest.raises(Conflict, match="to be released"):
        night.do(running.enter_result, pairing=night.pairing(f"A-{opponent}"), winner=night["A"].pk)
    night.do(rounds.swap, first=night["B"].pk, second=night[opponent].pk)
    night.do(rounds.release)
    assert night.listed() == ["A-B", "C-D"]
    with pytest.raises(Conflict, match="No round is waiting"):
        night.do(rounds.release)


def test_a_swap_that_makes_a_rematch_marks_it(club):
    night = club.start("true-swiss", "ABCD", rounds=2, pacing="director")
    night.do(rounds.release)
    night.results("A>C", "B>D")
    night.do(rounds.swap, first=night["B"].pk, second=night["C"].pk)
    assert night.listed("waiting", rematch=True) == ["A-C", "B-D"]


def test_a_knockout_match_is_called_as_soon_as_its_players_are_known(club):
    night = club.start("single-elimination", "ABCDEFGH", match_points="3-5", third_place=True)
    night.results("A>H", "D>E")
    assert night.listed() == ["A-D", "B-G", "C-F"]
    night.results("A>D", "B>G", "C>F", "B>C")
    assert [(str(pairing), pairing.label, pairing.points) for pairing in night.ready()] == [
        ("D v C", "Third place", 3),
        ("A v B", "Final", 5),
    ]


def test_pairings_queue_for_boards_and_the_longest_waiting_goes_first(club):
    night = club.start("single-elimination", "ABCDEFGH", boards=2)

    def tables():
        return {str(pairing): pairing.table for pairing in night.ready()}

    assert tables() == {"A v H": 1, "D v E": 2, "B v G": None, "C v F": None}
    club.clock.advance(60)
    night.results("D>E", "A>H")
    assert tables() == {"B v G": 2, "C v F": 1, "A v D": None}


def test_a_true_swiss_plays_more_rounds_than_there_are_opponents(club):
    night = club.start("true-swiss", "AB", rounds=3)
    night.results("A>B", "B>A", "A>B")
    assert (night.listed("finished", rematch=True), night.champions()) == (["A-B", "A-B"], ["A"])


def test_a_swiss_with_nobody_undefeated_is_shared_by_those_with_most_wins(club):
    night = club.start("swiss", "ABCD")
    night.results("A>C", "B>D", "C>D")
    night.do(running.enter_result, pairing=night.pairing("A-B"), winner=None)
    assert night.column("place") == {"A": 1, "B": 1, "C": 1, "D": 4}
    assert night.status == "finished"


@pytest.mark.parametrize(
    ("scores", "cause"), [((1, 3), "higher score"), ((2, 2), "higher score"), ((4, 3), "cannot have 3")]
)
def test_a_score_must_fit_the_winner_and_the_length(club, scores, cause):
    with pytest.raises(Refusal, match=cause):
        club.start("swiss", "AB").results("A>B", scores=scores)


def test_a_reported_result_counts_once_the_opponent_confirms_it(club):
    night = club.start("single-elimination", "ABCD")
    report(night, "A", "A>D", scores=(3, 1))
    report(night, "A", "A>D", scores=(3, 2))
    assert (night.listed("finished"), club.ratings()) == ([], {})
    with pytest.raises(Forbidden):
        report(night, "B", "A>D")
    report(night, "D", "A>D")
    assert night.pairing("A-D", "finished").scores == (3, 2)


def test_a_disputed_result_feeds_nothing_until_the_director_rules(club):
    night = club.start("single-elimination", "AB")
    report(night, "A", "A>B")
    report(night, "B", "B>A")
    with pytest.raises(Conflict, match="disputed"):
        report(night, "B", "A>B")
    waiting = night.event.calls.filter(answered_at=None)
    assert (night.status, club.ratings(), waiting.count()) == ("running", {}, 1)
    night.results("B>A", reason="The scoresheet says so.")
    assert (night.champions(), waiting.count()) == (["B"], 0)
    assert night.event.rulings.get(routine=False).reason == "The scoresheet says so."


def test_twisted_sister_announces_a_new_game_each_round_and_none_before(club):
    night = club.start("twisted-sister", "ABCDEFGH", house_rules={"checkers": "one-or-two"})
    assert set(night.event.pairings.values_list("variant", flat=True)) == {""}
    with pytest.raises(Refusal, match="99 Cube is no 1-point match"):
        night.do(rounds.release, variant="99-cube")
    night.do(rounds.release, variant="flatline")
    assert {pairing.get_variant().house["checkers"] for pairing in night.ready()} == {"one-or-two"}
    night.play_round()
    with pytest.raises(Refusal, match="Flatline has already been played"):
        night.do(rounds.release, variant="flatline")
    night.do(rounds.release, variant="pipeline", house_rules={"block": "any-prime"})
    assert {(p.points, p.get_variant().house["block"]) for p in night.ready()} == {(1, "any-prime")}


def test_on_its_own_twisted_sister_draws_from_the_pool_and_then_goes_round_again(club):
    night = club.start("twisted-sister", 16, pacing="auto", variant_pool=["twister", "pipeline"])
    played = []
    while night.status == "running":
        (game,) = {pairing.variant for pairing in night.ready()}
        played.append(game)
        night.play_round()
    assert (sorted(played[:2]), played[2:]) == (["pipeline", "twister"], played[:2])


def test_only_twisted_sister_takes_a_variant_at_release(club):
    with pytest.raises(Refusal, match="Every round of this event is Backgammon"):
        club.start("swiss", "AB", pacing="director").do(rounds.release, variant="twister")


def test_at_real_boards_stop_follows_start_and_a_pause_puts_it_off(club):
    night = club.start("swiss", "ABCD", variant="anti-gammon", timed_minutes=8)
    night.do(rounds.release)
    night.do(running.call_start)
    club.clock.advance(60)
    night.rule(adjudication.pause_event)
    club.clock.advance(3600)
    night.rule(adjudication.resume_event)
    assert {(pairing.stops_at - club.clock.now).total_seconds() for pairing in night.ready()} == {7 * 60}
    assert night.event.due_at == night.ready()[0].stops_at
    club.clock.advance(7 * 60)
    assert (night.event.due_at, len(night.ready())) == (None, 2)

"""Events whose matches are played on the site."""

from datetime import timedelta

import pytest

from barpoint.core.errors import Conflict, Forbidden
from games.models import Match
from games.services import chat, play, tables
from tourney.events import adjudication, running, setup
from tourney.events.entries import services as entries
from tourney.events.results import match_rulings, reports
from tourney.events.stages import rounds


def online(club, format, players, **settings):
    return club.start(format, players, venue="online", **settings)


@pytest.fixture
def night(club):
    """A and D are some turns into their match; B and C have been called."""
    night = online(club, "single-elimination", "ABCD", no_show_minutes=60)
    night.sit_down("AD")
    night.take_turns("A-D", 6)
    return night


def test_play_begins_after_the_countdown_on_the_events_terms(club):
    night = online(club, "swiss", "AB", match_points="5", timer="clock", cube=False, reconnect_seconds=90)
    night.say("A", "ready")
    night.say("B", "ready")
    club.clock.advance(9)
    assert night.match("A-B").status == "held"
    club.clock.advance(1)
    match = night.match("A-B")
    assert (match.status, match.length, match.cube) == ("playing", 5, False)
    assert (match.reserve_seconds, match.turn_seconds, match.grace_seconds) == (600, 12, 90)


def test_computers_play_an_event_to_its_champion_with_no_help(club):
    night = club.open("double-elimination", venue="online", variant="hypergammon", match_points="1")
    night.do(entries.add_bots, level="easy", number=3)
    night.do(running.start)
    club.clock.advance()
    assert sorted(night.column("losses").values())[1:] == [2, 2]
    for pairing in night.event.pairings.filter(status="finished"):
        assert pairing.winner_id == pairing.seats[pairing.match.winner]
        assert pairing.scores == (pairing.match.white_score, pairing.match.black_score)
    assert (night.status, night.event.due_at, club.bux()) == ("finished", None, {})


def test_a_computer_can_fill_the_bye_and_stays_out_of_the_standings(club):
    night = online(club, "true-swiss", "ABC", rounds=1, bye_filler=True)
    assert night.listed() == ["A-B", "C-House computer"]
    night.say("B", "leave")
    night.say("C", "leave")
    assert night.column("wins") == {"A": 1, "B": 0, "C": 0}


def test_a_knockout_no_show_loses_unrated_and_two_both_lose(club):
    night = online(club, "single-elimination", "ABCD")
    night.say("B", "ready")
    club.clock.advance(299)
    assert len(night.ready()) == 2
    club.clock.advance(1)
    assert (night.champions(), club.ratings()) == (["B"], {})
    assert night.column("losses") == {"B": 0, "A": 1, "C": 1, "D": 1}


def test_a_swiss_no_show_is_withdrawn_and_can_be_reinstated(club):
    night = online(club, "true-swiss", "ABCD", rounds=2, pacing="director")
    night.do(rounds.release)
    night.say("A", "ready")
    night.say("D", "leave")
    club.clock.advance(300)
    assert (night["C"].status, night["D"].status, club.bux()) == ("withdrawn", "active", {"A": 5, "B": 5})
    night.rule(match_rulings.reinstate, pairing=night.pairing("A-C"))
    assert (night["C"].status, night.match("A-C").status, club.bux()) == ("active", "called", {"B": 5})
    assert night.listed("waiting") == []


def test_a_called_players_casual_table_is_set_aside(club, django_capture_on_commit_callbacks):
    casual = tables.open_table(host=club.user("A"), opponent="computer", level="easy")
    play.act(match_id=casual.pk, user=club.user("A"), command=play.Command("ready"))
    with django_capture_on_commit_callbacks(execute=True):
        online(club, "swiss", "AB")
    casual.refresh_from_db()
    assert (casual.pause, casual.is_finished) == ("elsewhere", False)


def test_a_result_whose_report_was_lost_is_found_by_the_reconciler(club):
    night = online(club, "single-elimination", "AB")
    club.clock.advance(10)
    play.act(match_id=night.match("A-B").pk, user=club.user("B"), command=play.Command("leave"))
    Match.objects.update(announced=True, due_at=None)
    club.clock.advance(14)
    assert night.status == "running"
    club.clock.advance(1)
    assert night.champions() == ["A"]


@pytest.mark.parametrize("how", ["leave", "withdraw"])
def test_walking_out_of_a_match_is_no_way_to_save_a_rating(club, night, how):
    if how == "leave":
        night.say("D", "leave")
    else:
        entries.withdraw(entrant=night["D"], by=club.user("D"))
    assert club.ratings()["D"][0] < 1500 < club.ratings()["A"][0]


def test_an_award_ends_the_match_at_its_table_and_is_not_rated(club, night):
    night.results("D>A", reason="Outside help.")
    club.clock.advance()
    match = night.match("A-D")
    assert (match.winner, match.ending) == (1, "Decided by the director: Outside help.")
    assert (night.pairing("A-D").outcome, club.ratings()) == ("awarded", {})


def test_a_first_call_pauses_the_match_for_five_minutes_and_a_second_does_not(club, night):
    first = reports.call_director(entrant=night["A"], pairing=night.pairing("A-D"), message="Dice?")
    club.clock.advance(299)
    assert night.match("A-D").status == "paused"
    club.clock.advance(1)
    again = reports.call_director(entrant=night["A"], pairing=night.pairing("A-D"))
    assert (night.match("A-D").status, again.pk, again.message) == ("playing", first.pk, "Dice?")


def test_answering_a_call_ends_its_pause_but_not_the_directors(night):
    pairing = night.pairing("A-D")
    night.do(reports.answer_call, call=reports.call_director(entrant=night["A"], pairing=pairing))
    assert night.match("A-D").status == "playing"
    call = reports.call_director(entrant=night["D"], pairing=pairing)
    night.rule(match_rulings.pause_match, pairing=pairing)
    night.do(reports.answer_call, call=call)
    assert night.match("A-D").status == "paused"
    night.rule(match_rulings.resume_match, pairing=pairing)
    assert night.match("A-D").status == "playing"


def test_pausing_the_event_stops_every_timer(club, night):
    night.rule(adjudication.pause_event)
    with pytest.raises(Conflict, match="event is paused"):
        night.rule(match_rulings.resume_match, pairing=night.pairing("A-D"))
    version = night.match("A-D").version
    club.clock.advance(24 * 3600)
    assert night.match("A-D").version == version
    night.rule(adjudication.resume_event)
    assert (night.match("A-D").status, night.match("B-C").status) == ("playing", "called")


def test_added_time_puts_off_a_no_show(night):
    ready_by = night.match("B-C").ready_by
    night.rule(match_rulings.add_time, pairing=night.pairing("B-C"), entrant=night["B"].pk, seconds=90)
    assert night.match("B-C").ready_by == ready_by + timedelta(seconds=90)


def test_a_reinstated_match_goes_on_where_it_stood_and_what_followed_is_voided(club, night):
    board = play.game_of(night.match("A-D")).board
    night.say("D", "leave")
    night.say("C", "leave")
    final = night.match("A-B")
    night.rule(match_rulings.reinstate, pairing=night.pairing("A-D"))
    club.clock.advance()
    final.refresh_from_db()
    assert (play.game_of(night.match("A-D")).board, night.listed()) == (board, ["A-D"])
    assert (final.outcome, club.ratings()) == ("abandoned", {})


def test_a_match_restarts_or_goes_back_to_a_turn_with_a_new_seed(night):
    match, start = night.match("A-D"), night.event.first_stage.get_variant().start
    second_play = match.actions.filter(kind="play")[1].number
    night.rule(match_rulings.resume_from, pairing=night.pairing("A-D"), action=second_play)
    resumed = night.match("A-D")
    assert play.game_of(resumed).board not in (start, play.game_of(match).board)
    night.rule(match_rulings.restart, pairing=night.pairing("A-D"))
    restarted = night.match("A-D")
    assert (play.game_of(restarted).board, restarted.status) == (start, "called")
    assert len({match.seed, resumed.seed, restarted.seed}) == 3


def test_a_replaced_players_match_starts_again_with_the_newcomer(club, night):
    old = night.match("A-D")
    night.rule(adjudication.replace, entrant=night["D"], username=club.user("Z").username)
    club.clock.advance()
    old.refresh_from_db()
    assert (old.outcome, night.match("A-Z").names) == ("abandoned", ["A", "Z"])


def test_a_muted_player_stays_muted_at_their_next_table(club, night):
    night.rule(match_rulings.mute, entrant=night["A"])
    tables_sat_at = [night.match("A-D")]
    night.say("D", "leave")
    night.say("C", "leave")
    for match in (*tables_sat_at, night.match("A-B")):
        with pytest.raises(Forbidden, match="muted"):
            chat.say(match_id=match.pk, user=club.user("A"), text="Hello")


@pytest.mark.parametrize(
    ("ruling", "why"), [(match_rulings.mute, "muted"), (adjudication.disqualify, "disqualified")]
)
def test_whoever_is_silenced_cannot_chat_at_any_table_of_the_event(club, night, ruling, why):
    own, other = night.match("A-D"), night.match("B-C")
    night.rule(ruling, entrant=night["A"])
    for match in (own, other):
        with pytest.raises(Forbidden, match=why):
            chat.say(match_id=match.pk, user=club.user("A"), text="Hello")
    assert chat.say(match_id=own.pk, user=club.user("B"), text="Hello").text == "Hello"


def test_an_announcement_reaches_the_tables(night):
    night.do(setup.announce, text="Ten minutes' break after this round.")
    assert night.match("B-C").remarks.get().text == "From the director: Ten minutes' break after this round."

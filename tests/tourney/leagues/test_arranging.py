"""Finding a time, meeting at a table, and playing elsewhere."""

from datetime import timedelta, timezone

import pytest

from barpoint.core.errors import Conflict, Forbidden, Refusal
from games.services import tables as own_tables
from tests.support.tables import Driver
from tests.tourney.leagues.conftest import DAY, League
from tests.tourney.public.test_files import transcript
from tourney.events import adjudication, running
from tourney.events.entries import services as entries
from tourney.events.results import match_rulings, reports, transcripts
from tourney.leagues import services as arranging
from tourney.notices.kinds import as_text, is_current
from tourney.notices.people import notices_of

HOUR = timedelta(hours=1)


def test_a_counter_proposal_replaces_the_first_and_both_are_reminded(club, league, clock):
    night, monday, tuesday = league(), clock.now + DAY, clock.now + 2 * DAY
    night.act(arranging.propose, "A-D", times=[monday])
    first = notices_of(club.user("D")).first()
    assert as_text(first, "Asia/Tokyo")[1] == "A proposes Thu 3 Jan, 04:00 JST for your match in Club night."
    night.act(arranging.propose, "D-A", times=[tuesday + HOUR, tuesday])
    assert not is_current(first)
    for names, time, why in (("A-D", monday, "not on offer"), ("D-A", tuesday, "for your opponent")):
        with pytest.raises(Conflict, match=why):
            night.act(arranging.accept, names, time=time)
    night.act(arranging.accept, "A-D", time=tuesday.astimezone(timezone(5 * HOUR)))
    night.wait(2 * DAY - 2 * HOUR)
    assert night.told("D") == ["opened", "proposed", "accepted"]
    night.wait(HOUR)
    assert night.told("A") == ["opened", "proposed", "reminder"] and night.told("D")[-1] == "reminder"


def test_proposing_again_calls_off_the_agreed_time_and_its_reminder(league, clock):
    night = league()
    night.agree("A-D", clock.now + DAY)
    night.act(arranging.propose, "D-A", times=[clock.now + 3 * DAY])
    night.wait(2 * DAY)
    assert night.fixture("A-D").agreed_at is None and "reminder" not in night.told("A")


@pytest.mark.parametrize(
    ("days", "why"),
    [([], "from 1 to 5"), ([1] * 6, "from 1 to 5"), ([1, -1], "passed"), ([8], "after the play-by")],
)
def test_times_that_cannot_work_are_refused(league, clock, days, why):
    with pytest.raises(Refusal, match=why):
        league().act(arranging.propose, "A-D", times=[clock.now + day * DAY for day in days])


def test_a_muted_player_proposes_times_but_adds_no_words(league, clock):
    night = league()
    night.rule(match_rulings.mute, entrant=night["A"])
    with pytest.raises(Forbidden, match="muted"):
        night.act(arranging.propose, "A-D", times=[clock.now + DAY], note="Well?")
    night.act(arranging.propose, "A-D", times=[clock.now + DAY])
    assert night.fixture("A-D").offered_times == [clock.now + DAY]


def test_the_table_opens_only_while_both_are_ready(league):
    night = league()
    night.act(arranging.say_ready, "A-D")
    assert night.told("D")[-1] == "waiting"
    night.wait(HOUR)
    night.act(arranging.say_ready, "D-A")
    night.act(arranging.stop_waiting, "D-A")
    night.act(arranging.say_ready, "A-D")
    night.act(arranging.say_ready, "A-B")
    assert night.pairing("A-D").match is None
    night.act(arranging.say_ready, "D-A")
    night.act(arranging.say_ready, "B-A")
    assert night.match("A-D").status == "called"
    assert night.pairing("A-B").match is None, "A was taken to two tables."
    with pytest.raises(Conflict, match="report themselves"):
        night.report("A>D")


def test_a_leagues_table_pauses_no_other_game(club, league, django_capture_on_commit_callbacks):
    night, players = league(), (club.user("A"), club.user("Z"))
    match = own_tables.open_table(host=players[0])
    own_tables.take_seat(match_id=match.pk, user=players[1])
    casual = Driver(match, players).ready()
    with django_capture_on_commit_callbacks(execute=True):
        night.meet("A-D")
    assert casual.match.status == "playing"


def test_a_table_that_never_begins_decides_nothing_and_can_be_opened_again(club, league):
    night = league("swiss", "AB")
    night.meet("A-B")
    night.say("A", "ready")
    night.wait(HOUR)
    night.wait(HOUR)
    assert (night.pairing("A-B").status, night.pairing("A-B").match, night["B"].status) == (
        "ready",
        None,
        "active",
    )
    assert night.event.rulings.last().text.endswith("Who sat down: A.")
    night.meet("A-B")
    assert night.match("A-B").status == "called"


def test_computers_are_always_ready(club):
    night = club.open("round-robin", "A", pacing="arranged", venue="online", match_points="1")
    night.do(entries.add_bots, level="easy", number=2)
    night.do(running.start)
    night = League(club, night.event)
    assert [p.match is not None for p in night.ready()] == [
        night["A"].pk not in p.seats for p in night.ready()
    ]
    own = night.event.pairings.of(night["A"]).first()
    arranging.say_ready(pairing=own, entrant=night["A"])
    assert night.event.pairings.get(pk=own.pk).match is not None


def test_a_match_played_elsewhere_is_confirmed_rated_and_given_its_transcript(club, league):
    night = league(match_points="3")
    file, score = transcript(["A", "D"])
    result = "A>D" if score[0] > score[1] else "D>A"
    night.act(reports.report, result, winner=night[result[0]].pk)
    with pytest.raises(Conflict, match="result confirmed"):
        night.act(transcripts.attach_own, result, file=file)
    night.report(result)
    night.act(transcripts.attach_own, "D-A", file=file)
    pairing = night.pairing("A-D")
    assert (pairing.outcome, pairing.scores, pairing.match.transcript) == ("played", tuple(score), True)
    assert club.ratings().keys() == {"A", "D"}
    with pytest.raises(Conflict, match="already has its record"):
        night.act(transcripts.attach_own, "A-D", file=file)
    night.rule(adjudication.correct, pairing=pairing, winner=night[result[2]].pk)
    assert (night.pairing("A-D").outcome, night.pairing("A-D").match) == ("played", None)


def test_a_players_transcript_cannot_change_the_result(league):
    night = league(match_points="3")
    file, score = transcript(["A", "D"])
    night.report("D>A" if score[0] > score[1] else "A>D")
    with pytest.raises(Conflict, match="contradicts"):
        night.act(transcripts.attach_own, "A-D", file=file)


def test_a_dispute_waits_for_the_director_whose_ruling_counts_as_played(league):
    night = league()
    for names in ("A-D", "D-A"):
        night.act(reports.report, names, winner=night[names[0]].pk)
    with pytest.raises(Conflict, match="disputed"):
        night.meet("A-D")
    night.results("D>A", "B>C")
    assert (night.pairing("A-D").outcome, night.pairing("B-C").outcome) == ("played", "awarded")


def test_a_new_proposal_says_that_the_agreed_time_is_off(league, clock):
    night = league(players="AB")
    night.agree("A-B", clock.now + DAY)
    night.act(arranging.propose, "B-A", times=[clock.now + 2 * DAY])
    assert night.last_words("A") == (
        "The time that you agreed, Wed 2 Jan, 19:00 UTC, is off: "
        "B proposes Thu 3 Jan, 19:00 UTC instead in Club night."
    )

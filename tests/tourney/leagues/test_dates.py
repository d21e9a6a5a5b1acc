"""Play-by dates in every format, and what the director does about them."""

import pytest

from barpoint.core.errors import Conflict, Refusal
from games.models import Match
from tests.tourney.leagues.conftest import DAY
from tourney.events import adjudication, reopening, running, setup
from tourney.events.audit import event_faults
from tourney.events.entries import services as entries
from tourney.events.results import match_rulings
from tourney.formats import FORMATS
from tourney.leagues import play_by_rulings
from tourney.leagues.models import Fixture
from tourney.models import Round


def days(night, start):
    rounds = Round.objects.filter(stage__event=night.id).exclude(play_by=None)
    return {f"{row.bracket} {row.number}".strip(): (row.play_by - start) / DAY for row in rounds}


@pytest.mark.parametrize("venue", ["online", "in-person"])
@pytest.mark.parametrize("format", [*FORMATS, "consolation", "groups"])
def test_every_format_runs_as_a_league_with_nobody_called(league, clock, format, venue):
    options = {"rounds": 2} if format == "true-swiss" else {}
    options |= {"groups": 2} if format == "groups" else {}
    options |= {} if format in FORMATS else {"preset": format}
    night = league(format if format in FORMATS else "", "ABCD", venue=venue, **options)
    while ready := night.ready():
        assert all(p.table is None and p.play_by >= clock.now + 3.5 * DAY for p in ready)
        night.wait(2 * DAY)
        night.report(f"{ready[0].first}>{ready[0].second}")
    assert night.status == "finished" and not Match.objects.exists()
    assert list(event_faults(night.event)) == []


def test_a_round_robin_opens_every_fixture_with_its_rounds_date(league, clock):
    night = league(days_per_round=10)
    assert days(night, clock.now) == {"1": 10, "2": 20, "3": 30}
    assert [(p.play_by - clock.now).days for p in night.ready()] == [10, 10, 20, 20, 30, 30]
    night.report("A>B")  # The last round's.
    assert len(night.ready()) == 5 and night.told("A") == ["opened"]


def test_a_bracket_is_dated_to_its_end_with_each_round_after_those_that_feed_it(league, clock):
    dates = days(league("double-elimination", "ABCD"), clock.now)
    assert dates.items() >= {"top 1": 7, "top 2": 14, "bottom 1": 14, "bottom 2": 21, "final 3": 28}.items()


def test_a_swiss_keeps_its_rhythm_unless_a_round_overruns(league, clock):
    night, start = league("true-swiss", rounds=3), clock.now
    night.wait(2 * DAY)
    night.play_round()
    night.wait(18 * DAY)
    night.play_round()
    assert days(night, start) == {"1": 7, "2": 14, "3": 27}


def test_a_match_that_opens_late_gets_time_of_its_own(league, clock):
    night, start = league("single-elimination"), clock.now
    night.wait(13 * DAY)
    night.play_round()
    assert (night.ready()[0].play_by - start, days(night, start)["final 2"]) == (20 * DAY, 14)


def test_an_extension_counts_from_now_once_overdue_and_comes_back_to_the_desk(league, clock):
    night = league(players="AB")
    night.wait(6 * DAY)
    night.wait(3 * DAY)
    night.rule(play_by_rulings.extend, pairing=night.pairing("A-B"), days=3)
    assert night.pairing("A-B").play_by == clock.now + 3 * DAY
    night.wait(2 * DAY)
    night.wait(DAY)
    assert night.told("A") == ["opened", "near", "overdue", "moved", "near", "overdue"]
    assert night.told("director") == ["at-desk", "at-desk"]


def test_postponing_moves_every_date_and_keeps_agreed_times(league, clock):
    night = league()
    night.agree("A-D", clock.now + DAY)
    night.rule(play_by_rulings.postpone, days=5)
    assert days(night, clock.now) == {"1": 12, "2": 19, "3": 26}
    assert night.pairing("A-D").play_by == clock.now + 12 * DAY
    assert (night.fixture("A-D").agreed_at, night.told("B")) == (clock.now + DAY, ["opened", "moved"])


def test_nobody_is_chased_during_a_pause(league):
    night = league(players="AB")
    night.rule(adjudication.pause_event)
    night.wait(8 * DAY)
    assert night.told("A") == ["opened"]
    night.rule(adjudication.resume_event)
    night.wait(DAY)
    assert night.told("director") == ["at-desk"]


def test_a_reminder_whose_time_passed_in_an_outage_is_dropped(club, league, clock):
    night = league()
    night.agree("A-D", clock.now + DAY)
    club.outage(8 * DAY.total_seconds())
    assert night.told("A") == ["opened", "accepted", "overdue"]


def test_a_restarted_match_is_arranged_afresh(league, clock):
    night = league(players="AB")
    night.meet("A-B")
    night.do(running.enter_result, pairing=night.pairing("A-B"), winner=None)
    night.wait(30 * DAY)
    night.rule(match_rulings.restart, pairing=night.pairing("A-B"))
    pairing = night.pairing("A-B")
    assert (pairing.status, pairing.match, pairing.play_by) == ("ready", None, clock.now + 7 * DAY)


def test_what_makes_no_sense_for_a_league_is_refused(club, league):
    with pytest.raises(Conflict, match="cannot become a league"):
        league().do(setup.change_event, pacing="auto")
    with pytest.raises(Refusal, match="no number of boards"):
        league(venue="in-person", boards=2)
    with pytest.raises(Conflict, match="Only a league"):
        club.start("swiss", "AB").rule(play_by_rulings.postpone, days=1)


@pytest.mark.parametrize("format", ["round-robin", "swiss", "double-elimination"])
def test_a_withdrawal_gives_the_same_wins_as_on_a_club_night(club, league, format):
    nights = league(format, venue="in-person"), club.start(format, "ABCD")
    for night in nights:
        night.rule(entries.withdraw, entrant=night["A"])
        assert not any("A" in names for names in night.listed())
    assert nights[0].column("wins") == nights[1].column("wins")
    assert len(nights[0].listed("finished")) <= 1


def test_a_large_league_is_dated_in_batches(league, clock):
    night = league("single-elimination", 130, venue="in-person")
    assert {p.play_by - clock.now for p in night.ready()} == {7 * DAY, 14 * DAY}
    assert Fixture.objects.count() == len(night.ready())


def test_dates_that_are_put_back_are_in_the_future_even_for_an_overdue_match(league, clock):
    night, start = league(), clock.now
    night.wait(10 * DAY)
    night.rule(play_by_rulings.postpone, days=1)
    assert sorted({pairing.play_by - start for pairing in night.ready()}) == [11 * DAY, 15 * DAY, 22 * DAY]
    assert night.told("A")[-1] == "moved"
    assert night.last_words("A").endswith("is to be played by Sat 12 Jan, 19:00 UTC.")


def test_reopening_gives_back_the_time_that_a_cancellation_took(league, clock):
    night = league()
    night.rule(adjudication.cancel_event)
    night.wait(10 * DAY)
    night.rule(reopening.reopen_event)
    assert days(night, clock.now) == {"1": 7, "2": 14, "3": 21}
    assert night.pairing("A-D").play_by == clock.now + 7 * DAY

"""The outlook of stored events: the API, when it is made, and what it learns from."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from barpoint.runtime import live
from games.models import Match
from tourney.clubs import extensions
from tourney.clubs.models import Club, Member
from tourney.desk.fragments import desk
from tourney.events import adjudication, running, setup
from tourney.events.stages import stage_setup
from tourney.formats.prizes import chance_to_win
from tourney.models import Event, Rating
from tourney.outlook import services
from tourney.outlook.core import simulation
from tourney.outlook.core.simulation import forecast
from tourney.outlook.display import percent
from tourney.outlook.models import Outlook
from tourney.outlook.situations import stamp_of
from tourney.public import fragments

KNOCKOUT = "single-elimination"


@pytest.fixture(autouse=True)
def made(monkeypatch):
    """The situations of the forecasts that were made."""
    situations = []
    monkeypatch.setattr(simulation, "MOST_TRIALS", 100)
    monkeypatch.setattr(
        services, "forecast", lambda situation: situations.append(situation) or forecast(situation)
    )
    return situations


@pytest.fixture
def watched(monkeypatch):
    monkeypatch.setattr(live, "is_watched", lambda name, key: True)


@pytest.fixture
def ask(api):
    def ask(night, user=None):
        answer = api(user).get(f"/api/v1/events/{night.id}/outlook/").json()
        names = dict(night.event.entrants.values_list("pk", "name"))
        return answer | {
            "by_name": {names[row["entrant"]]: row["chance"] for row in answer.get("chances", ())}
        }

    return ask


def test_it_answers_without_a_token_from_before_the_first_entry_to_after_the_end(club, ask):
    assert ask(club.open(KNOCKOUT))["chances"] == []
    assert ask(club.open("swiss", "A", seeding="random"))["by_name"] == {"A": 1}
    assert ask(club.open(KNOCKOUT, "ABC", seeding="random"))["by_name"] == pytest.approx(
        dict.fromkeys("ABC", 1 / 3)
    )
    night = club.open(KNOCKOUT, "ABC", match_points="5")
    assert ask(night)["by_name"] == {"A": 0.5, "B": 0.25, "C": 0.25}
    assert ask(night)["minutes_left"]["p50"] == pytest.approx(110, abs=6)
    night.do(running.start)
    night.results("B>C")
    assert ask(night)["by_name"] == pytest.approx({"A": 0.486, "B": 0.514, "C": 0}, abs=0.001)  # Rated.
    night.results("B>A")
    assert (ask(night)["by_name"]["B"], ask(night)["minutes_left"]) == (1, {"p10": 0, "p50": 0, "p90": 0})


def test_a_cancelled_event_has_no_winner(club, ask):
    night = club.start(KNOCKOUT, "ABCD")
    night.rule(adjudication.cancel_event)
    assert ask(night)["by_name"] == dict.fromkeys("ABCD", 0)


def test_an_event_that_cannot_start_says_why_and_a_missing_one_is_not_found(club, api):
    night = club.open("round-robin", "ABC", groups=2)
    refused = api().get(f"/api/v1/events/{night.id}/outlook/")
    assert refused.status_code == 400 and "cannot make 2 groups" in refused.json()["detail"]
    assert {api().get(f"/api/v1/events/{pk}/outlook/").status_code for pk in (999, 10**30)} == {404}


def test_a_given_rating_goes_before_the_clubs_and_that_before_the_sites(club, ask, made, monkeypatch):
    night = club.open(KNOCKOUT, "ABCD")
    home = Club.objects.create(name="Home", slug="home")
    Event.objects.update(club=home)
    rankings = {}
    for name in "AB":
        member = Member.objects.create(club=home, name=name, name_key=name)
        night.event.entrants.filter(name=name).update(member=member)
        rankings[member.pk] = extensions.Ranking(1700)
    for name in "ABC":
        Rating.objects.create(user=club.user(name), value=1600)
    night.event.entrants.filter(name="A").update(rating=1800)
    monkeypatch.setattr(extensions.results, "rankings", lambda club: rankings)
    ask(night)
    assert made[0].ratings == {night["A"].pk: 1800, night["B"].pk: 1700, night["C"].pk: 1600}


def test_a_score_in_play_counts_and_the_position_does_not(club, ask, made):
    night = club.start(KNOCKOUT, "AB", venue="online", match_points="7")
    Rating.objects.update_or_create(user=club.user("A"), defaults={"value": 1700})
    night.sit_down("AB")
    before = ask(night)["by_name"]["A"]
    assert before == pytest.approx(chance_to_win(1700, 1500, 7))
    night.take_turns("A-B", 6)
    club.clock.advance(20)  # The event checks on its tables.
    assert (ask(night)["by_name"]["A"], len(made)) == (before, 1)
    Match.objects.update(black_score=4)
    assert ask(night)["by_name"]["A"] < 0.35


def test_a_director_can_hide_the_chances_even_in_play(club, ask, watched):
    night = club.start(KNOCKOUT, "ABCD")
    night.do(setup.change_event, hide_chances=True)
    for user in (None, club.user("A")):
        assert (ask(night, user)["chances"], ask(night, user)["chances_hidden"]) == ([], True)
    assert len(ask(night, club.director)["chances"]) == 4 and ask(night)["minutes_left"]["p50"]
    assert "25%" not in fragments.event(night.id) + fragments.projector(night.id)


def test_nothing_is_done_for_an_event_that_nobody_watches(club, client, made):
    night = club.start(KNOCKOUT, "ABCD")
    client.get(night.event.get_absolute_url())
    with CaptureQueriesContext(connection) as queries:
        night.results("A>D")
    club.clock.advance(60)
    assert not made and not Outlook.objects.exists()
    assert not any("outlook" in query["sql"] for query in queries)


def test_a_watched_event_gets_one_forecast_for_each_change_and_never_while_rendering(club, made, watched):
    night = club.start(KNOCKOUT, "ABCD")
    for changes, result in enumerate(("A>D", "B>C"), start=1):
        assert "Ends about" in desk(night.id) or changes == 1
        assert len(made) == changes - 1
        for _ in range(2):
            club.clock.advance(1)
            assert "Ends about" in desk(night.id) and len(made) == changes
        night.results(result)


def test_forecasts_thin_out_while_results_pour_in_and_the_last_is_still_made(club, made, watched):
    night = club.start("round-robin", "ABCDEFGHIJ")
    for _ in range(40):
        pairing = night.event.pairings.filter(status="ready").first()
        running.enter_result(pairing=pairing, by=night.event.owner, winner=pairing.first_id)
        desk(night.id)
        club.clock.advance(1)
    assert len(made) == 5  # At 1, 2, 7, 17 and 37 seconds.
    club.clock.advance(40)
    assert len(made) == 6
    assert services.is_current(services.latest(night.event), night.event, stamp_of(night.event))


def test_a_waiting_player_is_told_about_when_and_what_is_proved(club, ask):
    night = club.start("round-robin", "ABC", match_points="5")
    night.do(stage_setup.add_stage, name="Final", format=KNOCKOUT, takes="places", places="1-2")
    ask(night)
    assert "You should play next at about" in fragments.entry(night["A"].pk)
    assert "You should play next" not in fragments.entry(night["B"].pk)
    night.results("B>C", "A>C")
    assert "qualify" not in fragments.entry(night["C"].pk)
    assert {row["qualified"] for row in ask(night)["verdicts"]} == {True, False}
    assert "You can no longer qualify for Final." in fragments.entry(night["C"].pk)
    assert "You are sure of a place in Final." in fragments.entry(night["A"].pk)
    night.correct("C>B")
    assert "qualify" not in fragments.entry(night["C"].pk)


def test_it_learns_from_the_organisers_finished_matches(club, ask, made):
    earlier = club.start("round-robin", "ABCDE", match_points="5")
    while earlier.ready():
        club.clock.now += timedelta(minutes=25)
        earlier.play_round()
    ask(club.open(KNOCKOUT, "AB", match_points="5"))
    # Its ten matches, at 5 minutes a point, weigh as much as the usual 11.
    assert (made[-1].pace.matches, made[-1].pace.minutes_a_point) == (10, pytest.approx(8))


def test_rounding_makes_no_certainty():
    assert [percent(chance) for chance in (0.004, 0.126, 0.996, 1)] == ["<1%", "13%", ">99%", "100%"]


# The event form.


@pytest.fixture
def estimate(club, client):
    client.force_login(club.director)
    usual = {
        "players": 16,
        "venue": "in-person",
        "format": KNOCKOUT,
        "variant": "standard",
        "match_points": "7",
    }
    return lambda **asked: client.get("/events/new/estimate/", usual | asked).json()


def test_the_form_is_told_the_time_and_the_longest_matches_that_fit(estimate):
    answer = estimate(minutes=250)
    assert 240 < answer["minutes"]["p50"] < 360
    assert [option["match_points"] for option in answer["fitting"]] == ["3-5", "3", "1-3"]
    assert estimate(minutes=10)["fitting"] == []
    assert estimate(pacing="arranged") == {}
    assert estimate(boards=2)["minutes"]["p50"] > 600
    assert estimate(preset="groups", groups=4, qualifiers="1-2")["minutes"]["p50"] > 300


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"players": "many"}, "players"),
        ({"match_points": "0"}, "Match points"),
        ({"format": "true-swiss", "rounds": 999_999_999}, "rounds"),
        ({"format": "round-robin", "players": 4096, "groups": 64}, "10,000 matches"),
        ({"format": "round-robin", "groups": 9}, "cannot make"),
    ],
)
def test_the_form_is_told_why_there_is_no_estimate(estimate, asked, cause):
    assert cause in estimate(**asked)["problem"]


def test_the_estimate_needs_a_login(db, client):
    assert client.get("/events/new/estimate/").url.startswith("/login/")

"""Bux and ratings, as results make and unmake them."""

import pytest

from games.services import play, tables
from tourney.events import adjudication, running
from tourney.events.entries import services as entries
from tourney.models import BuxEntry


def test_an_unapproved_directors_event_pays_and_rates_nothing(club):
    club.director.is_approved_director = False
    club.director.save()
    club.start("swiss", "AB", purse=100).results("A>B")
    assert (club.bux(), club.ratings()) == ({}, {})


def test_a_swiss_pays_for_wins_and_forfeits_but_not_for_byes(club):
    night = club.start("true-swiss", "ABCDE", rounds=1, bux_per_win=7)
    night.results("A>C")
    night.results("B>D", forfeit=True)
    assert club.bux() == {"A": 7, "B": 7}
    assert set(club.ratings()) == {"A", "C"}


def test_a_knockouts_purse_is_one_for_each_entrant_and_the_rest_is_left_over(club, client):
    night = club.start("single-elimination", "ABCDEFGHIJKLM")
    while night.status == "running":
        night.play_round()
    assert club.bux() == {"A": 6, "B": 3, "C": 1, "D": 1}
    assert "Left over: 2." in client.get(night.event.get_absolute_url()).text


def test_a_newcomers_match_moves_them_five_times_as_far(club):
    club.start("swiss", "AB", match_points="9").results("A>B")
    assert club.ratings() == {"A": (1530, 9), "B": (1470, 9)}


@pytest.mark.parametrize("variant", ["no-hitter", "nackgammon"])
def test_only_ordinary_backgammon_is_rated(club, variant):
    club.start("swiss", "AB", variant=variant).results("A>B")
    assert (club.bux(), club.ratings()) == ({"A": 5}, {})


def test_a_correction_reverses_the_stored_change_and_later_matches_stand(club):
    night = club.start("swiss", "AB", match_points="1")
    night.results("A>B")
    club.start("swiss", "AC", match_points="1").results("A>C")
    later = club.ratings()
    night.rule(adjudication.correct, pairing=night.pairing("A-B"), winner=None)
    assert club.ratings() == {"A": (pytest.approx(later["A"][0] - 10), 1), "C": later["C"]}
    assert list(BuxEntry.objects.order_by("pk").values_list("amount", flat=True)) == [5, 5, -5]


def test_a_bare_name_earns_nothing_until_it_is_claimed(club):
    night = club.open("swiss", "B", match_points="1", purse=10)
    night.do(entries.add_entrant, name="Ann")
    night.do(running.start)
    night.results("Ann>B")
    assert (club.bux(), club.ratings()) == ({"B": 3}, {})
    entries.claim(entrant=night["Ann"], user=club.user("A"))
    assert (club.bux(), club.ratings()) == ({"A": 10, "B": 3}, {"A": (1510, 1), "B": (1490, 1)})


@pytest.mark.parametrize(("ranked", "ratings"), [(True, {"A": (1490, 1), "B": (1510, 1)}), (False, {})])
def test_a_table_is_rated_only_if_it_is_ranked(club, ranked, ratings):
    match = tables.open_table(host=club.user("A"), ranked=ranked)
    tables.take_seat(match_id=match.pk, user=club.user("B"))
    for name, command in (("A", "ready"), ("B", "ready"), ("A", "leave")):
        play.act(match_id=match.pk, user=club.user(name), command=play.Command(command))
    club.clock.advance()
    assert (club.ratings(), club.bux()) == (ratings, {})


def test_the_ladder_and_a_players_page_show_the_figures(club, client, api):
    club.start("swiss", "AB", match_points="9").results("A>B", scores=(9, 4))
    assert api().get("/api/v1/ladder/").json() == [
        {"username": "A", "rating": 1530, "experience": 9, "bux": 5},
        {"username": "B", "rating": 1470, "experience": 9, "bux": 0},
    ]
    assert [row.username for row in client.get("/ladder/?by=bux").context["page"]] == ["A", "B"]
    page = client.get("/players/a/").text
    for shown in ('aria-label="From 1500 to 1530"', "9–4", "win in round 1", "Place 1", "<h2>Dice</h2>"):
        assert shown in page

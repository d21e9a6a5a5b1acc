"""What draw sheets and standings say, and how a large event is reached page by page."""

import html
import re

import pytest

from tourney.events import adjudication
from tourney.events.entries import services as entries
from tourney.events.stages import rounds
from tourney.pages import overview, stage_view, standings
from tourney.pages.standings import Column


def text_of(client, address, part=""):
    """The words of a page, from the element with that id on."""
    response = client.get(address)
    assert response.status_code == 200
    page = response.text.partition("<footer")[0]
    markup = page.partition(f'id="{part}"')[2].partition(">")[2] if part else page
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def test_a_seat_names_its_match_and_no_round_of_byes_is_drawn(club, client):
    night = club.start("double-elimination", "ABCDEF")
    page = text_of(client, f"/events/{night.id}/")
    assert "Bottom round 2 to 2 9 Loser of 6 Loser of 2" in page
    assert "Bottom round 1" not in page and "bye" not in page
    assert "15 If needed Loser of 14 Winner of 14" in page


def test_a_match_has_one_number_on_every_page_which_a_late_entry_leaves_alone(club, client):
    night = club.start("single-elimination", "ABCDEF")
    night.do(entries.add_entrant, name="G")
    client.force_login(club.director)
    event = f"/events/{night.id}/"
    for page in (f"{event}desk/", f"{event}print/?sheet=pairings", night.pairing("C-F").get_absolute_url()):
        assert "Match 4 · Quarter-finals" in text_of(client, page)
    assert re.search("Matches 4 Table . C F$", text_of(client, f"{event}find/?q=4"))


def test_a_consolations_seats_name_the_matches_of_the_main(club, client):
    night = club.start("single-elimination", "ABCDEFG", preset="consolation")
    page = text_of(client, f"/events/{night.id}/print/")
    assert "C1 A, if they lose 5 Loser of 2 C2 Loser of 3 Loser of 4" in page
    assert "Loser to C1. D E" in page


def test_the_pairings_sheet_has_byes_and_a_draw_that_waits(club, client):
    night = club.start("single-elimination", "ABC", pacing="director")
    sheet = f"/events/{night.id}/print/?sheet=pairings"
    assert "A bye Semi-finals B C Match 2" in text_of(client, sheet)
    night.do(rounds.release)
    assert "A – bye Semi-finals B 1 C Match 2" in text_of(client, sheet)


def test_a_proposed_round_is_printed_only_for_a_director(club, client):
    night = club.start("swiss", "ABC", pacing="director")
    sheet = f"/events/{night.id}/print/?sheet=pairings"
    assert "shown once the director releases them" in text_of(client, sheet)
    client.force_login(club.director)
    assert "C bye Round 1" in text_of(client, sheet)


def test_standings_say_who_is_in_and_hide_what_is_empty_while_the_export_keeps_its_places(club, client):
    night = club.start("single-elimination", "ABCD")
    page = f"/events/{night.id}/"
    assert "Player Sure of Still in: 4 A 3rd or better" in text_of(client, page, "standings")
    night.results("A>D", forfeit=True, reason="Went home.")
    assert text_of(client, page, "standings").startswith(
        "Standings Place Player Sure of Won Lost Still in: 3 A 2nd or better 1 0 "
        "B 3rd or better 0 0 C 3rd or better 0 0 Out: 1 3 D forfeit 0 1"
    )
    assert night.column("place") == {"A": 1, "B": 1, "C": 1, "D": 4}


def test_the_standings_of_a_whole_event_say_in_which_stage_each_plays_on(club, client):
    night = club.start("single-elimination", "ABCD", preset="consolation")
    night.results("A>D")
    page = text_of(client, f"/events/{night.id}/", "standings")
    assert "A 2nd or better in Main" in page and "D 2nd or better in Consolation" in page


def test_a_finished_event_has_a_podium(club, client):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D", "B>C", "B>A")
    assert text_of(client, f"/events/{night.id}/", "champion").startswith("B Champion A 2nd C, D Sharing 3rd")


def test_a_cross_table_says_what_broke_each_tie_and_marks_a_forfeit(club, client):
    night = club.start("round-robin", "ABCD", pacing="auto")
    night.results("A>D", "B>C")
    night.results("C>A")
    night.results("D>B", forfeit=True, reason="Late.")
    night.results("A>B", "C>D")
    page = text_of(client, f"/events/{night.id}/", "standings")
    assert "1 1 C Level on 2 wins: placed by results between them." in page
    assert "3 3 D Level on 1 win: placed by results between them. 1 2 5 L L W f" in page


def test_an_entry_that_was_handed_on_shows_only_its_present_holders_bux(club):
    night = club.start("true-swiss", "ABCD", rounds=2, pacing="auto")
    night.play_round()
    entry = night["A"]
    assert standings.bux_of(night.event, [entry.pk]) == {entry.pk: 5}
    night.rule(adjudication.replace, entrant=entry, username=club.user("E").username)
    assert standings.bux_of(night.event, [entry.pk]) == {}
    assert club.bux()["A"] == 5


def test_another_package_can_add_a_column_which_paper_leaves_out(club, client, monkeypatch):
    night = club.start("single-elimination", "AB")
    column = Column("Luck", {night["A"].pk: "61%"}, "From the stars.", {night["B"].pk: "Jinxed"})
    monkeypatch.setattr(standings, "extra_columns", [lambda event: column])
    assert "A 2nd or better 61% B Jinxed 2nd or better From the stars." in text_of(
        client, f"/events/{night.id}/"
    )
    assert "Luck" not in text_of(client, f"/events/{night.id}/print/?sheet=standings")


@pytest.mark.parametrize(("format", "matches"), [("single-elimination", "draw"), ("swiss", "round")])
def test_a_large_event_sends_a_part_and_links_to_every_player_and_match(
    club, client, monkeypatch, format, matches
):
    for limit, most in {"PLAYERS": 16, "MATCHES": 8, "WHOLE_DRAW": 2, "PARTS": 1}.items():
        monkeypatch.setattr(stage_view, limit, most)
    night = club.start(format, 60, pacing="auto")
    event = f"/events/{night.id}/"

    def linked(kind, name):
        found, address = set(), f"{event}browse/?list={name}&stage={night.event.first_stage.pk}"
        assert html.escape(address) in page
        while address:
            markup = client.get(address).text
            found.update(map(int, re.findall(rf'href="/{kind}/(\d+)/"', markup)))
            following = re.search(r'href="([^"]*)">\s*Next', markup)
            address = following and f"{event}browse/{html.unescape(following[1])}"
        return found

    page = client.get(event).text
    assert page.count("data-player") == stage_view.PLAYERS
    assert linked("entrants", "standings") == set(night.event.entrants.values_list("pk", flat=True))
    assert linked("pairings", matches) >= {pairing.pk for pairing in night.ready()}
    assert "Players Player 59" in text_of(client, f"{event}find/?q=player+59")


def test_a_desk_that_cannot_show_every_table_shows_those_that_need_the_director(club, client, monkeypatch):
    monkeypatch.setattr(overview, "MATCHES", 1)
    night = club.start("single-elimination", "ABCD")
    night.event.pairings.filter(table=2).update(
        disputed=True, reported_by=night["B"], reported_winner=night["B"]
    )
    client.force_login(club.director)
    desk = text_of(client, f"/events/{night.id}/desk/", "tables")
    assert "Showing 1 of 2 tables." in desk and "Table 2" in desk and "Table 1" not in desk


@pytest.mark.parametrize("query", ["browse/?list=none", "browse/?stage=x", "browse/?list=draw&stage=0"])
def test_a_list_that_does_not_exist_is_not_found(club, client, query):
    assert client.get(f"/events/{club.open('swiss').id}/{query}").status_code == 404


@pytest.mark.parametrize("query", ["find/?q=" + "9" * 99, "find/?q=²", "browse/?list=standings&page=-1"])
def test_an_odd_query_finds_nothing(club, client, query):
    assert client.get(f"/events/{club.open('round-robin').id}/{query}").status_code == 200

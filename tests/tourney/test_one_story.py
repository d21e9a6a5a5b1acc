"""Every page, the API and the ledger say the same of a result, and give it to whoever played."""

import pytest
from django.test import Client

from barpoint.core.errors import Conflict
from games.models import Match
from tests.tourney.public.test_files import transcript
from tourney.events import adjudication, running
from tourney.events.audit import event_faults
from tourney.events.entries import services as entries
from tourney.events.results import reports, transcripts
from tourney.events.stages import rounds


def test_a_corrected_online_final_is_overruled_at_its_table_and_on_the_players_page(club, client):
    night = club.start("single-elimination", "AB", venue="online")
    night.sit_down("AB")
    night.say("B", "leave")
    night.correct("B>A")
    match = night.match("A-B")
    assert (match.winner, match.is_overruled) == (1, True)
    page = client.get("/players/A/").text
    assert ">Lost<" in page and ">Won<" not in page
    night.correct("A>B")
    assert (night.match("A-B").winner, night.match("A-B").is_overruled) == (0, False)


def test_a_finished_match_that_is_voided_says_that_it_no_longer_counts(club):
    night = club.start("swiss", "AB", venue="online")
    night.say("B", "leave")
    night.rule(rounds.take_back_round)
    assert Match.objects.get().is_annulled


def test_bux_and_ratings_stay_with_whoever_played(club, api):
    night = club.start("true-swiss", "ABCD", rounds=2)
    night.results("A>C")
    club.user("N")
    night.rule(adjudication.replace, entrant=night["A"], username="N")
    assert (night.column("bux")["N"], club.bux()) == (0, {"A": 5})
    night.correct("C>N")
    assert (sorted(club.ratings()), club.bux()) == (["A", "C"], {"C": 5})
    night.correct("N>C")
    assert (club.bux(), list(event_faults(night.event))) == ({"A": 5}, [])
    histories = {name: api().get(f"/api/v1/players/{name}/").json() for name in "ANC"}
    assert {name: (h["wins"], h["matches"], h["bux"]) for name, h in histories.items()} == {
        "A": (1, 1, 5),
        "N": (0, 0, 0),
        "C": (0, 1, 0),
    }
    assert histories["C"]["results"][0]["opponent"] == "A"


def test_audit_finds_nothing_after_a_winner_is_disqualified(club):
    night = club.start("swiss", "ABCD")
    night.results("A>C")
    night.rule(adjudication.disqualify, entrant=night["A"])
    assert (club.bux(), list(event_faults(night.event))) == ({}, [])


def test_releasing_a_round_moves_no_place(club):
    night = club.start("true-swiss", "ABCDEFGH", rounds=4, tie_breaks=True, pacing="director")
    for _ in range(2):
        night.do(rounds.release)
        night.play_round()
    before = night.column("place"), night.column("buchholz")
    night.do(rounds.release)
    assert (night.column("place"), night.column("buchholz")) == before


@pytest.mark.parametrize(("forfeit", "bye"), [(False, "D"), (True, "C")])
def test_a_win_without_play_counts_as_a_bye_had(club, forfeit, bye):
    night = club.start("true-swiss", "ABCDE", rounds=2, pacing="director")
    night.do(rounds.release)
    night.results("C>A")
    night.results("D>B", forfeit=forfeit)
    for name in "AB":
        night.rule(entries.withdraw, entrant=night[name])
    assert night.listed("waiting", second=None) == [bye]


def test_prizes_are_shown_from_the_first_and_not_once_cancelled(club, client):
    night = club.open("swiss", "AB", purse=40)
    page = f"/events/{night.id}/"
    assert "Each win pays 5 Bux." in client.get(page).text and "The purse is 40 Bux" in client.get(page).text
    night.do(running.start)
    night.rule(adjudication.cancel_event)
    assert "The purse is" not in client.get(page).text


def test_an_unapproved_director_is_told_that_no_purse_will_be_paid(club, client):
    club.director = club.user("newcomer")
    client.force_login(club.director)
    night = club.open("swiss", "AB", purse=40)
    assert "No Bux will be paid" in client.get("/events/new/").text
    assert "purse will not be paid" in client.get(f"/events/{night.id}/desk/").text
    assert "The purse is" not in client.get(f"/events/{night.id}/").text


def test_reports_that_differ_only_in_the_score_are_a_dispute_and_the_desk_shows_both(club, client):
    night = club.start("swiss", "AB")
    for name, scores in (("A", (3, 0)), ("B", (3, 2))):
        reports.report(pairing=night.pairing("A-B"), entrant=night[name], winner=night["A"].pk, scores=scores)
    client.force_login(club.director)
    desk = client.get(f"/events/{night.id}/desk/").text
    assert night.pairing("A-B", "ready").disputed
    assert "A reports: A wins 3–0." in desk and "B reports: A wins 3–2." in desk


def test_a_round_with_no_result_is_paired_again_for_whoever_is_here(club, client):
    night = club.start("true-swiss", "ABCD", rounds=3)
    night.play_round()
    night.rule(entries.withdraw, entrant=night["B"])
    night.do(entries.add_entrant, name="Z")
    client.force_login(club.director)
    assert "Somebody has come or gone since round 2" in client.get(f"/events/{night.id}/desk/").text
    night.do(rounds.pair_again, stage=night.stage("Main"))
    assert (sorted("".join(night.listed()).replace("-", "")), club.bux()["A"]) == (list("ACDZ"), 5)
    night.do(running.enter_result, pairing=night.ready()[0], winner=night.ready()[0].first_id)
    with pytest.raises(Conflict, match="has no result yet"):
        night.do(rounds.pair_again, stage=night.stage("Main"))


def test_a_private_link_is_claimed_through_the_api_and_then_stops_working(club, api):
    night = club.open("swiss", 2)
    link = night["Player 0"].private_url
    claimed = api(club.user("A")).post("/api/v1/entrants/claim/", {"private_url": link}, format="json")
    assert (claimed.json()["username"], Client().get(link).status_code) == ("A", 404)
    assert Client().post(night["Player 0"].private_url, {"do": "withdraw"}).status_code == 404


@pytest.fixture
def transcribed(club):
    night = club.start("swiss", "AB")
    file, score = transcript(["ace_99", "bee"])
    night.do(transcripts.attach, pairing=night.pairing("A-B"), file=file, left=night["B"].pk)
    return night, score[::-1]


def test_a_transcripts_replay_names_the_entrants(transcribed):
    night, score = transcribed
    assert (night.match("A-B").names, night.pairing("A-B").scores) == (["B", "A"], score)


def test_a_cut_off_transcript_does_not_replace_a_complete_one(transcribed):
    night, _ = transcribed
    with pytest.raises(Conflict, match="cut off"):
        night.do(transcripts.attach, pairing=night.pairing("A-B"), file=transcript(["B", "A"], turns=9)[0])


def test_a_transcript_does_not_overwrite_the_entered_score(club):
    night = club.start("swiss", "AB")
    file, score = transcript(["A", "B"])
    winner, other = score.index(max(score)), (min(score) + 1) % 3
    entered = (other, 3) if winner else (3, other)
    night.results("B>A" if winner else "A>B", scores=entered)
    with pytest.raises(Conflict, match="contradicts the result"):
        night.do(transcripts.attach, pairing=night.pairing("A-B"), file=file)
    assert night.pairing("A-B").scores == entered


def test_a_correction_that_contradicts_a_transcript_removes_it(transcribed):
    night, score = transcribed
    night.correct("B>A" if score[0] > score[1] else "A>B")
    assert (night.pairing("A-B").match, night.rulings()[-1]) == (
        None,
        "Removed the transcript of Round 1, A v B.",
    )


def test_a_transcript_is_removed_and_the_result_stays(transcribed):
    night, score = transcribed
    night.rule(transcripts.detach, pairing=night.pairing("A-B"))
    assert (night.pairing("A-B").match, night.pairing("A-B").scores) == (None, score)

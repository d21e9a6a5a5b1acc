"""Exports, and transcripts attached to pairings."""

import csv
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from barpoint.core.errors import Refusal
from games.engine import Action, Kind, Rules, get_variant
from games.matfile import read_mat, write_mat
from tests.support.play import random_match
from tourney.events import running
from tourney.events.entries import services as entries
from tourney.events.exports import as_csv
from tourney.events.results import transcripts


def rows(client, night, name):
    text = client.get(f"/events/{night.id}/{name}").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def transcript(names, length=3, turns=None):
    """A random match as a file, and its final score."""
    rules = Rules(get_variant("standard"), length)
    steps = list(random_match(rules, seed=1))[:turns]
    data = write_mat(rules, names, [action for _, action, _ in steps], {})
    return SimpleUploadedFile("match.mat", data), steps[-1][2].score


def test_a_name_that_looks_like_a_formula_stays_text_in_exports(club, client):
    night = club.open("swiss", name='Cup "Zoë"\r\n; x=1')
    night.do(entries.add_roster, roster="name\n=1+1\n@Zoë")
    night.do(running.start)
    night.do(running.enter_result, pairing=night.ready()[0], winner=night["@Zoë"].pk, scores=(1, 3))
    standings, (pairing,) = rows(client, night, "standings.csv"), rows(client, night, "pairings.csv")
    assert [(row["place"], row["name"]) for row in standings] == [("1", "'@Zoë"), ("2", "'=1+1")]
    assert [pairing[column] for column in ("first", "winner", "second_score")] == ["'=1+1", "'@Zoë", "3"]
    response = client.get(f"/events/{night.id}/export.json")
    assert [row["name"] for row in response.json()["standings"]] == ["@Zoë", "=1+1"]
    assert response["Content-Disposition"] == 'attachment; filename="cup-zoe-x1-export.json"'


@pytest.mark.parametrize(("variant", "extension"), [("hypergammon", "mat"), ("no-hitter", "json")])
def test_the_zip_holds_a_record_of_each_match_played(club, client, variant, extension):
    night = club.open("single-elimination", venue="online", variant=variant, match_points="1")
    night.do(entries.add_bots, level="easy", number=3)
    night.do(running.start)
    club.clock.advance()
    archive = zipfile.ZipFile(io.BytesIO(client.get(f"/events/{night.id}/records.zip").content))
    assert [(name.partition("/")[0], name.rpartition(".")[2]) for name in archive.namelist()] == [
        ("pairings.csv", "csv"),
        ("semi-finals", extension),
        ("final", extension),
    ]


def test_a_transcript_fills_in_the_result_whichever_column_a_player_has(club, client, api):
    night = club.start("swiss", "AB")
    file, (b_score, a_score) = transcript(["b", "a"])
    address = f"/api/v1/pairings/{night.pairing('A-B').pk}/transcript/"
    answer = api(club.director).post(address, {"file": file}, format="multipart").json()
    assert (answer["scores"], night.champions()) == ([a_score, b_score], ["A" if a_score > b_score else "B"])
    assert client.get(f"/matches/{answer['match']}/replay/").status_code == 200
    archive = zipfile.ZipFile(io.BytesIO(client.get(f"/events/{night.id}/records.zip").content))
    assert read_mat(archive.read(archive.namelist()[-1])).match.score == (b_score, a_score)


def test_a_transcript_with_other_names_needs_its_left_player_named(club):
    night = club.start("swiss", "AB")
    attach = {"service": transcripts.attach, "pairing": night.pairing("A-B")}
    with pytest.raises(Refusal, match="Say which player is in its left column"):
        night.do(**attach, file=transcript(["x", "y"])[0])
    file, score = transcript(["x", "y"])
    night.do(**attach, file=file, left=night["A"].pk)
    assert night.pairing("A-B").scores == score


def test_a_transcript_of_one_of_the_players_against_somebody_else_is_questioned(club):
    night = club.start("swiss", "AC")
    with pytest.raises(Refusal, match="is of A v B, and this pairing is A v C"):
        night.do(transcripts.attach, pairing=night.pairing("A-C"), file=transcript("AB")[0])
    assert night.pairing("A-C").status == "ready"


def test_our_own_export_is_known_by_names_that_it_had_to_shorten(club):
    players = ["Featherstonehaugh-Cholmondeley, Maximo", "Bo (junior)"]
    night = club.start("swiss", players)
    night.do(transcripts.attach, pairing=night.ready()[0], file=transcript(players)[0])
    assert night.status == "finished"


LEADER_CONCEDES = b""" 3 point match
 Game 1
 A : 0                           B : 0
  1) 31: 8/5 6/5                 Doubles => 2
  2) Takes                       42: 8/4 6/4
                                 Wins 2 points
 Game 2
 A : 0                           B : 2
  1) 31: 8/5 6/5                 Resigned Match
     Wins 1 point and the match
"""


def forfeited_by_b(turns):
    rules = Rules(get_variant("standard"), 3)
    played = [action for _, action, _ in random_match(rules, seed=1)][:turns]
    return write_mat(rules, "AB", [*played, Action(Kind.FORFEIT, 1)])


@pytest.mark.parametrize(
    ("data", "outcome"),
    [(LEADER_CONCEDES, "retired"), (forfeited_by_b(10), "retired"), (forfeited_by_b(0), "forfeit")],
    ids=["the leader concedes", "our export", "our export of a no-show"],
)
def test_a_match_that_was_given_up_has_no_score(club, data, outcome):
    night = club.start("swiss", "AB")
    night.do(transcripts.attach, pairing=night.pairing("A-B"), file=SimpleUploadedFile("m.mat", data))
    pairing = night.pairing("A-B")
    assert (pairing.winner.name, pairing.outcome, pairing.scores) == ("A", outcome, None)
    assert pairing.match.outcome == "forfeit"
    assert "–" not in night.event.rulings.get(kind="transcript").text
    transcripts.detach_if_contradicted(pairing, club.director, "Checking.")
    assert night.pairing("A-B").match


@pytest.mark.parametrize("name", ["＝1+1", "＋1", "－1", "＠SUM(A1)", "﹦1", " =1", "\t=1"])
def test_every_form_of_a_formulas_first_sign_is_escaped(name):
    assert as_csv([name], [[name], ["Zoë"], [-1]]).decode("utf-8-sig").split("\r\n")[:4] == [
        *[f"'{name}"] * 2,
        *("Zoë", "-1"),
    ]


def test_a_transcript_that_does_not_fit_is_refused_and_nothing_is_kept(club):
    night = club.start("swiss", "AB")
    whole, score = transcript("AB")

    def refused(file, cause):
        with pytest.raises(Refusal, match=cause):
            night.do(transcripts.attach, pairing=night.pairing("A-B"), file=file)

    refused(transcript("AB", length=1)[0], "a match to 1, but this pairing is to 3")
    refused(transcript("AB", turns=10)[0], "stops before the match is won")
    refused(SimpleUploadedFile("notes.mat", b"Shopping list"), ".")
    night.results("B>A" if score[0] > score[1] else "A>B")
    refused(whole, "contradicts the result")
    assert night.pairing("A-B").match is None


def test_the_standings_name_the_champion_of_every_stage_that_has_finished(club, client):
    night = club.start("single-elimination", "ABCD", stages=[{"name": "Plate", "takes": "losers"}])

    def titles():
        return {row["name"]: row["champion_of"] for row in rows(client, night, "standings.csv")}

    night.results("A>D", "B>C", "A>B")
    assert titles() == {"A": "Main", "B": "", "C": "", "D": ""}
    night.results("D>C")
    assert titles() == {"A": "Main", "B": "", "C": "", "D": "Plate"}

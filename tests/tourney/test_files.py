"""Exports, and transcripts attached to pairings."""

import csv
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from barpoint.core.errors import Refusal
from games.engine import Rules, get_variant
from games.matfile import read_mat, write_mat
from tests.support.play import random_match
from tourney.services import entries, running, transcripts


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

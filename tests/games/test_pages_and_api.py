import re
import subprocess
import sys

import pytest
from django.template import Context, Template

from barpoint.core.statements import verbatim
from games import dice_statistics, engine
from games.models import Match
from games.services import records, rulings
from tests.support import ROOT


def test_a_whole_game_over_rest(api, white, black, clock):
    players = [api(white), api(black)]
    match = players[0].post("/api/v1/matches/", {"opponent": "link", "variant": "hypergammon"}).json()
    url = f"/api/v1/matches/{match['id']}/"
    assert api().get("/api/v1/matches/").json() == []
    assert players[1].post(f"{url}join/", {"invite": match["invite"]}).status_code == 200
    assert [found["id"] for found in players[1].get("/api/v1/matches/?mine=true").json()] == [match["id"]]
    for player in players:
        state = player.post(f"{url}actions/", {"type": "ready"}).json()["state"]
    while state["status"] != "finished":
        steps = api().get(f"{url}plays/").json()[0]["steps"]
        command = {"type": "play", "version": state["version"], "steps": steps}
        state = players[state["actor"]].post(f"{url}actions/", command).json()["state"]
    assert state["ending"].endswith("bore off every checker.")
    assert records.read_transcript(api().get(f"{url}mat/").content).games[0].winner == state["winner"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"variant": "chess"}, "Choose from: standard"),
        ({"variant": "pipeline", "house": {"block": "x"}}, "closed-board, any-prime"),
        ({"variant": "99-cube", "length": 5}, "always a 99-point"),
        ({"opponent": "computer", "level": "god"}, "easy, normal, hard"),
        ({"length": -1}, "length"),
    ],
)
def test_a_refused_table_names_the_choices(api, white, body, cause):
    response = api(white).post("/api/v1/matches/", body)
    assert (response.status_code, Match.objects.count()) == (400, 0)
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("address", ["/api/v1/matches/{}/", "/matches/{}/", "/matches/{}/replay/"])
def test_an_unknown_match(client, db, address):
    assert [client.get(address.format(number)).status_code for number in (7, 10**30)] == [404, 404]


@pytest.mark.parametrize("variant", engine.all_variants(), ids=lambda variant: variant.key)
def test_each_rules_page_has_diagrams_and_leads_to_a_table(client, white, variant):
    page = client.get(f"/rules/{variant.key}/").text
    assert "data-diagram" in page and f"variant={variant.key}" in page
    client.force_login(white)
    client.post("/play/", {"opponent": "computer", "variant": variant.key})
    assert Match.objects.get().variant == variant.key


def test_the_form_passes_on_house_rules(client, white):
    client.force_login(white)
    client.post(
        "/play/", {"opponent": "open", "variant": "flatline", "house:flatline:checkers": "one-or-two"}
    )
    assert "one or two" in client.get(Match.objects.get().get_absolute_url()).text.lower()


def test_a_variant_that_mat_cannot_express_exports_as_json(client, casual):
    table = casual(variant="twister")
    assert client.get(f"/matches/{table.id}/record.mat").status_code == 409
    assert records.export(table.match).name.endswith(".json")


def test_the_stand_alone_script_proves_the_dice_and_catches_tampering(casual, tmp_path):
    table = casual(variant="hypergammon").play_out()

    def verify():
        (tmp_path / "record.json").write_bytes(records.export(table.match, "json").content)
        command = [sys.executable, "-I", ROOT / "games/static/games/verify_dice.py", tmp_path / "record.json"]
        return subprocess.run(command, capture_output=True, text=True)

    assert verify().stdout == f"All {table.match.rolls} rolls match.\n"
    roll = table.match.actions.filter(kind="roll").last()
    roll.data["dice"][0] = roll.data["dice"][0] % 6 + 1
    roll.save()
    assert f"Action {roll.number} rolled" in verify().stderr


def test_a_players_own_rolls_are_set_beside_chance(casual, white):
    table = casual(variant="hypergammon").play_out()
    own = [tuple(entry["dice"]) for entry in table.log if (entry["kind"], entry["seat"]) == ("roll", 0)]
    assert dice_statistics.recent_rolls(white.pk) == own[::-1]


def test_the_chance_of_uneven_faces():
    faces = [face for face, count in enumerate((5, 8, 9, 8, 10, 20), 1) for _ in range(count)]
    figures = dice_statistics.statistics(list(zip(faces[::2], faces[1::2], strict=True)))
    # Chi-square is 13.4, on five degrees of freedom.
    assert figures.chance == pytest.approx(0.0199, abs=0.0001)
    assert figures.tallies[5][:3] == ("6s", 20, 10)


def tags_of_recent_matches(player):
    html = Template("{% load games %}{% recent_matches player %}").render(Context({"player": player}))
    return re.findall(r'class="tag[^>]*>(\w+)', html)


def test_the_replay_and_the_lists_show_the_result_that_stands(client, called, white, black):
    table = called().ready()
    table.send(0, "leave")
    rulings.decide(match_id=table.id, winner=0, text=verbatim("The director corrected the result."))
    replay = client.get(f"/matches/{table.id}/replay/").text
    assert "Overruled" in replay and "<b>white wins.</b>" in replay and "white left the match" in replay
    assert [tags_of_recent_matches(player) for player in (white, black)] == [
        ["Won", "Overruled"],
        ["Lost", "Overruled"],
    ]

    rulings.annul(match_id=table.id, text=verbatim("The round was taken back."))
    replay = client.get(f"/matches/{table.id}/replay/").text
    assert "Annulled" in replay and "wins.</b>" not in replay
    assert tags_of_recent_matches(white) == tags_of_recent_matches(black) == ["Annulled"]

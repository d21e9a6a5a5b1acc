import pytest

from bots import reviewing
from bots.models import Review
from games.services import rulings


@pytest.fixture
def table(casual):
    table = casual(variant="hypergammon")
    table.url = f"/api/v1/matches/{table.id}/review/"
    return table


def test_there_is_no_review_of_a_match_in_play(table, api, client):
    player = api(table.users[0])
    assert [player.get(table.url).status_code, player.post(table.url).status_code] == [409, 409]
    assert 'id="review"' not in client.get(f"/matches/{table.id}/replay/").text


def test_a_review_runs_once_in_the_background_and_points_at_the_log(table, api, clock, monkeypatch):
    player = api(table.play_out().users[0])
    assert api().post(table.url).status_code == 401
    assert [player.post(table.url).json()["status"] for _ in range(2)] == ["running"] * 2
    clock.advance()
    monkeypatch.setattr(reviewing, "review_match", None)
    reviewing.run_review(Review.objects.get().pk, 0)
    report = api().get(table.url).json()
    texts = {entry["number"]: entry.get("text") for entry in table.log}
    plays = [decision for decision in report["result"]["decisions"] if decision["kind"] == "play"]
    assert plays and all(texts[play["number"]] is not None for play in plays)


def test_a_match_that_is_played_on_hides_its_old_review(table, api, clock):
    player = api(table.play_out().users[0])
    player.post(table.url)
    clock.advance()
    rulings.restart(match_id=table.id, text="Again.")
    assert player.get(table.url).status_code == 409
    table.ready().play_out()
    assert player.get(table.url).json()["status"] == "none"

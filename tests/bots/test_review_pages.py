import pytest

from barpoint.core.statements import verbatim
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
    monkeypatch.setattr(reviewing, "REVIEWS", None)
    reviewing.run_review(Review.objects.get().pk, 0)
    report = api().get(table.url).json()
    texts = {entry["number"]: entry.get("text") for entry in table.log}
    plays = [decision for decision in report["result"]["decisions"] if decision["kind"] == "play"]
    assert plays and all(texts[play["number"]] is not None for play in plays)


def test_the_quick_result_is_shown_until_expert_has_checked_it(table, api, clock):
    player = api(table.play_out().users[0])
    assert player.post(table.url).json()["quick_result"] is None
    reviewing.run_review(*Review.objects.values_list("pk", "version").get())
    meanwhile = player.post(table.url).json()
    assert (meanwhile["status"], meanwhile["result"], meanwhile["quick_result"]["checked"]) == (
        "running",
        None,
        False,
    )
    clock.advance()
    done = player.post(table.url).json()
    assert (done["status"], done["quick_result"], done["result"]["checked"]) == ("done", None, True)
    before, after = (found["decisions"] for found in (meanwhile["quick_result"], done["result"]))
    assert [each["number"] for each in before] == [each["number"] for each in after]


def test_a_review_stored_without_a_check_opens_with_grades_and_can_be_checked(table, api, clock):
    player = api(table.play_out().users[0])
    player.post(table.url)
    clock.advance()
    stored = Review.objects.get().result
    for part in stored, *stored["decisions"]:
        part.pop("checked", None)
    stored["decisions"][0]["error"] = 0.441
    Review.objects.update(result=stored)
    old = api().get(table.url).json()
    assert (old["status"], old["result"]["checked"], old["result"]["decisions"][0]["grade"]) == (
        "done",
        False,
        "blunder",
    )
    assert player.post(table.url).json()["quick_result"] == old["result"]
    clock.advance()
    assert api().get(table.url).json()["result"]["checked"]


def test_a_match_that_is_played_on_hides_its_old_review(table, api, clock):
    player = api(table.play_out().users[0])
    player.post(table.url)
    clock.advance()
    rulings.restart(match_id=table.id, text=verbatim("Again."))
    assert player.get(table.url).status_code == 409
    table.ready().play_out()
    assert player.get(table.url).json()["status"] == "none"

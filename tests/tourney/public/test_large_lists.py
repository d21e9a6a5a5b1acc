"""What keeps the pages of a large event small and quick."""

import re

import pytest

from tourney.desk import actions
from tourney.events.loading import as_it_stands
from tourney.pages.snapshot import snapshot_of


def boxes(response):
    """By entrant, whether their box is ticked."""
    found = re.findall(r'<input type="checkbox" name="players" value="(\d+)"([^>]*)>', response.text)
    return {int(pk): "checked" in rest for pk, rest in found}


def test_a_long_list_is_cut_short_and_searched_without_losing_a_tick(club, client, monkeypatch):
    monkeypatch.setattr(actions, "PLAYERS", 2)
    night = club.start("swiss", "ABCDEF", pacing="director")
    client.force_login(club.director)
    address, a, b, f = f"/events/{night.id}/desk/swap/", *(night[name].pk for name in "ABF")
    page = client.get(address)
    assert boxes(page) == {a: False, b: False} and "Not listed below: 4." in page.text

    assert boxes(client.post(address, {"search": "", "wanted": " f", "players": [a]})) == {a: True, f: False}
    assert boxes(client.post(address, {"search": "", "wanted": "nobody", "players": [a, f]})) == {
        a: True,
        f: True,
    }
    assert not night.event.rulings.filter(kind="swap").exists()
    assert client.post(address, {"wanted": "nobody", "players": [a, f]}).status_code == 302
    assert night.event.rulings.filter(kind="swap").exists()


@pytest.mark.parametrize("format", ["double-elimination", "swiss", "round-robin"])
def test_a_snapshot_is_made_once_for_each_change_and_is_the_event_as_it_stands(
    club, django_assert_num_queries, format
):
    night = club.start(format, 5, pacing="auto")
    while night.ready():
        event = night.event
        snapshot = snapshot_of(event)
        with django_assert_num_queries(0):
            assert snapshot_of(event) is snapshot
        assert [stage.record for stage in snapshot.reconciled.values()] == [
            stage.record for stage in as_it_stands(event).values()
        ]
        night.play_round()


def test_pages_are_compressed(club, client):
    page = client.get(f"/events/{club.start('swiss', 4).id}/", headers={"Accept-Encoding": "gzip"})
    assert page["Content-Encoding"] == "gzip"

"""The events API, as a director's script uses it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from barpoint.core import paging
from tourney.roster import MAX_FILE_BYTES


class Script:
    def __init__(self, client):
        self.client = client

    def call(self, method, path, status=200, **body):
        multipart = {"format": "multipart"} if "file" in body else {}
        response = getattr(self.client, method)(f"/api/v1/{path}/", body, **multipart)
        assert response.status_code == status, response.content
        return response.data and response.json()

    def get(self, path):
        return self.call("get", path)

    def post(self, path, status=200, **body):
        return self.call("post", path, status, **body)

    def event(self, names, **settings):
        """Returns the event's path, and its entrants' ids by name."""
        settings = {"name": "Club night", "venue": "in-person", "seeding": "as-entered"} | settings
        path = f"events/{self.post('events', 201, **settings)['id']}"
        return path, {name: self.post(f"{path}/entrants", 201, name=name)["id"] for name in names}


@pytest.fixture
def script(club, api):
    return Script(api(club.director))


@pytest.fixture
def public(api):
    return Script(api())


def columns(rows, names):
    return [tuple(row[name] for name in names.split()) for row in rows]


def test_a_single_elimination_from_creation_to_champion(script, public):
    event, ids = script.event("ABC", format="single-elimination", match_points="3-5")
    a, b, c = ids.values()
    assert public.get(event)["status"] == "registering"
    assert columns(public.get(f"{event}/standings"), "entrant wins losses") == [
        (a, 0, 0),
        (b, 0, 0),
        (c, 0, 0),
    ]
    assert script.post(f"{event}/start")["status"] == "running"
    _, semi, final = pairings = public.get(f"{event}/pairings")
    assert columns(pairings, "round bracket points variant entrants status winner") == [
        (1, "top", 3, "standard", [a, None], "bye", a),
        (1, "top", 3, "standard", [b, c], "ready", None),
        (2, "final", 5, "standard", [a, None], "waiting", None),
    ]
    script.post(f"pairings/{final['id']}/result", 409, winner=a)
    script.post(f"pairings/{semi['id']}/result", winner=c, scores=[1, 3])
    script.post(f"pairings/{final['id']}/result", winner=c)
    assert public.get(event)["status"] == "finished"
    assert columns(public.get(f"{event}/standings"), "name place wins losses") == [
        ("C", 1, 2, 0),
        ("A", 2, 0, 1),
        ("B", 3, 0, 1),
    ]


def test_the_same_result_again_changes_nothing_and_another_needs_a_correction(script):
    event, ids = script.event("ABCD", format="single-elimination", match_points="3")
    script.post(f"{event}/start")
    first, second, final = (f"pairings/{row['id']}" for row in script.get(f"{event}/pairings"))
    assert script.post(f"{first}/result", winner=ids["A"]) == script.post(f"{first}/result", winner=ids["A"])
    assert "Correct it instead" in script.post(f"{first}/result", 409, winner=ids["D"])["detail"]
    assert "not in this pairing" in script.post(f"{second}/result", 400, winner=ids["A"])["detail"]
    script.post(f"{second}/result", winner=ids["B"])
    preview = script.post(f"{first}/preview-correction", winner=ids["D"])
    assert columns(preview["voided"], "entrants") == [([ids["A"], ids["B"]],)]
    assert "reason" in script.post(f"{first}/correct", 400, winner=ids["D"])["fields"]
    script.post(f"{first}/correct", winner=ids["D"], reason="Misheard.")
    assert script.get(final)["status"] == "void"
    assert script.get(f"{event}/pairings")[-1]["entrants"] == [ids["D"], ids["B"]]
    assert columns(script.get(f"{event}/rulings"), "kind reason by") == [("correct", "Misheard.", "director")]


def test_twisted_sister_keeps_its_variant_null_until_the_release(script, public):
    event, ids = script.event("ABC", format="twisted-sister", match_points="1")
    script.post(f"{event}/start")
    shown = "bracket variant status"
    assert columns(public.get(f"{event}/pairings"), shown) == [(None, None, "waiting")] * 2
    script.post(f"{event}/release", variant="twister")
    pairings = public.get(f"{event}/pairings")
    assert columns(pairings, shown) == [(None, "twister", "ready"), (None, "twister", "bye")]
    script.post(f"pairings/{pairings[0]['id']}/result", winner=None)
    script.post(f"entrants/{ids['A']}/disqualify", reason="Loaded dice.")
    assert columns(public.get(f"{event}/standings"), "name place wins") == [
        ("C", 1, 1),
        ("B", 2, 0),
        ("A", 3, 0),
    ]


def test_online_the_caller_joins_and_a_pairing_is_playing_once_the_dice_roll(club, script, api):
    event, _ = script.event("", format="swiss", match_points="1", venue="online")
    player = Script(api(club.user("Ann")))
    entrant = player.post(f"{event}/entrants", 201)["id"]
    assert "already entered" in player.post(f"{event}/entrants", 409)["detail"]
    assert "easy, normal, hard" in script.post(f"{event}/entrants", 400, bot="genius")["detail"]
    script.post(f"{event}/entrants", 201, bot="easy")
    script.post(f"{event}/start")
    (pairing,) = player.get(f"{event}/pairings")
    player.post(f"matches/{pairing['match']}/actions", type="ready")
    club.clock.advance(10)
    assert (pairing["status"], player.get(f"pairings/{pairing['id']}")["status"]) == ("ready", "playing")
    player.post(f"entrants/{entrant}/withdraw")
    assert player.get(event)["status"] == "finished"


def test_a_roster_is_entered_in_row_order_or_not_at_all(script):
    event, _ = script.event("", format="swiss", match_points="3")

    def upload(content, status):
        return script.post(f"{event}/roster", status, file=SimpleUploadedFile("roster.csv", content))

    assert "Row 4: Bo is already in row 2" in upload(b"name\nBo\nAl\nBo", 400)["detail"]
    assert "at most 1 MB" in upload(b"x" * (MAX_FILE_BYTES + 1), 400)["detail"]
    upload("Name;Rating\r\nZoë;1600\r\nAl;1500".encode(), 201)
    assert columns(script.get(f"{event}/entrants"), "name rating") == [("Zoë", 1600), ("Al", 1500)]


def test_only_directors_and_the_entrant_learn_a_private_link(club, script, public):
    event, ids = script.event("A", format="swiss", match_points="3")
    link = script.get(f"entrants/{ids['A']}")["private_url"]
    assert link.startswith("/pass/")
    assert public.get(f"entrants/{ids['A']}")["private_url"] is None
    for path in (
        f"/api/v1/{event}/entrants/",
        f"/{event}/",
        f"/{event}/export.json",
        f"/entrants/{ids['A']}/",
    ):
        assert link.split("/")[2] not in public.client.get(path).text


def test_a_long_list_names_its_next_page(club, public, monkeypatch):
    monkeypatch.setattr(paging.ApiPages, "page_size", 2)
    oldest, middle, newest, _ = (club.open("swiss").id for _ in range(4))
    first = public.client.get(f"/api/v1/events/?before={newest + 1}")
    address, relation = first["Link"].split("; ")
    last = public.client.get(address.strip("<>"))
    assert [columns(page.json(), "id") for page in (first, last)] == [[(newest,), (middle,)], [(oldest,)]]
    assert (relation, last.has_header("Link")) == ('rel="next"', False)


def test_events_are_listed_newest_first_by_status_and_page(club, public):
    first, running, last = club.open("swiss"), club.start("swiss", "AB"), club.open("swiss")
    assert columns(public.call("get", "events", status=200, before=last.id), "id") == [
        (running.id,),
        (first.id,),
    ]
    assert columns(public.client.get("/api/v1/events/?status=running").json(), "id") == [(running.id,)]

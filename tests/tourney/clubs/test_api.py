"""The calls that programs rely on, by their names."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile


@pytest.fixture
def post(cast, api):
    def call(path, status=201, by=None, **body):
        answer = api(by or cast.director).post(f"/api/v1/{path}", body)
        assert answer.status_code == status, answer.text
        return answer.json()

    return call


def test_a_club_from_its_founding_to_a_ban(cast, post, api):
    club = post("clubs/", name="Riverside", time_zone="Europe/London", rungs=True)
    at, helper, player = f"clubs/{club['id']}/", cast.user("Helper"), cast.user("A")
    assert (club["slug"], club["rungs"]) == ("riverside-2", True)
    post(f"{at}staff/", username="Helper", role="director")
    named, known = (
        post(f"{at}members/", name="One"),
        post(f"{at}members/", by=helper, name="Two", username="A"),
    )
    post(f"{at}members/", 409, name="ONE")
    file = SimpleUploadedFile("list.csv", b"name,email\nThree,three@example.org\n")
    assert api(helper).post(f"/api/v1/{at}roster/", {"file": file}, format="multipart").status_code == 201
    listed = api(player).get(f"/api/v1/{at}members/").json()
    assert [(m["name"], m["rating"], m["rung"]) for m in listed] == [
        (n, 1500, None) for n in ("One", "Two", "Three")
    ]

    settings = {
        "name": "Cup",
        "format": "swiss",
        "match_points": "5",
        "venue": "in-person",
        "club": club["id"],
    }
    post("events/", 403, by=player, **settings)
    event = post("events/", by=helper, entry="invited", min_entrants=2, weight=1.5, **settings)
    assert (event["club"], event["entry"], event["weight"]) == (club["id"], "invited", 1.5)
    entrants, invitations = (f"events/{event['id']}/{part}/" for part in ("entrants", "invitations"))
    assert post(entrants, member=named["id"])["member"] == named["id"]
    assert post(entrants, 403, by=player)["code"] == "not_invited"
    post(invitations, member=known["id"])
    post(invitations, username="Helper")
    assert post(entrants, by=player)["name"] == "Two"
    post(entrants, 409, by=player)
    post(f"{at}bans/", username="Helper", days=None, reason="For the test.")
    assert post(entrants, 403, by=helper)["code"] == "banned"
    post(f"{at}bans/", member=named["id"], days=3, reason="For the test.")
    post(entrants, 403, member=named["id"])
    claimed = post("members/claim/", 200, by=cast.user("B"), private_url=named["private_url"])
    assert (claimed["name"], claimed["username"]) == ("One", "B")


@pytest.mark.parametrize(
    ("body", "status", "why"),
    [
        ({"time_zone": "Mars/Olympus"}, 400, "no time zone"),
        ({"currency": "£"}, 400, "three letters"),
        ({"slug": "Riverside"}, 409, "taken"),
        ({"slug": "new"}, 409, "taken"),
        ({"name": "\u200b"}, 400, "name"),
    ],
)
def test_a_club_that_cannot_be_is_refused_with_the_reason(post, body, status, why):
    assert why in post("clubs/", status, **{"name": "Hillside", "time_zone": "UTC"} | body)["detail"]


def test_a_name_in_another_script_still_gets_an_address(post):
    assert post("clubs/", name="東京クラブ", time_zone="Asia/Tokyo")["slug"] == "club"


def test_a_club_keeps_an_owner(cast, post):
    at = f"clubs/{cast.club.pk}/"
    assert "needs an owner" in post(f"{at}remove-staff/", 409, username="director")["detail"]
    assert "needs an owner" in post(f"{at}staff/", 409, username="director", role="director")["detail"]


def test_a_site_admin_makes_a_club_the_home_page(cast, post, client):
    other = post("clubs/", name="Hillside", time_zone="UTC")["id"]
    for club in (other, cast.club.pk):
        post(f"clubs/{club}/standing/", 200, by=cast.admin, is_home=True)
    assert "<h1>Riverside</h1>" in client.get("/").text
    assert "site/home.html" in [template.name for template in client.get("/?lobby").templates]

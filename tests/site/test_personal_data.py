import json

import pytest
from django.apps import apps
from django.core import serializers
from django.test import Client

from barpoint.core.accounts import services as accounts
from barpoint.core.models import User
from barpoint.site.audit import faults
from games.services import chat, play, tables
from tests.support import PASSWORD
from tests.tourney.club import Club
from tourney.clubs import discipline
from tourney.clubs import services as clubs
from tourney.events import setup
from tourney.events.results import reports

ME = "/api/v1/accounts/me/"
KNOCKOUT = "single-elimination"


@pytest.fixture
def club(db, clock):
    return Club(clock)


@pytest.fixture
def zebedee(make_user):
    return make_user("Zebedee", email="zeb@example.org")


@pytest.fixture
def career(club, zebedee):
    """A casual match, an event of a club and one of none, and one to come."""
    match = tables.open_table(host=zebedee)
    tables.take_seat(match_id=match.pk, user=club.user("A"))
    for user, text in ((zebedee, "I live at Mill Lane"), (club.user("A"), "Good luck")):
        chat.say(match_id=match.pk, user=user, text=text)
    play.act(match_id=match.pk, user=zebedee, command=play.parse_command({"type": "leave"}))
    home = clubs.found_club(by=club.director, name="The Anchor", time_zone="UTC")
    nights = [club.start(KNOCKOUT, ["Zebedee", "A"], club=where) for where in (None, home)]
    for night in nights:
        reports.call_director(
            entrant=night["Zebedee"], pairing=night.pairing("Zebedee-A"), message="Mill Lane"
        )
        night.results("Zebedee>A")
    club.open(KNOCKOUT, ["Zebedee"])
    club.clock.advance()
    return nights


def everything_stored():
    return serializers.serialize(
        "json", [row for model in apps.get_models() for row in model._base_manager.all()]
    )


def test_deleting_leaves_results_under_a_label_and_nothing_of_the_person(api, zebedee, career):
    assert "Zebedee" in everything_stored()
    client = api(zebedee)
    assert client.delete(ME, {"password": PASSWORD}).status_code == 204
    stored = everything_stored().lower()
    assert [word for word in ("zebedee", "zeb@", "mill lane") if word in stored] == []
    assert "good luck" in stored
    champions = [api().get(f"/api/v1/events/{night.id}/standings/").json()[0] for night in career]
    assert [(row["name"].rstrip("0123456789"), row["wins"]) for row in champions] == [
        ("deleted-", 1),
        ("Anonymous ", 1),
    ]
    assert client.get(ME).status_code == 401
    assert accounts.sign_up(username="Zebedee", password=PASSWORD, address="::1").pk != zebedee.pk
    assert list(faults()) == []


def test_the_page_deletes_only_with_the_password(zebedee):
    client = Client()
    client.force_login(zebedee)
    assert "That is not your password." in client.post("/account/delete/", {"password": "guess"}).text
    assert (
        "Your account is deleted."
        in client.post("/account/delete/", {"password": PASSWORD}, follow=True).text
    )
    assert client.get("/account/").status_code == 302 and not User.objects.named("Zebedee").exists()


def test_what_others_typed_stays_as_it_was(api, club, make_user):
    may = make_user("May")
    night = club.start(KNOCKOUT, ["May", "A"])
    night.do(setup.announce, text="The next night is on 12 May")
    night.results("May>A")
    assert api(may).delete(ME, {"password": PASSWORD}).status_code == 204
    assert night.event.announcements.get().text == "The next night is on 12 May"
    assert not [
        entry.text for entry in night.event.rulings.all() if "May" in entry.text.replace("12 May", "")
    ]


def test_a_club_keeps_the_name_of_somebody_whom_it_has_banned(api, club, zebedee, career):
    member = zebedee.memberships.get()
    discipline.ban(member=member, by=club.director, days=None, reason="Loaded dice")
    assert api(zebedee).delete(ME, {"password": PASSWORD}).status_code == 204
    member.refresh_from_db()
    assert (member.name, member.user, member.sanctions.bans_in_force().count()) == ("Zebedee", None, 1)


def own_club(club, user):
    home = clubs.found_club(by=user, name="The Anchor", time_zone="UTC")
    home.staff.create(user=club.director, role="director")


@pytest.mark.parametrize(
    ("tie", "cause"),
    [
        (lambda club, user: tables.open_table(host=user), "still at a table"),
        (lambda club, user: club.start(KNOCKOUT, ["Zebedee", "A"]), "You are in Club night"),
        (
            lambda club, user: setup.create_event(by=user, name="Mine", format=KNOCKOUT),
            "only director of Mine",
        ),
        (own_club, "only owner of The Anchor"),
        (lambda club, user: User.objects.filter(pk=user.pk).update(is_superuser=True), "only admin"),
    ],
)
def test_somebody_whom_others_wait_for_is_told_what_to_do_first(api, club, zebedee, tie, cause):
    tie(club, zebedee)
    client = api(zebedee)
    before = everything_stored()
    answer = client.delete(ME, {"password": PASSWORD})
    assert answer.status_code == 409 and cause in answer.json()["detail"]
    assert everything_stored() == before


def test_the_export_has_their_own_data_and_no_secret(api, zebedee, career):
    data = api(zebedee).get(f"{ME}export/").json()
    assert data["account"]["email"] == "zeb@example.org"
    assert [line["typed"] for line in data["table_chat"]] == ["I live at Mill Lane"]
    assert [row["winner_name"] for row in data["results"]] == ["Zebedee"] * 2
    assert [len(data[part]) for part in ("entries", "matches", "memberships", "tokens")] == [3, 1, 1, 1]
    secrets = [zebedee.password, zebedee.tokens.get().digest, *zebedee.entries.values_list("key", flat=True)]
    assert [secret for secret in secrets if secret in json.dumps(data)] == []
    client = Client()
    client.force_login(zebedee)
    assert client.get("/account/export.json").json().keys() == data.keys()
    assert api().get(f"{ME}export/").status_code == 401


def test_a_new_password_ends_every_token(api, zebedee):
    old = api(zebedee)
    client = Client()
    client.force_login(zebedee)
    assert old.get(ME).status_code == 200
    new = dict.fromkeys(("new_password1", "new_password2"), "another-long-one")
    client.post("/account/password/", {"old_password": PASSWORD} | new)
    assert old.get(ME).status_code == 401
    old = api(zebedee)
    zebedee.refresh_from_db()
    client.post(client.get(accounts.password_reset_path(zebedee)).url, new)
    assert old.get(ME).status_code == 401


def test_the_reset_address_changes_only_with_the_password(api, zebedee):
    client = api(zebedee)
    for proof, status in (({}, 403), ({"password": "guess"}, 403), ({"password": PASSWORD}, 200)):
        assert client.patch(ME, {"email": "new@example.org"} | proof).status_code == status
        assert (client.get(ME).json()["email"] == "new@example.org") is (status == 200)
    assert client.patch(ME, client.get(ME).json() | {"auto_forced_plays": True}).json()["auto_forced_plays"]

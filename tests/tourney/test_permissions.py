"""Every route, as a director, a site admin, a player, a stranger and nobody."""

import pytest
from django.test import Client
from django.urls import reverse

from barpoint.core.models import User
from tests.tourney.routes import ACTION_PAGES, api_writes, send, subjects, undone
from tourney.desk.fragments import may_see_desk
from tourney.events.stages import stage_setup

DIRECTORS = {"director", "admin"}
ACCOUNTS = DIRECTORS | {"player", "opponent", "stranger"}
#: Whoever may use these. Every other write is for directors alone.
NOT_ONLY_DIRECTORS = {
    "post events/": ACCOUNTS,
    "post events/{id}/entrants/": ACCOUNTS,
    "post pairings/{id}/report/": {"player", "opponent"},
    "post pairings/{id}/call-director/": {"player", "opponent"},
    "post entrants/{id}/ask-to-return/": {"player"},
    "post entrants/{id}/check-in/": DIRECTORS | {"player"},
    "post entrants/{id}/withdraw/": DIRECTORS | {"player"},
    "post entrants/claim/": ACCOUNTS,
    "post entrants/{id}/accept/": {"player"},
    "post entrants/{id}/check-out/": DIRECTORS | {"player"},
    "post stages/{id}/entrants/": DIRECTORS | {"player"},
    "post stages/{id}/decline/": DIRECTORS | {"player"},
    "delete entrants/{id}/": DIRECTORS | {"player"},
}


@pytest.fixture
def about(club):
    night = club.start("swiss", "ABCD")
    night.do(stage_setup.add_stage, name="Last chance", format="single-elimination", takes="sign-up")
    return subjects(night)


@pytest.fixture
def cast(club, about):
    stranger = club.user("Stranger")
    club.open("swiss").event.directors.add(stranger)  # Directing another event gives no say in this one.
    admin = User.objects.create(username="admin", is_superuser=True, is_staff=True)
    players = {"player": club.user("A"), "opponent": club.user("C")}
    return {"director": club.director, "admin": admin, "stranger": stranger} | players


@pytest.fixture
def browsers(cast):
    clients = {role: Client() for role in cast}
    for role, client in clients.items():
        client.force_login(cast[role])
    return clients


@pytest.mark.slow
def test_each_api_write_is_open_to_exactly_those_who_may_use_it(about, cast, api):
    clients = {role: api(user) for role, user in cast.items()}
    nobody = api()
    assert NOT_ONLY_DIRECTORS.keys() < api_writes().keys()
    for route in api_writes():
        assert send(nobody, route, about, {}).status_code == 401, route
        lift_exclusion = set()
        for role, client in clients.items():
            with undone():
                body = {"entrant": about["entrant"].pk} if "entrant" in api_writes()[route] else {}
                if send(client, route, about, body).status_code != 403:
                    lift_exclusion.add(role)
        assert lift_exclusion == NOT_ONLY_DIRECTORS.get(route, DIRECTORS), route


@pytest.mark.parametrize("body", [{"name": "Zed"}, {"bot": "easy"}, {"username": "Stranger"}])
def test_only_a_director_enters_somebody_else(about, cast, api, body):
    assert send(api(cast["player"]), "post events/{id}/entrants/", about, body).status_code == 403


def test_everything_but_the_calls_can_be_read_without_a_token(about, cast, api):
    event, nobody = f"/api/v1/events/{about['event'].pk}/", api()
    for part in ("", "entrants/", "pairings/", "standings/", "rulings/", "log/", "stages/", "announcements/"):
        assert nobody.get(event + part).status_code == 200
    readers = {role for role, user in cast.items() if api(user).get(event + "calls/").status_code == 200}
    assert (readers, nobody.get(event + "calls/").status_code) == (DIRECTORS, 401)


@pytest.mark.slow
def test_each_page_of_the_desk_is_for_directors_alone(about, browsers, client):
    pages = [reverse(f"tourney:{kind}-action", args=[about[kind].pk, key]) for kind, key in ACTION_PAGES]
    pages += [
        reverse(f"tourney:{name}", args=[about["event"].pk]) for name in ("desk", "settings", "private-links")
    ]
    for page in pages:
        assert client.post(page).url.startswith("/login/"), page
        assert browsers["director"].get(page).status_code == 200, page
        with undone():
            assert browsers["admin"].post(page).status_code in (200, 302, 400, 409), page
        for role in ("player", "stranger"):
            assert browsers[role].post(page).status_code == 403, page
    version = about["event"].version
    about["event"].refresh_from_db()
    assert about["event"].version == version, "Looking at a page changed the event."


def test_only_a_director_is_offered_rulings_or_the_live_desk(about, cast, browsers):
    for subject in (about["pairing"], about["entrant"]):
        offered = {
            r
            for r, client in browsers.items()
            if "As director" in client.get(subject.get_absolute_url()).text
        }
        assert offered == DIRECTORS
    watchers = {
        role for role, user in (cast | {"nobody": None}).items() if may_see_desk(user, about["event"].pk)
    }
    assert watchers == DIRECTORS


def test_a_players_buttons_work_only_on_their_own_entry(about, browsers):
    page, call = (
        about["event"].get_absolute_url(),
        reverse("tourney:call-director", args=[about["pairing"].pk]),
    )
    assert browsers["stranger"].post(page, {"do": "withdraw"}).status_code == 403
    assert browsers["stranger"].post(call).status_code == 403
    assert Client().post(page, {"do": "withdraw"}).status_code == 403
    other = about["event"].pairings.latest("pk")
    report = {"do": "report", "pairing": other.pk, "winner": other.first_id}
    about["event"].entrants.filter(pk=about["entrant"].pk).update(user=None)
    assert Client().post(about["entrant"].private_url, report).status_code == 403

"""Every route of a club, found from the route tables, as each kind of person."""

import json
from functools import cache

import pytest
from django.test import Client
from django.urls import URLPattern, reverse
from drf_spectacular.generators import SchemaGenerator

from tests.tourney.routes import ACTION_PAGES, is_done_or_refused, undone
from tourney.clubs import discipline, services, urls
from tourney.clubs.actions import ACTIONS
from tourney.events import running, setup

OWNERS = {"owner", "admin"}
STAFF = OWNERS | {"director"}
INSIDERS = STAFF | {"member", "other member"}
ACCOUNTS = INSIDERS | {"event director", "other owner"}
EVERYBODY = ACCOUNTS | {"nobody"}
#: Whoever may use these. Every other route is for the staff alone.
API = {
    **dict.fromkeys(["get clubs/", "get clubs/{id}/", "get clubs/{id}/staff/"], EVERYBODY),
    "get members/{id}/": EVERYBODY,  # This one has played.
    "get clubs/{id}/members/": INSIDERS,
    **dict.fromkeys(["post clubs/", "post clubs/{id}/join/", "post members/claim/"], ACCOUNTS),
    **dict.fromkeys(["patch clubs/{id}/", "post clubs/{id}/staff/", "post clubs/{id}/remove-staff/"], OWNERS),
    **dict.fromkeys(["post members/{id}/leave/", "post members/{id}/anonymise/"], STAFF | {"member"}),
    "get members/{id}/discipline/": STAFF | {"member"},
    "post clubs/{id}/standing/": {"admin"},
}
PAGES = {
    **dict.fromkeys(["clubs", "club", "member", "claim"], EVERYBODY),
    "members": INSIDERS,
    **dict.fromkeys(["found", "club join"], ACCOUNTS),
    **dict.fromkeys(["settings", "club add-staff", "club remove-staff"], OWNERS),
    **dict.fromkeys(["member leave", "member anonymise"], STAFF | {"member"}),
    "club standing": {"admin"},
}
PRIVATE = ("private@example.org", "FED-77", "Private reason")


@pytest.fixture
def member(cast):
    member = cast.add("A", username=cast.user("A").username, email=PRIVATE[0], federation_number=PRIVATE[1])
    discipline.warn(member=member, by=cast.director, reason=PRIVATE[2])
    return member


@pytest.fixture
def night(cast, member):
    night = cast.open(players="AB")
    night.do(running.start, roster="Unclaimed")
    return night


@pytest.fixture
def people(cast, member, night):
    services.set_staff(club=cast.club, by=cast.director, username=cast.user("D").username, role="director")
    services.found_club(by=cast.user("Rival"), name="Hillside", time_zone="UTC")
    night.do(setup.add_director, username=cast.user("E").username)
    return {
        "owner": cast.director,
        "admin": cast.admin,
        "director": cast.user("D"),
        "member": member.user,
        "other member": cast.with_account("C").user,
        "event director": cast.user("E"),
        "other owner": cast.user("Rival"),
        "nobody": None,
    }


@pytest.fixture
def browsers(people):
    clients = {role: Client() for role in people}
    for role in ACCOUNTS:
        clients[role].force_login(people[role])
    return clients


@cache
def api_routes():
    """Each method and path, with the names of its body's fields."""
    schema = SchemaGenerator(patterns=urls.router.urls).get_schema(public=True)

    def fields(operation):
        for body in operation.get("requestBody", {}).get("content", {}).values():
            return list(schema["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]["properties"])
        return []

    return {
        f"{method} {route[1:]}": fields(op)
        for route, ops in schema["paths"].items()
        for method, op in ops.items()
    }


def send(client, route, member, body=None):
    method, address = route.split()
    address = address.format(id=member.club_id if address.startswith("clubs") else member.pk)
    with undone():
        if "file" in api_routes()[route]:
            return client.post(f"/api/v1/{address}", {}, format="multipart")
        return client.generic(
            method.upper(), f"/api/v1/{address}", json.dumps(body or {}), "application/json"
        )


def pages(cast, member):
    values = {"slug": cast.club.slug, "pk": member.pk, "key": cast.member("Unclaimed").key}
    for pattern in urls.urlpatterns:
        if not isinstance(pattern, URLPattern):  # The API's routes.
            continue
        arguments = {name: values[name] for name in pattern.pattern.converters}
        subject, _, is_action = pattern.name.partition("-")
        for key in ACTIONS[subject] if is_action else [None]:
            address = reverse(f"clubs:{pattern.name}", kwargs=arguments | ({"key": key} if key else {}))
            yield (f"{subject} {key}" if key else pattern.name), address


@pytest.mark.slow
def test_each_api_route_is_open_to_exactly_those_who_may_use_it(people, member, api):
    clients = {role: api(user) for role, user in people.items()}
    assert API.keys() < api_routes().keys()
    faults = []
    for route in api_routes():
        answers = {role: send(client, route, member) for role, client in clients.items()}
        refused = {role: each.status_code for role, each in answers.items() if not is_done_or_refused(each)}
        excluded = EVERYBODY - API.get(route, STAFF)
        logs_in = {"nobody"} if API.get(route) != INSIDERS else set()
        if refused != {role: 401 if role in logs_in else 403 for role in excluded}:
            faults.append(f"{route} is refused to {refused}")
        told = {role for role, answer in answers.items() if any(word in answer.text for word in PRIVATE)}
        assert told <= (STAFF | {"member"} if "discipline" in route else STAFF), route
    assert not faults, "\n".join(faults)


@pytest.mark.slow
def test_each_page_is_open_to_exactly_those_who_may_use_it(cast, member, browsers):
    found = dict(pages(cast, member))
    assert PAGES.keys() < found.keys()
    for name, address in found.items():
        allowed = PAGES.get(name, STAFF)
        for role in allowed:
            assert browsers[role].get(address).status_code == 200, (name, role)
        for role in EVERYBODY - allowed:
            logs_in = role == "nobody" and name != "members"
            for answer in (browsers[role].get(address), browsers[role].post(address)):
                assert answer.url.startswith("/login/") if logs_in else answer.status_code == 403, (
                    name,
                    role,
                )


def test_another_clubs_staff_can_do_nothing_at_the_desk(night, browsers):
    for page in [f"/events/{night.id}/desk/{key}/" for kind, key in ACTION_PAGES if kind == "event"]:
        assert browsers["director"].get(page).status_code == 200, page
        assert browsers["other owner"].post(page).status_code == 403, page
    assert browsers["other owner"].get("/events/new/?club=riverside").status_code == 403


def test_details_and_private_links_reach_the_staff_alone(cast, member, night, browsers):
    unclaimed = cast.member("Unclaimed")
    addresses = [
        address for name, address in pages(cast, member) if PAGES.get(name) == EVERYBODY and name != "claim"
    ]
    addresses += ["/clubs/riverside/members/"]
    addresses += [unclaimed.get_absolute_url(), f"/api/v1/clubs/{cast.club.pk}/members/", "/players/A/"]
    addresses += [
        f"/events/{night.id}/{part}" for part in ("", "desk/", "log/?all", "export.json", "standings.csv")
    ]
    addresses += [night["A"].get_absolute_url(), "/clubs/riverside/members/?q=private"]
    for role in ("director", "member", "event director", "other owner", "nobody"):
        shown = "".join(browsers[role].get(address).text for address in addresses)
        expected = {"director": {*PRIVATE, unclaimed.key}, "member": {PRIVATE[2]}}.get(role, set())
        assert {word for word in (*PRIVATE, unclaimed.key) if word in shown} == expected, role
    assert "Nobody here has that name" in browsers["member"].get(addresses[-1]).text


@pytest.mark.slow
@pytest.mark.postgres
def test_no_field_crashes_on_an_odd_value(cast, member, api):
    cast.approve()
    client = api(cast.admin)
    sound = {"name": "Zed", "time_zone": "UTC", "reason": "Because.", "username": "A", "role": "owner"}
    sound |= {"amount": 1, "points": 1, "sanction": 1, "into": 1}
    faults = []
    for route, fields in api_routes().items():
        for field in fields:
            for odd in ["a\0b", "\ufb2c" * 55, "9" * 30, 10**30, "", None, ["\ud800"]]:
                body = {name: sound[name] for name in fields if name in sound} | {field: odd}
                answer = send(client, route, member, body)
                if not is_done_or_refused(answer):
                    faults.append(f"{answer.status_code} from {route} for {body!a}")
    assert not faults, "\n".join(faults)

"""The API acts on nothing that it does not understand."""

import json
import re
from functools import cache

import pytest
from django.db import connection
from django.urls import URLResolver, get_resolver
from drf_spectacular.generators import SchemaGenerator
from rest_framework.settings import api_settings

from barpoint.core.limits import MAX_REQUEST_BYTES
from tests.support.api_writes import SERIES, WHY, WRITES, World, on
from tests.tourney.notices.conftest import mail_server, receiver  # noqa: F401
from tourney.clubs.models import Member
from tourney.seasons.models import Season

CHANGES_NOTHING = {"post pairings/{id}/preview-correction/"}


@pytest.fixture
def world(db, clock, api, receiver, mail_server):  # noqa: F811
    return World(clock, api, receiver)


@cache
def schema():
    return SchemaGenerator().get_schema(public=True)


def operations():
    return {
        f"{method} {path.removeprefix('/api/v1/')}": operation
        for path, methods in schema()["paths"].items()
        for method, operation in methods.items()
    }


def fields_of(route):
    for body in operations()[route].get("requestBody", {}).get("content", {}).values():
        return schema()["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]["properties"]
    return {}


def database():
    with connection.cursor() as cursor:
        rows = {}
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            rows[table] = sorted(map(repr, cursor.fetchall()))
        return rows


def named_in(answer):
    assert answer.status_code == 400, answer.text
    assert all(name in answer.json()["detail"] for name in answer.json()["fields"])
    return set(answer.json()["fields"])


def test_every_write_has_a_call_that_succeeds():
    assert {route for route in operations() if not route.startswith("get ")} == WRITES.keys()


def test_no_view_of_the_api_steps_around_the_check():
    def views(resolver, prefix=""):
        for pattern in resolver.url_patterns:
            route = prefix + str(pattern.pattern)
            if isinstance(pattern, URLResolver):
                yield from views(pattern, route)
            elif route.startswith("api/"):
                yield route, pattern.callback

    for route, view in views(get_resolver()):
        throttles = view.initkwargs.get("throttle_classes", view.cls.throttle_classes)
        assert throttles == api_settings.DEFAULT_THROTTLE_CLASSES, route


@pytest.mark.slow
@pytest.mark.parametrize("route", WRITES)
def test_a_write_does_nothing_with_an_unknown_field_or_a_preview(world, route):
    call = WRITES[route](world)
    world.client(call.by)
    before = database()
    assert named_in(world.send(route, call, dry_run=True)) == {"dry_run"}
    assert named_in(world.send(route, call, "?preview=true")) == {"preview"}
    shown = world.send(route, call, preview=True)
    if "preview" in fields_of(route):
        assert shown.status_code == 200 and shown.json()["confirmation"], shown.text
    else:
        assert named_in(shown) == {"preview"}
    assert database() == before

    world.did(route, call)
    assert (database() == before) == (route in CHANGES_NOTHING)


@pytest.mark.slow
@pytest.mark.parametrize("route", [route for route in WRITES if route.startswith(("patch ", "put "))])
def test_what_was_read_can_be_sent_back(world, route):
    call = WRITES[route](world)
    read = world.did("get " + route.split()[1], call._replace(body={}))
    world.did(route, call._replace(body=read | call.body))


def test_every_read_refuses_an_unknown_parameter(world):
    for route in operations():
        if route.startswith("get "):
            address = re.sub(r"\{\w+\}", "1", route.split()[1])
            answer = world.client("admin").get(f"/api/v1/{address}?colour=red")
            assert named_in(answer) == {"colour"}, route


def test_the_reference_keeps_its_own_parameters(world):
    assert world.client(None).get("/api/v1/?script=").status_code == 200
    assert world.client(None).get("/api/v1/events/?format=json").status_code == 200
    assert named_in(world.client(None).get("/api/v1/events/?format=swiss")) == {"format"}
    assert named_in(world.client("A").get("/api/v1/matches/?mine=perhaps")) == {"mine"}


@pytest.mark.parametrize("body", [{"members": [1, 2]}, {"id": 1}, {"checked_in": True}])
def test_a_misspelt_entry_does_not_enter_the_caller(world, body):
    assert named_in(world.send("post events/{id}/entrants/", on(world.coming.id, **body))) == body.keys()
    assert world.coming.event.entrants.count() == 4


def test_an_unknown_field_is_found_at_any_depth(world):
    pots = [{"fee": "1", "split": "100"}, {"fee": "1", "split": "100", "rake": 5}]
    body = SERIES | {"event": SERIES["event"] | {"colour": "red"}, "pots": pots}
    answer = world.send("post clubs/{id}/series/", on(world.club, **body))
    assert named_in(answer) == {"event.colour", "pots.1.rake"}


def test_a_form_is_held_to_the_same_fields(world):
    address, client = f"/api/v1/clubs/{world.club.pk}/series/", world.client("director")
    form = {"event.name": "Tuesday", "event.format": "swiss", "first": SERIES["first"], "rule": "FREQ=WEEKLY"}
    odd = {"event.colour": "red", "rule.count": 3}
    assert named_in(client.post(address, form | odd, format="multipart")) == odd.keys()
    assert client.post(address, form, format="multipart").status_code == 201


@pytest.mark.parametrize("body", ['[{"preview": true}]', '"preview"', '{"\\ud800": 1}'])
def test_a_call_without_fields_reads_its_body_too(world, body):
    address = f"/api/v1/members/{world.named.pk}/leave/"
    assert world.client("director").post(address, body, content_type="application/json").status_code == 400
    assert world.names() == ["Named"]


def test_the_chat_of_a_kept_table_takes_its_invite(world):
    table = world.did("post matches/", on(opponent="link"))
    route, call, invite = (
        "post matches/{id}/chat/",
        on(table, by="Friend", text="Hi"),
        f"?invite={table['invite']}",
    )
    assert [world.send(route, call, query).status_code for query in ("", invite)] == [403, 201]
    read = (
        world.send("get matches/{id}/chat/", on(table, by="Friend"), query).text for query in ("", invite)
    )
    assert ['"Hi"' in text for text in read] == [False, True]


def test_a_whole_answer_can_be_posted_as_a_copy(world):
    read = world.did("get stages/{id}/", on(world.stage))
    world.did("post events/{id}/stages/", on(world.coming.id, **read | {"name": "Copy"}))
    read = world.did("get events/{id}/", on(world.coming.id))
    assert world.did("post events/", on(**read))["id"] != read["id"]


def test_a_change_of_settings_is_previewed_and_confirmed(world):
    route, call = "patch events/{id}/", on(world.night.id, name="Renamed")
    shown = world.send(route, call, preview=True).json()
    assert "Renamed" in shown["rulings"][0] and world.night.event.name == "Club night"
    assert world.send(route, call, confirmation=shown["confirmation"]).json()["name"] == "Renamed"


def test_a_merge_is_previewed_and_refused_if_more_has_happened(world):
    route, call = "post members/{id}/merge/", on(world.named, into=world.regular.pk)
    world.play("Named", "Other")
    shown = world.send(route, call, preview=True).json()
    assert shown["effects"] == [
        "Named leaves the list, and Regular stays.",
        "1 event moves to Regular.",
        "Both histories belong to the account Regular.",
    ]
    world.play("Named", "Other")
    again = world.send(route, call, confirmation=shown["confirmation"])
    assert (again.status_code, again.json()["code"]) == (409, "effects_changed")
    confirmation = again.json()["preview"]["confirmation"]
    assert world.send(route, call, confirmation=confirmation).json()["name"] == "Regular"
    assert (
        world.send(route, on(world.member("Other"), into=world.regular.pk), preview=True).status_code == 409
    )


def test_deleting_a_season_is_previewed_for_its_staff(world):
    route, call = "delete seasons/{id}/", on(world.season)
    world.play("A", "B")
    shown = world.send(route, call, preview=True).json()
    assert shown["effects"] == ["The season Year is deleted, with its table.", "Its 1 event stays."]
    assert world.send(route, call._replace(by="Stranger"), preview=True).status_code == 403
    assert world.send(route, call, confirmation=shown["confirmation"]).status_code == 204
    assert not Season.objects.exists()


def test_anonymising_needs_the_confirmation_of_its_own_preview(world):
    route, call = "post members/{id}/anonymise/", on(world.named)
    world.play("Named", "Other")
    assert world.send(route, call).json()["code"] == "unconfirmed"
    anothers = world.send(route, on(world.regular), preview=True).json()["confirmation"]
    assert world.send(route, call, confirmation=anothers).status_code == 409
    shown = world.send(route, call, preview=True).json()
    assert shown["effects"] == [
        f"Named becomes Anonymous {world.named.pk}, and leaves the member list.",
        "Their results in 1 event stay, under that label.",
    ]
    assert not Member.objects.filter(anonymous=True).exists()
    answer = world.send(route, call, confirmation=shown["confirmation"])
    assert answer.json()["name"] == f"Anonymous {world.named.pk}"


def test_the_page_that_anonymises_needs_its_box_ticked(world, client):
    client.force_login(world.director)
    page = f"/members/{world.named.pk}/do/anonymise/"
    unticked = client.post(page)
    assert unticked.status_code == 400 and "Named becomes Anonymous" in unticked.text
    assert world.names() == ["Named"]
    client.post(page, {"confirmation": re.search(r'name="confirmation" value="(\w+)"', unticked.text)[1]})
    assert world.names() == []


def test_a_large_body_is_read_up_to_the_limit_and_then_refused_in_json(world):
    def cancel(size):
        body = json.dumps(WHY).ljust(size)
        address = f"/api/v1/events/{world.night.id}/cancel/"
        return world.client("director").post(address, body, content_type="application/json")

    refused = cancel(MAX_REQUEST_BYTES + 1)
    assert (refused.status_code, refused.json()["code"]) == (413, "too_large")
    assert cancel(4 * 2**20).json()["status"] == "cancelled"

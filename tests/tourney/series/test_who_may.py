"""Every route of series, seasons and money, found from their own tables, as each kind of user."""

import re
from datetime import date, datetime

import pytest
from django.test import Client
from django.urls import include, path, reverse
from drf_spectacular.generators import SchemaGenerator

from tests.tourney.club import Night
from tests.tourney.routes import undone
from tourney.clubs.services import found_club
from tourney.events import running
from tourney.money import urls as money_urls
from tourney.money.services import tick
from tourney.seasons import urls as seasons_urls
from tourney.seasons.services import create_season
from tourney.series import urls as series_urls
from tourney.series.services import create_series

MODULES = (money_urls, series_urls, seasons_urls)
STAFF = {"owner", "director", "admin"}
PUBLIC_PAGES = {"series:calendar", "series:feed"} | {
    f"seasons:{name}" for name in ("seasons", "ratings", "season", "csv", "member")
}
PUBLIC_CALLS = {f"get clubs/{{id}}/{part}/" for part in ("events", "seasons")} | {
    f"get seasons/{{id}}/{part}" for part in ("", "standings/", "scores/")
}


@pytest.fixture
def ids(cast):
    staff = {"club": cast.club, "by": cast.director}
    event = {"name": "Night", "format": "single-elimination", "venue": "in-person"}
    pots = [{"name": "Hush", "fee": "77.31", "split": "100"}]
    first = datetime.fromisoformat("2030-01-01T20:00")
    series = create_series(**staff, event=event, first=first, rule="FREQ=WEEKLY", pots=pots)
    season = create_season(**staff, name="2030", starts_on=date(2030, 1, 1), ends_on=date(2030, 12, 31))
    cast.with_account("Ann")
    night = Night(cast, cast.club.events.get())
    night.do(running.start, roster="Ann\nB")
    night.play_round()
    tick(pot=night.event.pots.get(), by=cast.director, paid=[night["B"].pk])
    found = {"clubs": cast.club, "series": series, "seasons": season, "events": night.event}
    return {kind: row.pk for kind, row in found.items()} | {"pots": night.event.pots.get().pk}


@pytest.fixture
def people(cast, ids):
    cast.club.staff.create(user=cast.user("helper"), role="director")
    found_club(by=cast.user("rival"), name="Hilltop", time_zone="UTC")
    cast.club.events.get().directors.add(cast.user("guest-director"))
    others = {name: cast.user(name) for name in ("Ann", "rival", "guest-director")}
    return {
        "owner": cast.director,
        "director": cast.user("helper"),
        "admin": cast.admin,
        "nobody": None,
    } | others


def pages(cast, ids):
    for module in MODULES:
        for route in module.urlpatterns[1:]:
            known = {
                "slug": cast.club.slug,
                "pk": ids[str(route.pattern).split("/")[0]],
                "member": cast.member("B").pk,
            }
            name = f"{module.app_name}:{route.name}"
            yield name, reverse(name, kwargs={key: known[key] for key in route.pattern.converters})


def test_each_api_call_is_public_or_for_the_clubs_staff(ids, people, api):
    schema = SchemaGenerator(patterns=[path("", include(module)) for module in MODULES]).get_schema(
        public=True
    )
    calls = {
        f"{method} {route.removeprefix('/api/v1/')}"
        for route, ways in schema["paths"].items()
        for method in ways
    }
    assert calls > PUBLIC_CALLS
    clients = {role: api(user) for role, user in people.items()}
    for call in calls:
        method, route = call.split()
        statuses = {}
        for role, client in clients.items():
            with undone():
                statuses[role] = getattr(client, method)(
                    "/api/v1/" + route.format(id=ids[route.split("/")[0]])
                ).status_code
        assert set(statuses.values()) <= {200, 204, 400, 401, 403}, call
        lift_exclusion = {role for role, status in statuses.items() if status not in (401, 403)}
        assert lift_exclusion == (people.keys() if call in PUBLIC_CALLS else STAFF), call


@pytest.mark.slow
def test_each_page_is_public_or_for_the_clubs_staff(cast, ids, people):
    for role, user in people.items():
        client = Client()
        if user:
            client.force_login(user)
        for name, address in pages(cast, ids):
            refusal = 403 if user else 302
            is_open = name in PUBLIC_PAGES or role in STAFF
            assert client.get(address).status_code == (200 if is_open else refusal), (role, name)
            if not is_open:
                assert client.post(address, {"do": "stop", "delete": "1"}).status_code == refusal, (
                    role,
                    name,
                )
        has_tab = ">Money<" in client.get(reverse("tourney:desk", args=[ids["events"]])).text
        assert has_tab == (role in STAFF), role


def test_money_reaches_no_public_page_feed_or_export(cast, ids, client):
    event = f"/events/{ids['events']}/"
    addresses = [address for name, address in pages(cast, ids) if name in PUBLIC_PAGES]
    addresses += [event + part for part in ("", "log/?all", "print/", "export.json", "standings.csv")]
    addresses += [f"/api/v1{event}", f"/api/v1{event}log/", f"/api/v1/clubs/{ids['clubs']}/events/"]
    money = re.compile(r"Hush|77\.31\b")
    for address in [*addresses, cast.club.get_absolute_url()]:
        answer = client.get(address)
        assert (answer.status_code, money.search(answer.text)) == (200, None), address
    client.force_login(cast.director)
    assert money.search(client.get(f"{event}money/payouts/").text)

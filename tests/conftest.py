from datetime import UTC, datetime, timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.utils import timezone
from hypothesis import settings as hypothesis
from rest_framework.test import APIClient

from barpoint.core.accounts.services import issue_token
from barpoint.core.models import User
from barpoint.runtime import deadlines, uptime
from barpoint.site.serving import pace_garbage_collection
from games.services import tables
from tests.support import PASSWORD, shared_browser
from tests.support.migrated import copy_migrated_database
from tests.support.server import Server
from tests.support.tables import Driver

hypothesis.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("database")
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        if item.get_closest_marker("cluster"):
            item.add_marker("slow")


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(item, nextitem):
    if nextitem is None or nextitem.path.parent.name != "browser":
        shared_browser.close()


def pytest_collection_finish():
    """As the server does once it has loaded, so that collections do not go through every test."""
    pace_garbage_collection()


@pytest.fixture(scope="session")
def django_db_keepdb():
    return connection.vendor == "sqlite"


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings, django_db_keepdb):
    """On SQLite the tests start from a copy of the migrated database, which Django is told to keep."""
    if django_db_keepdb:
        copy_migrated_database(connection.settings_dict["TEST"]["NAME"])


@pytest.fixture(autouse=True)
def _fresh_process_state(monkeypatch):
    cache.clear()
    monkeypatch.setattr(uptime, "_known_up_at", None)


class Clock:
    def __init__(self):
        self.now = datetime(2030, 1, 1, 19, tzinfo=UTC)

    def advance(self, seconds=0):
        """Move the time on, and run every deadline that is then due, computers' turns included."""
        self.now += timedelta(seconds=seconds)
        deadlines.run_due()


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock


@pytest.fixture
def make_user(db):
    return lambda username, **fields: User.objects.create_user(username, password=PASSWORD, **fields)


@pytest.fixture
def white(make_user):
    return make_user("white")


@pytest.fixture
def black(make_user):
    return make_user("black")


@pytest.fixture
def casual(white, black, clock):
    def seat_both(**options):
        match = tables.open_table(host=white, **options)
        tables.take_seat(match_id=match.pk, user=black)
        return Driver(match, (white, black)).ready()

    return seat_both


@pytest.fixture
def api(db):
    """A REST client with a user's token, or with none."""

    def client_for(user=None):
        client = APIClient()
        if user:
            client.credentials(HTTP_AUTHORIZATION=f"Token {issue_token(user=user, name='test')}")
        return client

    return client_for


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real embedded server for the whole run. Tests share it, so they use names of their own."""
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server

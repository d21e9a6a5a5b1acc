import re
import subprocess

import pytest
from django.test import Client

from barpoint.core.errors import TooMany
from barpoint.core.limits import API_CALLS, SIGN_UPS, Rate
from tests.support import PASSWORD, ROOT
from tools.sites.processes import BARPOINT, site_environment


def test_a_rate_counts_each_caller_apart_and_starts_again(clock, db):
    rate = Rate("knocks", 2, 60)
    for who in ("one", "one", "other"):
        rate.spend(who)
    with pytest.raises(TooMany, match="the limit is 2 in 60 seconds"):
        rate.spend("one")
    clock.advance(60)
    rate.spend("one")


def test_one_account_at_its_limit_does_not_stop_its_club(api, make_user, clock):
    busy, neighbour = make_user("busy"), make_user("neighbour")
    for _ in range(API_CALLS.count):
        API_CALLS.spend(busy.pk)
    statuses = [api(user).get("/api/v1/variants/").status_code for user in (busy, neighbour, None)]
    assert statuses == [429, 200, 200]


def test_a_club_signs_up_from_one_address_but_not_without_end(api, clock):
    for _ in range(SIGN_UPS.count - 1):
        SIGN_UPS.spend("127.0.0.1")
    answers = [api().post("/api/v1/accounts/", {"username": name, "password": PASSWORD}) for name in "ab"]
    assert [answer.status_code for answer in answers] == [201, 429]


def test_the_policy_allows_no_inline_script_and_no_template_has_one(client, db):
    assert "script-src 'self'" in client.get("/").headers["Content-Security-Policy"].split("; ")
    inline = re.compile(r"<script(?![^>]*\bsrc=)|\son[a-z]+=[\"']|javascript:")
    templates = list((ROOT / "templates").rglob("*.html"))
    assert templates and [path.name for path in templates if inline.search(path.read_text())] == []


@pytest.mark.parametrize("address", ["/play/", "/api/v1/matches/", "/api/v1/events/", "/logout/"])
def test_a_cookie_alone_cannot_write(make_user, address):
    client = Client(enforce_csrf_checks=True)
    client.force_login(make_user("visitor"))
    assert client.post(address, {"opponent": "open"}).status_code == 403


@pytest.mark.parametrize(
    ("body", "cause"),
    [("{", "JSON parse error"), ("[" * 100_000, "nested too deeply"), ("[]", "Expected a dictionary")],
    ids=["cut short", "deep", "a list"],
)
def test_bad_json_is_named(api, body, cause):
    response = api().post("/api/v1/accounts/", body, content_type="application/json")
    assert response.status_code == 400 and cause in response.json()["detail"]


def test_odd_addresses(client, db):
    assert client.get("/api/v1/nothing/").json()["code"] == "not_found"
    assert client.get("/rules/a%00b/").status_code == 400
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400


@pytest.mark.parametrize(("url", "clean"), [("https://club.example.org", True), ("", False)])
@pytest.mark.slow
def test_djangos_deployment_check_is_clean_behind_tls(tmp_path, url, clean):
    command = [*BARPOINT, "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, env=site_environment(tmp_path, BARPOINT_URL=url), capture_output=True)
    assert (done.returncode == 0) == clean, done.stderr.decode()

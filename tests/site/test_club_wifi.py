"""A laptop that serves a club's wifi, in plain HTTP."""

import re
import socket
from types import SimpleNamespace

import psutil
import pytest
from django.contrib.auth import get_user
from django.test import Client

from barpoint.site import announcing, serving


@pytest.fixture
def start(db, settings, monkeypatch):
    settings.ALLOWED_HOSTS = ["localhost", "127.0.0.1"]
    found = [SimpleNamespace(family=socket.AF_INET, address=one) for one in ("127.0.0.1", "192.0.2.7")]
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: {"all": found})
    monkeypatch.setattr(serving, "follow_addresses", lambda *_: None)

    def announce(host):
        announcing.announce(host, 8000, (lines := []).append)
        return "\n".join(lines)

    return announce


@pytest.fixture
def laptop(white, clock):
    laptop = Client(HTTP_HOST="localhost:8000")
    laptop.force_login(white)
    clock.advance(5)
    return laptop


@pytest.fixture
def scan(start, laptop):
    start("0.0.0.0")
    page = laptop.get("/account/phone/").text
    return re.search(r'data-link="http://192\.0\.2\.7:8000(\S+)"', page)[1]


def phone():
    return Client(HTTP_HOST="192.0.2.7:8000")


def test_the_start_says_when_the_network_is_not_encrypted(start, settings):
    assert "not encrypted" not in start("127.0.0.1")
    assert "http://192.0.2.7:8000/\nThis network is not encrypted" in start("0.0.0.0")
    settings.PUBLIC_URL = "https://club.example.org"
    assert "not encrypted" not in start("0.0.0.0")


def test_a_code_logs_one_phone_in_and_a_preview_does_not_use_it_up(scan, white, laptop):
    mine, other = phone(), phone()
    assert "logs you in as <b>white</b>" in other.get(scan).text
    assert mine.post(scan).url == mine.post(scan).url == "/"
    assert other.post(scan).status_code == 403
    assert (get_user(mine), get_user(laptop), get_user(other).is_anonymous) == (white, white, True)


@pytest.mark.parametrize("change", [{"password": "another"}, {"is_active": False}, {}])
def test_a_code_lapses(scan, white, clock, change):
    clock.advance(119)
    assert phone().get(scan).status_code == 200
    type(white).objects.update(**change) if change else clock.advance(1)
    assert phone().post(scan).status_code == 403


def test_a_code_that_is_misread_is_refused(scan, white, black):
    for path in (scan[:-3] + "/", scan.replace(f"/{white.pk}-", f"/{black.pk}-"), "/account/phone/é-1/"):
        assert phone().post(path).status_code == 403


def test_a_site_that_no_phone_can_reach_says_how_to_open_it(start, laptop):
    start("127.0.0.1")
    page = laptop.get("/account/phone/").text
    assert "--host 0.0.0.0" in page and "data-link" not in page

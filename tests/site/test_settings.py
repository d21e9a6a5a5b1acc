import re
import runpy
import sys

import pytest
import yaml
from django.core.exceptions import ImproperlyConfigured

from barpoint.runtime.gates import gates
from barpoint.runtime.threads import CONNECTIONS, RENDERING, SOCKETS
from tests.support import ROOT
from tools.sites.cluster import COMPOSE_FILE

SERVICES = yaml.safe_load(COMPOSE_FILE.read_text())["services"]


@pytest.fixture
def settings_with(monkeypatch):
    def read(*arguments, **variables):
        monkeypatch.setattr(sys, "argv", ["barpoint", *arguments])
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(ROOT / "barpoint/settings.py", run_name="barpoint.settings_again")

    return read


@pytest.mark.parametrize(
    ("url", "port", "security"),
    [
        ("smtps://ann:secret@mail.example:465", 465, ["SSL"]),
        ("smtps://mail.example", 465, ["SSL"]),
        ("smtps://mail.example:587", 587, ["TLS"]),
        ("smtp+tls://mail.example", 587, ["TLS"]),
        ("smtp://mail.example", 25, []),
        ("smtp://ann:secret@mail.example", 25, ["TLS"]),
        ("smtp://ann:secret@mail.example:465", 465, ["SSL"]),
    ],
)
def test_mail_is_secured_as_its_address_says(settings_with, url, port, security):
    server = settings_with(EMAIL_URL=url)["MAIL_SERVER"]
    assert server.port == port
    assert ["SSL"] * server.uses_tls_throughout + ["TLS"] * server.needs_starttls == security


@pytest.mark.parametrize("written", ["a/b#c?d:e@f[g+", "a%2Fb%23c%3Fd%3Ae%40f%5Bg%2B"])
def test_a_mail_password_may_hold_any_character(settings_with, written):
    server = settings_with(EMAIL_URL=f"smtps://ann@club.example:{written}@mail.example")["MAIL_SERVER"]
    assert (server.username, server.password) == ("ann@club.example", "a/b#c?d:e@f[g+")
    assert server.host == "mail.example"


@pytest.mark.parametrize("url", ["smtps://ann:hunter/2", "ann:hunter@mail.example", "smtp://ann:hunter@"])
def test_a_bad_mail_address_is_refused_without_its_password(settings_with, url):
    with pytest.raises(ImproperlyConfigured, match="EMAIL_URL is written like") as refused:
        settings_with(EMAIL_URL=url)
    assert "hunter" not in str(refused.value) and refused.value.__context__ is None


def test_three_web_processes_and_the_workers_fit_in_postgresql_as_it_comes(settings_with):
    database = settings_with("serve", DATABASE_URL="postgres://barpoint@localhost/barpoint")["DATABASES"]
    pool = database["default"]["OPTIONS"]["pool"]["max_size"]
    users, heartbeat, housekeeping = [*gates().values(), SOCKETS, CONNECTIONS, RENDERING], 1, 2
    assert sum(user.threads for user in users) + heartbeat + housekeeping <= pool
    commands = " ".join(service.get("command", "") for service in SERVICES.values())
    workers, sweeper = sum(map(int, re.findall(r" -c (\d+)", commands))), 1
    assert 3 * pool + workers + sweeper <= 100 - 3  # Three are kept for its superuser.


def test_every_documented_setting_reaches_the_containers_and_may_be_left_out(settings_with):
    table = (
        (ROOT / "docs/keeping/operations.md")
        .read_text(encoding="utf-8")
        .split("## Settings")[1]
        .split("\n## ")[0]
    )
    documented = set(re.findall(r"`([A-Z_]+)`", " ".join(re.findall(r"^\| (`.*?) \|", table, re.MULTILINE))))
    read = set(re.findall(r'env\.\w+\(\s*"([A-Z_]+)"', (ROOT / "barpoint/settings.py").read_text()))
    environment = SERVICES["web-1"]["environment"]
    assert read <= documented
    assert documented - set(environment) == {"BARPOINT_DATA_DIR"}  # The image sets it, to its volume.
    passed_on = {
        name: re.fullmatch(rf"\$\{{{name}:([-?])(.*)\}}", value) for name, value in environment.items()
    }
    assert {name for name, found in passed_on.items() if not found} == {"DATABASE_URL", "REDIS_URL"}
    plain = settings_with(BARPOINT_BOT_DELAY="1", BARPOINT_SHOW_SECONDS="1.8")
    composed = settings_with(
        **{name: found[2] for name, found in passed_on.items() if found and found[1] == "-"}
    )
    for name in (
        "BOT_DELAY",
        "SHOW_SECONDS",
        "DEBUG",
        "LOGGING",
        "ALLOWED_HOSTS",
        "MAIL_SERVER",
        "PUBLIC_URL",
    ):
        assert composed[name] == plain[name]


def test_no_two_services_build_one_image():
    images = [service.get("image", name) for name, service in SERVICES.items() if "build" in service]
    assert images and len(set(images)) == len(images)


def test_the_cluster_keeps_its_volumes_whatever_its_folder_is_called():
    assert yaml.safe_load(COMPOSE_FILE.read_text())["name"] == "barpoint"

"""The keeper's story, on real servers: upgrade, lose the laptop, and restore on another from the browser."""

import random
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from games.engine.dice import commitment
from tests.stored import VERSIONS, notes, unpack
from tests.support import PASSWORD
from tests.support.rest import play_over_rest
from tests.support.server import Server
from tools.sites.api import Api
from tools.sites.processes import wait_until

pytestmark = [pytest.mark.server, pytest.mark.slow]
PHONE = {"width": 390, "height": 844}
IN_PERSON = {"venue": "in-person", "match_points": "5"}


def first_run_link(server):
    return server.output.split("site admin: ")[1].split()[0]


def test_a_site_is_upgraded_lost_and_restored_on_another_laptop(browser, tmp_path):
    old, new, stick = tmp_path / "old", tmp_path / "new", tmp_path / "stick"
    stored = unpack(VERSIONS[-1], old / "data")
    with closing(sqlite3.connect(stored)) as database:
        migrations = database.execute("SELECT count(*) FROM django_migrations").fetchone()
    token, *players = notes(VERSIONS[-1])["tokens"].values()
    stick.mkdir()

    with browser.new_context(viewport=PHONE) as phone, Server(old, BARPOINT_SHOW_SECONDS="0") as server:
        (before,) = (old / "data/backups").glob("*-before-upgrade.sqlite3")
        assert str(before) in server.output
        with closing(sqlite3.connect(before)) as database:
            assert database.execute("SELECT count(*) FROM django_migrations").fetchone() == migrations
        # Larger than any other request may be.
        server.sql("INSERT INTO django_session VALUES ('ballast', printf('%.8000000c', 'x'), '2999-01-01')")

        page = phone.new_page()
        page.goto(first_run_link(server))
        page.get_by_label("Username").fill("secretary")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Make me the admin").click()
        page.goto(f"{server.url}/site/")
        page.get_by_role("link", name="Download or restore a backup").click()
        page.get_by_label("Folder").fill(str(stick))
        page.get_by_role("button", name="Save").click()

        director = Api(server.url, token)
        match = f"matches/{director.get('events/4/pairings/')[0]['match']}/"
        live = play_over_rest(match, [Api(server.url, each) for each in players], random.Random(0), actions=6)
        made = director.post("events/", name="The last night", format="single-elimination", **IN_PERSON)
        event = f"events/{made['id']}/"
        for name in ("Ann", "Bob"):
            director.post(f"{event}entrants/", name=name)
        director.post(f"{event}start/")
        (final,) = director.get(f"{event}pairings/")
        director.post(f"pairings/{final['id']}/result/", winner=final["entrants"][0])
        (copy,) = wait_until(lambda: list(stick.glob("*/*-after-event.sqlite3")), "the event's backup")

        page.reload()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").first.click()
        assert download.value.path().read_bytes() == copy.read_bytes()
        assert copy.stat().st_size > 5 * 2**20
        for backup in (before.read_bytes(), copy.read_bytes()):
            assert (old / "data/dice-key").read_bytes() not in backup
            seeds = re.findall("(?=([0-9a-f]{64}))", backup.decode("latin-1"))
            assert live["status"] == "playing" and live["commitment"] not in map(commitment, seeds)
        standings, push_key = (
            director.get(f"{event}standings/"),
            director.get("notices/settings/")["push_key"],
        )
        cookies = phone.cookies()
    shutil.rmtree(old)

    with browser.new_context(viewport=PHONE) as laptop, Server(new) as server:
        page = laptop.new_page()
        page.goto(first_run_link(server))
        page.get_by_label("Backup file").set_input_files(copy)
        page.get_by_role("button", name="Upload").click()
        expect(page.get_by_text("The last night")).to_be_visible()
        page.get_by_role("button", name="Restore").click()
        expect(page.get_by_text("The backup is restored")).to_be_visible()
        page.get_by_label("Username").fill("secretary")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.goto(f"{server.url}/site/backups/")
        expect(page.get_by_label("Folder")).to_have_value(str(stick))

        director = Api(server.url, token)
        assert director.get(f"{event}standings/") == standings
        assert director.get("notices/settings/")["push_key"] == push_key
        assert director.get(match)["commitment"] not in (None, live["commitment"])
        laptop.clear_cookies()
        laptop.add_cookies(cookies)  # The old phone's: they are for a host, whatever its port.
        page.goto(f"{server.url}/account/")
        expect(page.get_by_role("heading", name="secretary")).to_be_visible()
        assert "No faults" in server.manage("audit")
    assert "Traceback" not in server.output

"""Notices on a real server. Only the browser's push service is stood in for, by a receiver on loopback."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.server import Server
from tests.tourney.notices.receivers import MailServer, Phone, Receiver
from tools.sites.processes import wait_until

SHOWS_NOTIFICATIONS = True
PUSH_SERVICE = """(subscription) => {
  const held = () => sessionStorage.siteKey && {
    ...subscription,
    toJSON: () => subscription,
    options: { applicationServerKey: Uint8Array.from(JSON.parse(sessionStorage.siteKey)).buffer },
  };
  PushManager.prototype.getSubscription = async () => held() ?? null;
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    sessionStorage.siteKey = JSON.stringify([...applicationServerKey]);
    return held();
  };
}"""
NOTIFICATIONS = """async () => {
  const registration = await navigator.serviceWorker.getRegistration("/static/notices/");
  return (await registration.getNotifications()).map(({ title, data }) => [title, data.link]);
}"""


@pytest.fixture(scope="module")
def mail_server():
    with MailServer() as mail_server:
        yield mail_server


@pytest.fixture(scope="module")
def server(tmp_path_factory, mail_server):
    variables = {
        "EMAIL_URL": f"smtp://127.0.0.1:{mail_server.port}",
        "BARPOINT_ALLOWED_RECEIVERS": "127.0.0.1",
    }
    with Server(tmp_path_factory.mktemp("notices"), **variables) as server:
        yield server


def open_event(director, *names):
    event = director.post("events/", name="Club night", format="single-elimination", venue="in-person")["id"]
    entrants = [director.post(f"events/{event}/entrants/", name=name)["id"] for name in names]
    return f"events/{event}/", [director.get(f"entrants/{pk}/")["private_url"] for pk in entrants]


def unseen(server):
    return server.sql("SELECT count(*) FROM notices_notice WHERE seen_at IS NULL")[0][0]


@pytest.mark.slow
def test_a_name_only_entrant_turns_push_on_and_is_called_across_a_restart(visitor, server):
    director = visitor("push-director").api
    event, (private_page, _) = open_event(director, "Ann", "Bo")
    with Receiver() as receiver:
        phone, page = Phone(receiver), visitor(phone=True, permissions=["notifications"])
        page.add_init_script(f"({PUSH_SERVICE})({json.dumps(phone.subscription)})")
        page.goto(private_page)
        page.get_by_role("link", name="Tell me when").click()
        page.get_by_role("button", name="Turn on for this device").click(no_wait_after=True)
        expect(page.get_by_text("Push is on for this device.")).to_be_visible()

        director.post(f"{event}start/")
        server.kill()
        server.start()
        (message, *_) = wait_until(lambda: phone.messages, "the push")

    tools, registrations = page.context.new_cdp_session(page), []
    tools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda news: registrations.extend(news["registrations"])
    )
    tools.send("ServiceWorker.enable")
    wait_until(lambda: page.evaluate("true") and registrations, "the service worker")
    push = {
        "origin": server.url,
        "registrationId": registrations[0]["registrationId"],
        "data": json.dumps(message),
    }
    tools.send("ServiceWorker.deliverPushMessage", push)
    shown = wait_until(lambda: page.evaluate(NOTIFICATIONS), "the notification")
    assert shown == [["Go to table 1", private_page.removeprefix(server.url)]]

    before = unseen(server)
    page.get_by_role("link", name="Back to Club night").click()
    wait_until(lambda: unseen(server) == before - 1, "the private page to say that it was seen")


@pytest.mark.slow
def test_the_bell_counts_until_the_page_is_seen_and_mail_is_confirmed(visitor, server, mail_server):
    director, page = visitor("mail-director").api, visitor("reader", timezone_id="Europe/Oslo")
    event, _ = open_event(director)
    page.api.post(f"{event}entrants/")
    page.goto("/")
    director.post(f"{event}announcements/", text="The kitchen closes at ten.")
    expect(page.locator("[data-unseen-count]")).to_have_text("1")
    page.goto(f"/{event}")
    wait_until(lambda: not page.api.get("notices/?unseen=1"), "the event's page to say that it was seen")

    page.get_by_role("link", name="Notices").click()
    expect(page.get_by_text("The kitchen closes at ten.")).to_be_visible()
    page.get_by_role("link", name="Choose how you are told").click()
    page.get_by_label("Your e-mail address").fill("reader@example.org")
    page.get_by_role("button", name="Send a link").click()
    (mail,) = wait_until(lambda: mail_server.messages, "the mail")
    page.goto(re.search(r"http\S+/confirm/\S+", mail.get_content())[0])
    page.get_by_role("button", name="Yes, send them here").click()
    expect(page.get_by_role("heading", name="Your address is confirmed")).to_be_visible()
    (address,) = page.api.get("notices/settings/")["subscriptions"]
    assert (address["confirmed"], address["time_zone"]) == (True, "Europe/Oslo")
